seed: 0
game:
  size: 5
gamma: 1.0
epsilon: 0.2
step_size: 1.0
step_decay: 0.5
averaging: 0.2
exploring_starts: true
