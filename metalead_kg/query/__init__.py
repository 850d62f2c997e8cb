"""Reading the graph: leaderboards, queries and listings."""
