seed: 0
game:
  size: 5
  komi: 7.5
games_at_once: null
rating_games: 64
network:
  dense: false
  blocks: 2
  channels: 4
  global_pooling: true
  value_unit: 1.0
  afterstates: false
search:
  rule: gumbel
  simulations: 4
  considered: 16
  value_scale: 0.15
  exploration: 1.5
  noise: 0.25
  classic: false
  lead_weight: 0.1
  decided: 0.85
  varied_starts: true
learner:
  batch: 8
  reuse: 2.0
  window: 400000
  optimizer: muon
  rate: 0.008
  annealing: 0.0
  weight_decay: 0.03
  averaging: 0.02
  symmetries: true
  search_value: 0.5
  trace: 0.8
  territory_weight: 1.5
  reply_weight: 0.15
