"""One module per file format, for graphs, networks and score tables."""
