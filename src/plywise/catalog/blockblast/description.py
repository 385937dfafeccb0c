"""Block Blast, for every interface."""

import copy
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from rich.console import Group, RenderableType

from plywise import models
from plywise.arena import Contestant
from plywise.arena.blockblast import MAX_MOVES, MEASURES
from plywise.catalog.blockblast import agents
from plywise.catalog.blockblast.agents import MAX_FILE_BYTES, Setup, load_agent, read_position
from plywise.catalog.description import (
    BEST,
    HUMAN,
    RANDOM,
    Agent,
    Answer,
    Description,
    Match,
    Policy,
    Solving,
    Values,
    unvalued,
    weights_path,
)
from plywise.catalog.options import Options, option
from plywise.errors import InputError
from plywise.formats.blockblast import position_json
from plywise.formats.text import read_bytes
from plywise.games.blockblast import Dealer, Game, Move, Puzzle, Rules
from plywise.games.blockblast.game import ACTIONS, BOARD, SCORE
from plywise.games.blockblast.puzzle import MAX_COMBO
from plywise.planning.blockblast.goal import Goal
from plywise.planning.blockblast.lookahead import DEPTHS, branches, check_settings
from plywise.planning.blockblast.planner import Planner
from plywise.views import terminal
from plywise.views.animation import Frame
from plywise.views.blockblast_frames import game_frames, still_frame
from plywise.views.blockblast_pictures import plan_picture
from plywise.views.blockblast_search import plans_view, search_tree
from plywise.views.notebook import Drawn
from plywise.views.played import Played
from plywise.views.words import count

WATCHED_MOVES, VALUED_PLANS = 90, 16


@dataclass(frozen=True)
class BlockBlastOptions(Options):
    goal: Goal | None = option(
        None, "Last long, or keep the combo going.", usual="survive", menu=tuple(Goal)
    )
    dealer: Dealer = option(
        Dealer.PLAYABLE, "Only hands that can be placed, or any hand.", verbs=("play", "eval")
    )
    rules: Path | None = option(
        None, "Other pieces or points, in YAML.", verbs=("solve", "play", "eval"), metavar="FILE"
    )


@dataclass(frozen=True)
class BlockBlastAgent(Agent):
    gamma: float = option(1.0, "The discount for dp2 and dp3.")


@dataclass(frozen=True)
class Planning(Solving):
    combo: int = option(0, "The current combo.", 0, MAX_COMBO)
    cleared: bool = option(False, "A used piece of this hand has cleared a line.")


@dataclass(frozen=True, eq=False, repr=False)
class BlockBlastPosition(Drawn):
    game: Game

    @property
    def is_over(self) -> bool:
        return self.game.over

    @property
    def score(self) -> int:
        return self.game.totals["score"]

    def after(self, action: int) -> "BlockBlastPosition":
        """An action is `64 * slot + 8 * row + col`. A hand's last piece brings a new hand."""
        if action not in range(ACTIONS):
            raise InputError(f"{action!r} is not a legal action here")
        game = copy.copy(self.game)
        game.state = game.state.copy()
        game.play(Move.from_action(action))
        return BlockBlastPosition(game)

    def frame(self) -> Frame:
        return still_frame(self.game, self.game.position)


class BlockBlast(Description):
    option_type, agent_type, solving_type = BlockBlastOptions, BlockBlastAgent, Planning
    agents, measures, page = agents.AGENTS, MEASURES, "blockblast"
    usual_games, usual_delay, deals_hands = 20, 0.5, True
    inputs = "Screenshots or typed positions, or - for standard input."
    position_type = BlockBlastPosition
    _trained_with: Mapping[str, Any] = {}

    @cached_property
    def rules(self) -> Rules:
        """The pieces and points in a YAML file; or else a trained agent's; or the standard ones."""
        if not (self.options.rules or self._trained_with):
            return Rules(self.options.dealer)
        from plywise.formats import blockblast_rules  # pydantic is slow to import.

        if self.options.rules:
            return blockblast_rules.read_rules(self.options.rules, self.options.dealer)
        return blockblast_rules.rules_among(self._trained_with, self.options.dealer)

    def start(self, seed: int = 0) -> BlockBlastPosition:
        return BlockBlastPosition(Game(self.rules, seed))

    def read(self, source: str | os.PathLike[str]) -> BlockBlastPosition:
        puzzle, _ = read_position(read_bytes(os.fspath(source), MAX_FILE_BYTES))
        position = self.start()
        position.game.state[BOARD:SCORE] = puzzle.board, *puzzle.hand, *puzzle.combo
        return position

    def policy(self, agent: BlockBlastAgent) -> Policy:
        player = load_agent(agent.name, self._setup(agent))(agent.seed)

        def decide(position: BlockBlastPosition) -> tuple[int, Values]:
            puzzle = position.game.position
            values = unvalued(
                np.isin(np.arange(ACTIONS), [move.action for move in puzzle.legal_moves()])
            )
            if isinstance(player, Planner):
                for plan in reversed(plans := player.options(puzzle, VALUED_PLANS)):
                    values[plan.moves[0].action] = np.nan if plan.cost is None else -plan.cost
                return plans[0].moves[0].action, values
            if agent.name != RANDOM:
                for branch in branches(puzzle, DEPTHS[agent.name], agent.gamma):
                    values[branch.moves[0].action] = branch.value
            return player(puzzle)[0].action, values

        return Policy(self, agent, decide)

    def solver(
        self, inputs: Sequence[str], agent: BlockBlastAgent, solving: Planning
    ) -> Callable[[str], Answer]:
        depth, rules = DEPTHS.get(agent.name, 3), replace(self.rules, dealer=Dealer.UNIFORM)
        check_settings(depth, agent.gamma)
        player_for = load_agent(agent.name, replace(self._setup(agent), rules=rules))

        def answer(source: str) -> Answer:
            position, reading = read_position(read_bytes(source, MAX_FILE_BYTES))
            counter = rules.points.combo_moves + position.pieces_left if solving.cleared else None
            position = position.with_combo(solving.combo, counter)
            plan, *others = plans = agents.solve(position, player_for(agent.seed), rules)

            def as_row() -> dict[str, object]:
                alternatives = [other.as_json() for other in others]
                return {**position_json(position), **plan.as_json(), "alternatives": alternatives}

            def as_text() -> RenderableType:
                tree = ["", search_tree(position, depth, agent.gamma)] if solving.explain else []
                return Group(plans_view(position, [(p.steps, p.risk) for p in plans]), *tree)

            def draw(path: Path) -> None:
                from plywise.views.screenshot import draw_moves

                if reading:
                    draw_moves(reading, [step.move for step in plan.steps]).save(path)
                else:
                    plan_picture(position, plan.steps).save(path)

            return Answer(as_row, as_text, draw)

        return answer

    def contestant(self, agent: BlockBlastAgent, match: Match) -> Contestant:
        return agents.contestant(agent.name, self._setup(agent), match.max_moves or MAX_MOVES)

    def play(self, agent: BlockBlastAgent, match: Match) -> Played:
        typed, game = agent.name == HUMAN, Game(self.rules, agent.seed)
        player = _ask_move if typed else load_agent(agent.name, self._setup(agent))(agent.seed)
        frames = game_frames(game, player, match.max_moves or (10**9 if typed else WATCHED_MOVES))
        played = Played(frames, self.usual_delay, typed)
        played.last_word = lambda: (
            f"{'Game over: no piece fits' if game.over else 'Stopped'} "
            f"after {count(game.totals['moves'], 'move')}."
        )
        return played

    def with_options(self, options: Mapping[str, Any]) -> Self:
        return super().with_options(options).learned(self._trained_with)

    def weights_of(self, agent: str) -> Path:
        best = models.shipped(f"{self.name}-{self.options.goal or Goal.SURVIVE}")
        return best if agent == BEST else weights_path(agent, [BEST])

    def learned(self, config: Mapping[str, Any]) -> Self:
        learned = type(self)(self.entry, self.source, self.options)
        learned._trained_with = config
        return learned

    def training_overrides(self, method: str) -> Mapping[str, Any]:
        if not self.options.rules:
            return {"goal": self.options.goal}
        return {
            "goal": self.options.goal,
            "pieces": self.rules.families,
            "points": self.rules.points._asdict(),
        }

    def _setup(self, agent: BlockBlastAgent) -> Setup:
        return Setup(self.rules, self.options.goal, agent.gamma)


def _ask_move(position: Puzzle) -> list[Move]:
    def understand(answer: str) -> Move:
        digits = re.findall(r"[0-9]", answer)
        if len(digits) != 3:
            raise InputError("type three numbers, such as 1 4 3 for piece 1 at row 4, col 3")
        slot, row, col = (int(digit) - 1 for digit in digits)
        return position.play((slot, row, col)).move

    return [terminal.ask("piece, row and col of its top-left corner (q quits)", understand)]
