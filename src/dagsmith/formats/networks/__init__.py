"""Files that hold a network with its parameters."""
