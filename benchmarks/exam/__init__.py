"""The evaluator's exam: figures of known truth, sampled and drawn with no code of the generator's."""
