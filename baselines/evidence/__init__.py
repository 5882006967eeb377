"""These modules keep, tabulate and plot what the baselines scored."""
