"""Last stage: the running text, in reading order and in sections."""
