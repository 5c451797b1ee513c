"""What the user knows of the network before seeing the data."""
