"""Learning any two-player game from its own games, as AlphaGo Zero does."""
