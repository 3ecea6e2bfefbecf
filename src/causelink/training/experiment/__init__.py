"""Grids of recipes, folds and seeds: their plan, their runs and their tables."""
