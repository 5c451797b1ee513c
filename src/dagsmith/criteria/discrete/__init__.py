"""Scores of discrete data, from counts taken on bit sets."""
