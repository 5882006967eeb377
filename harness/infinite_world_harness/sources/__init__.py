"""A model's outputs and its prompts are opened, wherever they are stored."""
