"""Gives the graph away: as files, and to ORKG."""
