# The last of two runs of self-play on 9×9, 294 core-minutes in all:
# 1. From nothing, with 6 blocks: 38,820 games, in 76 core-minutes of an AMD EPYC (Zen 5).
# 2. From that, with its dead units made anew, by these settings: 17,135 games, in 218 core-minutes of a Zen 3.
#    It was resumed once, after 7,151 games.
seed: 0
game:
  size: 9
  komi: 7.5
games_at_once: null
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
  simulations: 32
  considered: 16
  value_scale: 0.15
  exploration: 1.5
  noise: 0.25
  classic: false
  lead_weight: 0.1
  decided: 0.85
  varied_starts: true
learner:
  batch: 256
  reuse: 3.0
  window: 600000
  optimizer: soap
  rate: 0.004
  annealing: 0.8
  weight_decay: 0.02
  averaging: 0.02
  symmetries: true
  search_value: 0.5
  trace: 0.8
  territory_weight: 1.5
  reply_weight: 0.15
