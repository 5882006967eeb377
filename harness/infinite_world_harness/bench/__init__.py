"""The benchmark finds the level at which a model stops: its suite, its judge, its ladder and its results."""
