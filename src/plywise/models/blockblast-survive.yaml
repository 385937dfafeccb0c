# Trained for 77,808 episodes (9,959,424 hands), in 58 minutes on one core: 36, and then resumed for 22.
pieces:
- '#'
- '##'
- '###'
- '####'
- '#####'
- '##/##'
- '###/###'
- '###/###/###'
- '##/#.'
- '###/#../#..'
- '###/#..'
- '###/.#.'
- .##/##.
- '#./.#'
- '#../.#./..#'
points:
  per_cell: 1
  per_clear:
  - 10
  - 20
  - 60
  - 120
  - 200
  - 300
  empty_board: 300
  combo_moves: 3
goal: survive
seed: 1
hidden_layers:
- 320
- 64
hands_per_episode: 128
exploration: 0.15
tilt: 0.5
gamma: 0.95
baseline: 0.02
rarity: 0.8
replay_size: 2000000
recent: 0.35
batch_size: 512
reuse: 5.0
learning_rate: 0.003
weight_decay: 0.05
averaging: 0.995
