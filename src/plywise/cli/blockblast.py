"""`solve`, `play`, `eval` and `train` for Block Blast."""

import re
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group, RenderableType

from plywise.arena.blockblast import MAX_MOVES, MEASURES
from plywise.catalog import blockblast
from plywise.catalog.blockblast import Plan, Setup, load_agent, load_rules
from plywise.cli import options, output, training
from plywise.cli.evaluating import compare
from plywise.cli.playing import HUMAN, ask, show_game
from plywise.cli.solving import Answer, solve_each
from plywise.errors import InputError
from plywise.formats.blockblast import position_json
from plywise.formats.text import read_bytes
from plywise.games.blockblast import Dealer, Game, Move, Position
from plywise.games.blockblast.position import MAX_COMBO, earnings
from plywise.planning.blockblast.goal import Goal
from plywise.planning.blockblast.lookahead import DEPTHS, check_settings
from plywise.views.blockblast import outcome, plan_view
from plywise.views.blockblast_frames import game_frames
from plywise.views.blockblast_pictures import plan_picture
from plywise.views.blockblast_search import chance, plans_table, search_tree
from plywise.views.words import count

_AGENTS = f"{', '.join(blockblast.AGENTS)}, a run folder or a weights file"
AgentName = Annotated[str, typer.Option("--agent", help=f"{_AGENTS}.")]
GoalOption = Annotated[
    Goal | None,
    typer.Option("--goal", show_default="survive", help="Last long, or keep the combo going."),
]
Gamma = Annotated[float, typer.Option("--gamma", help="The discount for dp2 and dp3.")]
DealerOption = Annotated[
    Dealer, typer.Option("--dealer", help="Only hands that can be placed, or any hand.")
]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="Other pieces or points, in YAML.")
]


def solve_command(
    inputs: options.Inputs,
    agent: AgentName = "best",
    goal: GoalOption = None,
    combo: Annotated[int, typer.Option(min=0, max=MAX_COMBO, help="The current combo.")] = 0,
    cleared: Annotated[
        bool, typer.Option("--cleared", help="A used piece of this hand has cleared a line.")
    ] = False,
    gamma: Gamma = 1.0,
    rules: RulesFile = None,
    explain: options.Explain = False,
    plot: options.Picture = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
) -> None:
    """Plan a hand, from a screenshot or a typed position."""
    depth = DEPTHS.get(agent, 3)
    check_settings(depth, gamma)
    setup = Setup(load_rules(Dealer.UNIFORM, rules, [agent]), goal, gamma)
    agent_for = load_agent(agent, setup)

    def answer(source: str) -> Answer:
        position, reading = blockblast.read_position(read_bytes(source, blockblast.MAX_FILE_BYTES))
        counter = setup.rules.points.combo_moves + position.pieces_left if cleared else None
        position = position.with_combo(combo, counter)
        plan, *others = blockblast.solve(position, agent_for(seed), setup.rules)

        def as_row() -> dict[str, object]:
            alternatives = [other.as_json() for other in others]
            return {**position_json(position), **plan.as_json(), "alternatives": alternatives}

        def as_text() -> RenderableType:
            tree = ["", search_tree(position, depth, gamma)] if explain else []
            return Group(_plans_view(plan, others), *tree)

        def draw(path: Path) -> None:
            from plywise.views.screenshot import draw_moves

            if reading:
                draw_moves(reading, [step.move for step in plan.steps]).save(path)
            else:
                plan_picture(position, plan.steps).save(path)

        return Answer(as_row, as_text, draw)

    solve_each(inputs, answer, plot, as_json)


def _plans_view(plan: Plan, others: list[Plan]) -> RenderableType:
    steps, position = plan.steps, plan.position
    total = outcome(*earnings(steps))
    parts = [plan_view(position, steps), ""]
    if plan.risk is not None:
        parts.append(f"{total}.")
        parts.append(
            f"Chance that the next hand will not fit (uniform dealer): {chance(plan.risk)}"
        )
    else:
        placed = f"{len(steps)} of {count(position.pieces_left, 'piece')}, for {total}"
        if position.has_full_plan():
            parts.append(f"This agent places only {placed}. The agent best places them all.")
        else:
            parts.append(f"No order places the whole hand. This plan places {placed}.")
    if others:
        parts.append(plans_table([(other.steps, other.risk or 0.0) for other in others]))
    return Group(*parts)


def play_command(
    agent: Annotated[str, typer.Option("--agent", help=f"{HUMAN}, {_AGENTS}.")] = "best",
    goal: GoalOption = None,
    dealer: DealerOption = Dealer.PLAYABLE,
    gamma: Gamma = 1.0,
    rules: RulesFile = None,
    max_moves: Annotated[
        int | None,
        typer.Option(min=1, show_default="90 for an agent", help="Stop after this many."),
    ] = None,
    delay: options.Delay = 0.5,
    record: options.Record = None,
    seed: options.Seed = 0,
) -> None:
    """Watch an agent play Block Blast, or play it yourself with --agent human."""
    setup = Setup(load_rules(dealer, rules, [agent]), goal, gamma)
    typed, game = agent == HUMAN, Game(setup.rules, seed)
    player = _ask_move if typed else load_agent(agent, setup)(seed)
    frames = game_frames(game, player, max_moves or (10**9 if typed else 90))
    show_game(frames, delay, record, typed)
    ending = "Game over: no piece fits" if game.over else "Stopped"
    output.console.print(f"{ending} after {count(game.totals['moves'], 'move')}.")


def _ask_move(position: Position) -> list[Move]:
    def understand(answer: str) -> Move:
        digits = re.findall(r"[0-9]", answer)
        if len(digits) != 3:
            raise InputError("type three numbers, such as 1 4 3 for piece 1 at row 4, col 3")
        slot, row, col = (int(digit) - 1 for digit in digits)
        return position.play((slot, row, col)).move

    return [ask("piece, row and col of its top-left corner (q quits)", understand)]


def eval_command(
    agents: Annotated[
        list[str] | None, typer.Option("--agent", show_default="best", help=f"Each: {_AGENTS}.")
    ] = None,
    games: options.Games = 20,
    max_moves: options.MaxMoves = MAX_MOVES,
    goal: GoalOption = None,
    dealer: DealerOption = Dealer.PLAYABLE,
    gamma: Gamma = 1.0,
    rules: RulesFile = None,
    plot: options.Chart = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
) -> None:
    """Compare Block Blast agents on the same seeds."""
    names = agents or ["best"]
    setup = Setup(load_rules(dealer, rules, names), goal, gamma)
    contestants = {name: blockblast.contestant(name, setup, max_moves) for name in names}
    compare(contestants, MEASURES, games, seed, plot, as_json)


@training.command
def train_command(goal: GoalOption = None) -> dict[str, object]:
    """Learn the value of a Block Blast board. The settings may list other pieces."""
    return {"goal": goal}
