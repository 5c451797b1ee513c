"""Conditional Gaussian families: a regression in each configuration of the discrete parents."""
