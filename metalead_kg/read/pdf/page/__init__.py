"""First stage: a page as words, lines and drawings."""
