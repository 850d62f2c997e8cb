"""Lays a user's corrections over single results."""
