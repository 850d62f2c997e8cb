"""The page on which a person checks a paper's tables."""
