"""What a table's learner needs from a game whose model is known."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plywise.catalog.description import Values
from plywise.catalog.options import Options
from plywise.errors import InputError
from plywise.formats.qtable import fingerprint_of
from plywise.planning.mdp import solve_mdp
from plywise.planning.mdp.checks import checked_model
from plywise.views.animation import Frame

if TYPE_CHECKING:
    from plywise.learning.tabular.trainer import TableTask

FEWEST_STEPS, STEPS_FOR_AN_ACTION = 20_000_000, 2_000


def as_settings(options: Options) -> dict[str, Any]:
    """A run names its file in full, so that it resumes from any folder."""
    given = options.given().items()
    return {key: str(v.resolve()) if isinstance(v, Path) else v for key, v in given}


def model_fingerprint(states: Sequence[object], rewards: Values) -> str:
    """Of the states and the actions alone, so that a table may be tried under other chances."""
    return fingerprint_of(np.isfinite(rewards), np.array(repr(list(states))))


def model_task(
    model: tuple[Any, Values],
    gamma: float,
    start: int | None,
    fingerprint: str,
    frame: Callable[[Values, Values], Frame],
) -> "TableTask":
    """With no `start`, episodes begin anywhere. `frame` takes the table and the exact values."""
    from plywise.learning.tabular.trainer import TableTask  # pydantic is slow to import.
    from plywise.learning.tabular.worlds import ModelWorld
    from plywise.learning.trainer import Budget

    solution = solve_mdp(*model, gamma)
    open_states = np.isfinite(solution.values) & ~solution.ends
    starts: NDArray[np.int64] = np.flatnonzero(open_states) if start is None else np.array([start])
    if not (len(starts) and open_states[starts].all()):
        raise InputError(
            "no policy is sure to end, so at gamma 1 there is nothing to learn; "
            "set a lower gamma with --config"
        )
    return TableTask(
        ModelWorld(checked_model(*model, gamma), starts),
        fingerprint,
        np.where(open_states, solution.values, np.nan),
        lambda table: frame(table, solution.values),
        Budget(steps=max(FEWEST_STEPS, STEPS_FOR_AN_ACTION * model[1].size)),
    )
