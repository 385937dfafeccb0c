"""Any turn-based game as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from plywise.errors import InputError
from plywise.games.position import Position
from plywise.games.setup import rules_of
from plywise.games.twoplayer import Game, players_of

RENDER_MODES = ["ansi", "human"]


class TwoPlayerEnv(AECEnv):  # type: ignore[misc]
    """As in PettingZoo's own board games, an observation has the channels last, and comes with
    an `action_mask`. It is the view of the player to move. An illegal move loses the game.
    Chance plays within `reset` and `step`."""

    def __init__(self, game: Game | type, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be ansi or human, not {render_mode!r}")
        game = rules_of(game)
        name = f"plywise_{type(game).__name__.lower()}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.game, self.render_mode = game, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players_of(game))]
        self._dice = np.random.default_rng()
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
        self._dice = self._dice if seed is None else np.random.default_rng(seed)
        self._paid = 0.0
        self._move_to(Position.start(self.game))

    def observe(self, agent: str) -> dict[str, Any]:
        may_move = agent == self.agent_selection and not self.terminations.get(agent, True)
        mask = (self._legal & may_move).astype(np.int8)
        return {"observation": self.position.planes().transpose(1, 2, 0), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None or action not in self.action_spaces[self.agent_selection]:
            raise InputError(f"the action {action} is not in {self.action_spaces['player_0']}")
        elif not self._legal[action]:
            self.infos[self.agent_selection]["illegal_move"] = True
            self._cumulative_rewards[self.agent_selection] = 0.0
            self._pay(
                np.where(np.arange(self.num_agents) == self.position.to_play, -1.0, 1.0), True
            )
        else:
            self._cumulative_rewards[self.agent_selection] = 0.0
            self._move_to(self.position.after(action))

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game.draw(self.position.state))
        return self.game.draw(self.position.state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _move_to(self, position: Position) -> None:
        self.position = position = position.after_events(self._dice)
        self._legal = position.legal()
        self.agent_selection = self.possible_agents[max(position.to_play, 0)]
        if position.length or position.is_over:
            payoffs = position.payoffs() if position.is_over else np.zeros(self.num_agents)
            self._pay(payoffs + position.score - self._paid, position.is_over)
            self._paid = position.score
        self.truncations = dict.fromkeys(self.agents, position.is_too_long and not position.is_over)
        if self.render_mode == "human":
            self.render()

    def _pay(self, rewards: NDArray[np.float64], ends: bool) -> None:
        self.rewards = dict(zip(self.agents, rewards.tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, ends)
        self._accumulate_rewards()
