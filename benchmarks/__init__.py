"""Measurements of accuracy and speed. Run them from a clone, as `python -m benchmarks.NAME`."""
