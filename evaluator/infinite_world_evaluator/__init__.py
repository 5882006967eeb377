"""Reads figures from pixels and scores them. Internal: users import `infinite_world`."""
