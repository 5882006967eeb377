"""This package serves the work that people do by eye and by hand: reviewing a report, and the drawing test."""
