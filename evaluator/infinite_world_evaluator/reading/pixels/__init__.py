"""Pixels become layers of ink, their contours, and the edges that a reading must explain."""
