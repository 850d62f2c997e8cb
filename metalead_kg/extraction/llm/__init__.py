"""The engines that ask a language model."""
