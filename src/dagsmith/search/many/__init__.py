"""All the good networks, and what they say together."""
