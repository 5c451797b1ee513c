"""Immutable graphs and what can be derived from them."""
