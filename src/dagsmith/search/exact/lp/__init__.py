"""The linear relaxation of acyclicity, and branch and cut on it."""
