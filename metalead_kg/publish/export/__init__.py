"""Writers of files. They derive from the records, so they stream, and the same content gives the same bytes."""
