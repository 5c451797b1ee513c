"""Compilation, bit operations, errors and the supervision of a running search."""
