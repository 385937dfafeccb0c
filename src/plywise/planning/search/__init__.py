"""The one tree search. `search` drives the `phases` over a `tree`, by a rule from `selection`."""
