"""Gets requests answered by a model: from a server, the cache or batch files."""
