"""Long runs: many inputs to one output, resumably, on any number of processes."""
