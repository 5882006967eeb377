"""These are the parts of the one-shot classifier."""
