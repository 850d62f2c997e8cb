"""Plots, drawn with Matplotlib. Importing it is slow, so import these modules only to draw."""
