"""This package holds the `infinite-world` command and the web app."""
