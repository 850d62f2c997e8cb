"""Scores runs against gold: the metrics of the METALEAD paper, their uncertainty, and what went wrong."""
