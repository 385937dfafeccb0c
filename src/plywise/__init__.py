"""Planning and learning in games, fast enough for a laptop."""
