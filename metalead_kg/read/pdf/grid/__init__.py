"""Third stage: an area's words as rows, columns and headers."""
