"""These modules put a world's prompts to a model, and keep its replies."""
