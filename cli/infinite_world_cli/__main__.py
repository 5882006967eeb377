"""`python -m infinite_world_cli` runs the `infinite-world` command."""

from .main import main

main()
