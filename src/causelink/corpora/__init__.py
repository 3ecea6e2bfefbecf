"""Labelled data: one reader per format, the catalogue of public corpora, and splits."""
