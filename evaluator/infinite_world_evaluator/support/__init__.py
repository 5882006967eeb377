"""Errors, compilation, processes and safe writing, which every package uses."""
