"""A Space that was published with `--app` runs this script, which serves the web app of `infinite-world app`."""

from infinite_world_cli.app import launch

if __name__ == "__main__":
    launch(host=None)  # the Space says where to listen
