"""Learn Bayesian networks from data."""
