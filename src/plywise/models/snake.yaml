# Trained from nothing on one core of an AMD EPYC (Zen 5), for 4.3 minutes of processor time:
# `plywise train snake --config FILE --episodes 21890`, which is 24 million steps.
seed: 1
network:
  hidden_layers:
  - 128
  - 48
  activation: relu
  dropout: 0.0
gamma: 0.997
trace: 0.975
envs: 128
replay_size: 16384
batch_size: 512
update_every: 16384
updates: 48
target_every: 16384
learning_rate: 0.002
final_rate_share: 0.05
learning_rate_steps: 20000000
averaging: 0.99
epsilon_start: 0.3
epsilon_end: 0.05
epsilon_spread: 12.0
epsilon_decay: 300000
epsilon_unit: steps
metrics_every: 50000
size: 10
observation: rich
rewards:
  eat_food: 0.1
  die: -6.0
  step: -0.005
  move_towards_food: 0.0
  move_away_food: 0.0
  hunger: -0.04
  holes: -0.1
  cut_off: -0.5
starving_is_death: true
