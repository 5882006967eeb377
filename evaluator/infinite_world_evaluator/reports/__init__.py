"""From a set of image files and their prompts to a report that explains the score."""
