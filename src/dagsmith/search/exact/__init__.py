"""Algorithms that prove their answers. They minimise cost: a node's best score less its own."""
