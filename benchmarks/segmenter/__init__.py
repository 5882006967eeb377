"""The training of the reader's segmenter, on pictures that are painted here with exact masks."""
