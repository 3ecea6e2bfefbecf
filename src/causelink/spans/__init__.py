"""Cause and effect spans: text to arrays and arrays to relations, in NumPy only."""
