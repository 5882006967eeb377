"""Every package uses these helpers for errors, kernels, processes and safe writing."""
