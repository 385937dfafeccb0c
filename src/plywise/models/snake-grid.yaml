# Trained from nothing on one core of an AMD EPYC (Zen 3):
# `plywise train snake --config grid --minutes 10 --seed 102`
seed: 102
network:
  hidden_layers:
  - 160
  - 80
  activation: relu
  dropout: 0.0
  filters: 16
  layer_norm: true
  dueling: true
  standardise: true
gamma: 0.995
trace: 0.95
double: false
loss: squared
envs: 256
replay_size: 16384
batch_size: 1024
update_every: 16384
updates: 16
target_every: 16384
optimizer: soap
weight_decay: 0.01
learning_rate: 0.006
final_rate_share: 0.01
learning_rate_steps: null
averaging: 0.9
epsilon_start: 0.3
epsilon_end: 0.003
epsilon_spread: 100.0
epsilon_hold: 0.0
epsilon_decay: 100000
epsilon_unit: steps
metrics_every: 100000
size: 10
observation: grid
rewards:
  eat_food: 0.06
  die: -1.0
  step: 0.0
  move_towards_food: 0.0
  move_away_food: 0.0
  hunger: 0.0
  win: 1.0
  holes: 0.0
  cut_off: 0.0
starving_is_death: true
