"""The paper's models, in PyTorch. They run from a clone, and use only the public API."""
