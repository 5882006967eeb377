"""These are the networks and losses of GAN-CLS and AttnGAN."""
