"""The first stage: the canvas is separated from its margins, and ink from the background."""
