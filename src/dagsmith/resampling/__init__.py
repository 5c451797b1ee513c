"""Callers of the search: the bootstrap and cross-validation."""
