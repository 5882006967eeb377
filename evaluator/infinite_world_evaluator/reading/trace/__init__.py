"""The second stage: the ink of a layer is traced into contours, to a fraction of a pixel."""
