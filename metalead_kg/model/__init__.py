"""Records, a board's key, and the document with its tables. Nothing here imports the rest of the package."""
