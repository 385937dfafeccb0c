seed: 0
network:
  hidden_layers:
  - 4
  activation: relu
  dropout: 0.0
gamma: 0.997
trace: 0.94
envs: 2
replay_size: 32
batch_size: 8
update_every: 8
updates: 1
target_every: 16384
learning_rate: 0.002
final_rate_share: 0.05
learning_rate_steps: 8000000
averaging: 0.98
epsilon_start: 0.3
epsilon_end: 0.04
epsilon_spread: 30.0
epsilon_decay: 300000
epsilon_unit: steps
metrics_every: 50000
size: 6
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
