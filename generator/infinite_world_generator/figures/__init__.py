"""Each figure has one design, which holds its geometry, its captions, its questions and its legible size."""
