"""Results in the shape of the Open Research Knowledge Graph, and the three exports of that shape."""
