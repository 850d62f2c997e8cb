"""The rules of the `tables` engine."""
