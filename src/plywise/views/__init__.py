"""Pictures of positions, for the terminal and for files, and charts."""
