"""The names layer: which spellings are one task, dataset, metric or paper."""
