# `plywise train go --config FILE --minutes 120` on two shared cores of an AMD EPYC (Zen 5), of
# which it got 76 minutes of processor time: 38,820 games and 3.6 million moves.
seed: 0
game:
  size: 9
  komi: 7.5
games_at_once: null
rating_games: 64
network:
  blocks: 6
  channels: 32
  global_pooling: true
search:
  rule: gumbel
  simulations: 24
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
  reuse: 2.0
  window: 400000
  optimizer: muon
  rate: 0.008
  weight_decay: 0.03
  averaging: 0.02
  symmetries: true
  search_value: 0.5
  territory_weight: 1.5
  reply_weight: 0.15
