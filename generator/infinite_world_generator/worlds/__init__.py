"""A world says which classes exist, which are held out, and how they are worded."""
