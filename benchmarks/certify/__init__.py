"""The benchmark's judge is certified rung by rung, on drawings that are made as language models make them."""
