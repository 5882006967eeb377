"""Outputs are matched to prompts and graded, and the grades are explained."""
