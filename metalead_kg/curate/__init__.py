"""Makes stored results better: audit, corrections, enrich and normalise."""
