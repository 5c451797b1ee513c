"""Search over orders for Gaussian data, choosing parents on the way instead of from a table."""

from dagsmith.search.gaussian.annealing import search_orders

__all__ = ["search_orders"]
