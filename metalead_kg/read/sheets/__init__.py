"""Tables as people keep them: from a file's cells, by way of its headers and columns, to records."""
