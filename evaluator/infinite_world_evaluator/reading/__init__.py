"""Pixels become a reading of the figure that they show."""
