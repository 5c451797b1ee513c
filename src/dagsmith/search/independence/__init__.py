"""Algorithms that find a skeleton by tests of independence, and then direct it."""
