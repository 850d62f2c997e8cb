"""Uploads results to an ORKG server."""
