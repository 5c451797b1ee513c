"""One module per file format, for graphs and score tables."""
