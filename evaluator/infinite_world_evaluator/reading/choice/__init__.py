"""Candidate figures are proposed, the rest of the picture is accounted for, and one is chosen."""
