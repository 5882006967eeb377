"""These are the baseline models, in PyTorch. They run from a clone, and use only the public API."""
