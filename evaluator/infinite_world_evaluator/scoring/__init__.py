"""A reading and a target become a grade, and many grades a ZSI."""
