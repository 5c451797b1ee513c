"""Exact inference, by a tree of buckets that is planned afresh for each row of evidence.

Only the ancestors of what is observed or wanted take part, so a row with few holes costs little.
"""
