"""A model's outputs go in, and a report comes out."""
