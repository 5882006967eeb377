"""These are the parts of the model that draws with a pen."""
