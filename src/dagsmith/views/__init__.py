"""Drawings and readable summaries."""
