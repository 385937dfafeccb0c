"""Deep Q-learning. `settings` needs no torch; `learner` holds the loop."""
