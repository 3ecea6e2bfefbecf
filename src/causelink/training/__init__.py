"""Everything that imports PyTorch: the shared loop, export, and one folder per method."""
