"""Rows are served as streams, prompts and one-shot episodes."""
