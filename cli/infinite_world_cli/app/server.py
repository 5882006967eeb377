"""The web app has two tabs: one scores uploads, and the other is the paper's drawing test."""

import gradio as gr

from .drawing_tab import add_drawing_tab
from .scoring_tab import MOST_UPLOAD_MB, add_scoring_tab

KEEP_SECONDS = 3600  # for uploads and downloads


def make_app() -> gr.Blocks:
    """Build the Gradio app without serving it."""
    app = gr.Blocks(title="Infinite World", analytics_enabled=False, delete_cache=(KEEP_SECONDS, KEEP_SECONDS))
    with app:
        gr.Markdown("# Infinite World\nCan a model that has drawn four lines and six lines draw five?")
        with gr.Tab("Score a model"):
            add_scoring_tab()
        with gr.Tab("Draw it yourself"):
            add_drawing_tab()
    return app


def launch(host: str | None = "127.0.0.1", port: int | None = None) -> None:
    # Fonts of the system, so that the page asks nothing of another host.
    """Serve the app until it is stopped. With no port, it takes the first free one from 7860."""
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    make_app().launch(
        server_name=host,
        server_port=port,
        share=False,
        theme=theme,
        footer_links=[],
        max_file_size=f"{MOST_UPLOAD_MB}mb",
    )
