"""Markdown and LaTeX to tables, each with the titles that it stands under."""
