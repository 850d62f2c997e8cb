"""Labels: what each number of a table is. Every labeller writes them, and `records` turns them into results."""
