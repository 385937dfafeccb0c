# Trained from nothing on one core of an AMD EPYC (Zen 5), for 41 minutes of processor time:
# `plywise train connect4 --config FILE --workers 1`, stopped at 397,958 games. Stored in float16.
seed: 0
game: {}
games_at_once: 512
rating_games: 0
network:
  dense: true
  blocks: 3
  channels: 384
  global_pooling: true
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
  batch: 2048
  reuse: 2.5
  window: 3000000
  optimizer: muon
  rate: 0.005
  weight_decay: 0.03
  averaging: 0.02
  symmetries: true
  search_value: 0.5
  territory_weight: 1.5
  reply_weight: 0.15
