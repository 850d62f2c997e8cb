"""Files to grids of text: CSV, workbooks, and the tables of Markdown and LaTeX with their titles."""
