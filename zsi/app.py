"""A Gradio Space runs this script, which serves the same web app as `infinite-world app`."""

from infinite_world_cli.app import launch

if __name__ == "__main__":
    launch(host=None)  # the Space says where to listen
