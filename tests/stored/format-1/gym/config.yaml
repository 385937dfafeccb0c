seed: 0
network:
  hidden_layers:
  - 4
  activation: relu
  dropout: 0.0
gamma: 0.99
trace: 0.9
envs: 2
replay_size: 32
batch_size: 8
update_every: 8
updates: 1
target_every: 512
learning_rate: 0.002
final_rate_share: 0.05
learning_rate_steps: 300000
averaging: 0.95
epsilon_start: 1.0
epsilon_end: 0.4
epsilon_spread: 40.0
epsilon_decay: 10000
epsilon_unit: steps
metrics_every: 1000
env_options: {}
