"""Second stage: captions, and the areas of their tables."""
