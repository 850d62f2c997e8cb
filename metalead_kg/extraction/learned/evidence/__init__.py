"""What the labeller looks at: the words of a table, and how the paper uses them."""
