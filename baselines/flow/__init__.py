"""These are the parts of the diffusion model: its encoding of images, and its network."""
