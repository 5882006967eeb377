"""Every package uses these helpers for errors, compilation, processes and safe writing."""
