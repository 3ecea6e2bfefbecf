"""Model folders: their format, how they are opened, and the bundled weights."""
