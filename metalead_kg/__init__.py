"""Every result of every ML paper as a knowledge graph."""
