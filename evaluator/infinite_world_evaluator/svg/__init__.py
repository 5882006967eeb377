"""SVG is found in a model's reply and drawn as a browser would draw it, in a child process with limits.

The child imports this package, so nothing here may import NumPy or the reader: they would slow its start, and count
against its memory.
"""
