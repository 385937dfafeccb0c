"""Learning the cost of a Block Blast board, by fitted value iteration."""
