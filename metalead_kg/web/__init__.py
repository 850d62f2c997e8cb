"""The pages, live or as a static site, and the SPARQL endpoint. Use them through `KnowledgeGraph`."""
