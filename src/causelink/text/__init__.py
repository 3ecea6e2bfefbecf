"""Sentences, words, tokens and windows, all with exact offsets."""
