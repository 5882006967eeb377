"""The stages of the robust reader; `pipeline` runs them in order."""
