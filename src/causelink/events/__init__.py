"""Event mentions and the directed links between them: candidates and decoding, in NumPy."""
