"""Results merged into one causal graph, and questions on it."""
