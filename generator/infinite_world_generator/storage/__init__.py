"""A world is built into a folder of Parquet shards, with its manifest and card."""
