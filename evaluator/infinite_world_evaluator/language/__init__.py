"""Captions, fields and free-text answers become targets and claims."""
