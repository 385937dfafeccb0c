# `plywise train snake --config FILE --episodes 1100`, which is 58,191 steps.
seed: 101
network:
  hidden_layers:
  - 128
  - 128
  - 64
  activation: relu
  dropout: 0.1
gamma: 0.99
trace: 0.0
envs: 1
replay_size: 50000
batch_size: 128
update_every: 1
updates: 1
target_every: 1000
learning_rate: 0.0005
final_rate_share: 1.0
learning_rate_steps: 300000
averaging: 0.0
epsilon_start: 1.0
epsilon_end: 0.05
epsilon_spread: 1.0
epsilon_decay: 800
epsilon_unit: episodes
metrics_every: 1
size: 10
observation: classic
rewards:
  eat_food: 10.0
  die: -10.0
  step: -0.01
  move_towards_food: 0.1
  move_away_food: -0.1
  hunger: 0.0
  holes: 0.0
  cut_off: 0.0
starving_is_death: false
