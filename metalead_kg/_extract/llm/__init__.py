"""The engines that ask a language model, and the normalisation of names."""
