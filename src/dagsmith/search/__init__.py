"""The structure-learning algorithms."""
