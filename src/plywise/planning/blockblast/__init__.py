"""Planning in Block Blast: look-ahead inside a hand, and search guided by a learned value."""
