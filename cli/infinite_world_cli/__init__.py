"""The `infinite-world` command and the web app."""
