"""Rebuilds the weights of the `tables` engine from labelled papers. None of this ships in the wheel."""
