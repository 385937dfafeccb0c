"""Gymnasium and PettingZoo adapters. Importing this registers the `plywise/` environments."""

import gymnasium

for _name in ("Snake", "BlockBlast", "Maze"):
    gymnasium.register(
        f"plywise/{_name}-v0",
        entry_point=f"plywise.envs.{_name.lower()}:{_name}Env",
        vector_entry_point=f"plywise.envs.{_name.lower()}:{_name}VectorEnv",
    )
