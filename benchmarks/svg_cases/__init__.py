"""These SVG drawings are model-written, to compare our renderer with Chromium."""
