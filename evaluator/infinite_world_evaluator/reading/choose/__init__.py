"""Candidate figures are proposed, and the cheapest description of the whole picture is chosen."""
