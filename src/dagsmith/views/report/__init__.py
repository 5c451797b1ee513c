"""One offline HTML page about a network."""
