"""Algorithms that change a graph one arc at a time, and the other classics that use a score."""
