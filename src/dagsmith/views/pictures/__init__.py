"""Drawings of graphs, and plots."""
