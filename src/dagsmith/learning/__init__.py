"""From a table or a score table to a checked result."""
