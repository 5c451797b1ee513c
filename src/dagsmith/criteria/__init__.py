"""Scores, and the counting and regression kernels behind them."""
