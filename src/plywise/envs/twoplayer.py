"""Any two-player game as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from plywise.errors import InputError
from plywise.games.twoplayer import Game, Position

RENDER_MODES = ["ansi", "human"]


class TwoPlayerEnv(AECEnv):  # type: ignore[misc]
    """As in PettingZoo's own board games, an observation has the channels last, and comes with
    an `action_mask`. It is the view of the player to move. An illegal move loses the game."""

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be ansi or human, not {render_mode!r}")
        name = f"plywise_{type(game).__name__.lower()}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.game, self.render_mode = game, render_mode
        self.possible_agents = ["player_0", "player_1"]
        (planes, rows, columns), actions = game.planes_shape(), game.num_actions()
        limit = np.finfo(np.float32).max
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-limit, limit, (rows, columns, planes), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._move_to(Position.start(self.game))

    def observe(self, agent: str) -> dict[str, Any]:
        may_move = agent == self.agent_selection and not self.terminations.get(agent, True)
        mask = (self._legal & may_move).astype(np.int8)
        return {"observation": self.position.planes().transpose(1, 2, 0), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None or action not in self.action_spaces[self.agent_selection]:
            raise InputError(f"the action {action} is not in {self.action_spaces['player_0']}")
        elif not self._legal[action]:
            self.infos[self.agent_selection]["illegal_move"] = True
            self._end(1.0 if self.position.to_play else -1.0)
        else:
            self._move_to(self.position.after(action))
            if self.position.is_over:
                self._end(self.position.result(0))

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game.draw(self.position.state))
        return self.game.draw(self.position.state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _move_to(self, position: Position) -> None:
        self.position, self._legal = position, position.legal()
        self.agent_selection = self.possible_agents[position.to_play]
        if self.render_mode == "human":
            self.render()

    def _end(self, first_players_result: float) -> None:
        self.rewards = {"player_0": first_players_result, "player_1": -first_players_result}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
