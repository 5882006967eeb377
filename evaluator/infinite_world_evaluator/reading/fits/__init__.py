"""Contours become lines or polygons, or the exception that says why they are neither."""
