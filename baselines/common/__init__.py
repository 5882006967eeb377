"""Every baseline shares this data, training loop and measurement."""
