"""Complete parent sets for all nodes at once, where a score is a difference of sums over sets."""
