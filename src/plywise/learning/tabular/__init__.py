"""Q-learning and SARSA, with a table of action values in place of a network."""
