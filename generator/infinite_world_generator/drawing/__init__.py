"""A class and a random stream become geometry, pixels and a confirmed row."""
