# The last of four runs of self-play, 183 core-minutes in all:
# 1. The first run of go.yaml, 76 core-minutes; and the first 2,031 games of its second, 27.
# 2. On 13×13: 1,084 games, in 42 core-minutes of an AMD EPYC (Zen 3). It had 32 games at once, 16 simulations,
#    value_scale 0.2, batch 128, reuse 2, rate 0.0035, annealing 0.5, search_value 0.5 and trace 0.8.
# 3. On 19×19, by these settings: 264 games, in 38.
seed: 0
game:
  size: 19
  komi: 7.5
games_at_once: 12
rating_games: 0
network:
  dense: false
  blocks: 10
  channels: 32
  global_pooling: true
  value_unit: 1.0
  afterstates: false
search:
  rule: gumbel
  simulations: 12
  considered: 16
  value_scale: 0.25
  exploration: 1.5
  noise: 0.25
  classic: false
  lead_weight: 0.3
  decided: 0.85
  varied_starts: true
learner:
  batch: 96
  reuse: 1.5
  window: 600000
  optimizer: soap
  rate: 0.002
  annealing: 0.8
  weight_decay: 0.02
  averaging: 0.02
  symmetries: true
  search_value: 0.8
  trace: 0.9
  territory_weight: 1.5
  reply_weight: 0.15
