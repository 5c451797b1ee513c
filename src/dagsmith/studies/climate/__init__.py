"""Gaussian networks over a grid, and their teleconnections (Scutari and others 2018)."""
