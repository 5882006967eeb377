"""A built folder and the metric are published on the Hugging Face Hub."""
