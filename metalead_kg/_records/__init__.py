"""Records: results and papers as a file states them, before any name is folded."""
