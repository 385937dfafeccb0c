"""Ranking the moves in a position, and reviewing a whole game."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, tee
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.progress import track
from rich.text import Text

from plywise.catalog.description import Answer, Solving
from plywise.catalog.options import option
from plywise.catalog.twoplayer.agents import (
    EXACT,
    Agent,
    Judge,
    analyse_all,
    load_judge,
    new_solver,
    review_game,
)
from plywise.errors import InputError
from plywise.formats.sgf import Record
from plywise.games.twoplayer import Game, appearance_of
from plywise.planning.ranking import Appraisal, Ranking
from plywise.planning.search.review import MoveReview, mistakes
from plywise.views import terminal
from plywise.views import twoplayer as views
from plywise.views.twoplayer_pictures import position_picture, worth_text

if TYPE_CHECKING:
    from plywise.catalog.twoplayer.description import TurnBased

REVIEW_SIMULATIONS = 400
MOST_THREADS = 8


@dataclass(frozen=True)
class Analysing(Solving):
    move: int | None = option(None, "The position before this move.", 1)
    review: bool = option(False, "Judge every move of the game.")


def solver(
    rules: "TurnBased", inputs: Sequence[str], agent: Agent, asked: Analysing
) -> Callable[[str], Answer]:
    if asked.review and asked.move:
        raise InputError("give either --review or --move")
    if asked.review and not agent.seconds:
        agent = replace(agent, simulations=agent.simulations or REVIEW_SIMULATIONS)
    # Only many positions at once are worth sharing among cores.
    threads = min(MOST_THREADS, os.cpu_count() or 1) if asked.review or len(inputs) > 1 else 1

    def evaluator_for(game: Game) -> Judge:
        return load_judge(rules.with_game(game), agent, threads)

    def read(source: str) -> Record | InputError:
        try:
            return rules.read_record(source)
        except InputError as error:
            return error

    def analyse_ahead(ahead: Iterable[Record | InputError]) -> Iterator[Appraisal]:
        found = (record for record in ahead if isinstance(record, Record))
        positions = (each.before_move(asked.move) if asked.move else each.end for each in found)
        for game, group in groupby(positions, lambda position: position.game):
            if agent.name == EXACT:  # Each counts its own states.
                yield from (Ranking(position, new_solver(game, agent)) for position in group)
            else:
                yield from analyse_all(map(rules.prepared, group), evaluator_for(game), agent)

    evaluator_for(rules.game)  # A wrong agent is one error, and not one for each input.
    records, ahead = (map(read, inputs), ()) if asked.review else tee(map(read, inputs))
    analyses = analyse_ahead(ahead)

    def solve(source: str) -> Answer:
        if isinstance(record := next(records), InputError):
            raise record
        caution = rules.caution(record.end, agent)
        with rules.explaining_faults():
            if asked.review:
                reviews = _with_bar(
                    review_game(rules, record, evaluator_for(record.end.game), agent), record
                )
                answer = _reviewed(rules, record, reviews)
                if saved := rules.save_review(source, record, reviews, asked, caution):
                    answer = _with_note(
                        answer, "sgf", str(saved), f"The commented record is {saved}"
                    )
            else:
                # A fault in a user's rules ends the searches that were made ahead.
                analysis = next(analyses, None) or next(analyse_ahead([record]))
                answer = _ranked(rules, analysis, asked.explain)
        if caution:
            answer = _with_note(answer, "caution", caution, f"Take care: {caution}.")
        note = record.komi_note
        return (
            _with_note(answer, "komi_note", note, f"{note}. --komi gives another.")
            if note
            else answer
        )

    return solve


def _ranked(rules: "TurnBased", analysis: Appraisal, explain: bool) -> Answer:
    position, moves = analysis.position, analysis.moves()
    lead = rules.lead_in(analysis)
    states = getattr(getattr(analysis, "ranker", None), "state_count", 0)

    def as_json() -> dict[str, object]:
        rows = [
            {
                "move": _json_move(position.game, e.action),
                "visits": e.visits,
                "prior": e.prior,
                "value": _json_number(e.worth),
            }
            for e in moves
            if not position.is_chance
        ]
        values = list(map(_json_number, analysis.values.tolist()))
        found = {"value": _json_number(analysis.value), "values": values, "moves": rows}
        found |= {} if lead is None else {"lead": lead}
        if position.is_chance:
            chances = position.chances()
            found["events"] = [
                {"event": position.name_of(n), "chance": chances[n]} for n in position.options()
            ]
        return rules.describe(position) | found | ({"state_count": states} if states else {})

    def as_text() -> RenderableType:
        text = views.analysis_text(analysis, explain)
        if lead is not None:
            leader = appearance_of(position.game).sides[lead < 0]
            return Group(text, Text(f"{leader} leads by about {abs(lead):.1f} points."))
        return Group(text, Text(f"Exact, over {states:,} states.")) if states else text

    def draw(path: Path) -> None:
        caption = views.status_line(position)
        if shown := [] if position.is_chance else moves:
            worth = worth_text(position.game, analysis.value)
            outlook = f"a {worth} chance" if rules.has_opponents else f"{worth} to come"
            caption += f": {moves[0].move}, with {outlook}"
        position_picture(position, caption, shown, analysis.ownership()).save(path)

    return Answer(as_json, as_text, draw)


def _with_bar(reviews: Iterable[MoveReview], record: Record) -> list[MoveReview]:
    console, total = terminal.status, len(record.turns)
    hidden = not console.is_terminal
    return list(track(reviews, "Reviewing", total, console=console, transient=True, disable=hidden))


def _reviewed(rules: "TurnBased", record: Record, reviews: list[MoveReview]) -> Answer:
    game = record.end.game

    def row(review: MoveReview) -> dict[str, object]:
        return {
            "number": review.number,
            "player": review.turn.before.to_play,
            "move": _json_move(game, review.turn.action),
            "chance": _json_number(review.chance),
            "loss": _json_number(review.loss),
            "better": _json_move(game, review.better[0].action),
            "line": [_json_move(game, edge.action) for edge in review.better],
        } | ({} if review.lead is None else {"lead": review.lead, "points": review.points})

    def as_json() -> dict[str, object]:
        found = {"review": list(map(row, reviews)), "mistakes": list(map(row, mistakes(reviews)))}
        return rules.describe(record.end) | found

    def draw(path: Path) -> None:
        from plywise.views.review import review_chart  # Matplotlib is slow to import.

        review_chart(reviews, game).savefig(path)

    return Answer(as_json, lambda: views.review_text(record.end, reviews), draw)


def _with_note(answer: Answer, key: str, value: str, words: str) -> Answer:
    return answer._replace(
        as_json=lambda: {**answer.as_json(), key: value},
        as_text=lambda: Group(answer.as_text(), Text(terminal.printable(words))),
    )


def _json_number(value: float) -> float | None:
    """JSON has no −∞, which is a lone player's value where the costs never end."""
    return value if math.isfinite(value) else None


def _json_move(game: Game, action: int) -> int | str:
    """A column is given as a number."""
    return action + 1 if appearance_of(game).style == "discs" else game.move_name(action)
