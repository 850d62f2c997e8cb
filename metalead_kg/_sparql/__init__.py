"""The query catalogue, and the binding of parameters."""
