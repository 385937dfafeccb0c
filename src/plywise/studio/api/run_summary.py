"""What the training page says of one run."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Self

from plywise.errors import InputError
from plywise.formats import runs
from plywise.formats.checkpoint import read_values
from plywise.formats.plain_yaml import parse_yaml
from plywise.formats.runs import Run
from plywise.formats.settings import DEFAULT, MAX_BYTES
from plywise.formats.text import decode, read_bytes
from plywise.formats.weights import RUN_WEIGHTS
from plywise.studio.api.common import Reply
from plywise.studio.api.games import offered, page_of


class RunReply(Reply):
    name: str
    title: str
    game: str
    """The name of its page, if it has one."""
    game_title: str
    recipe: str
    seed: int | None
    active: bool
    resumable: bool
    """Only a run of a game that has a page is resumed from here."""
    playable: bool
    """Its game has a page, and it has saved weights that have learned something."""
    seconds_left: float | None
    figures: dict[str, str]
    latest: dict[str, float]

    @classmethod
    def of(cls, run: Run, active: bool) -> Self:
        page, latest = page_of(run.game), run.latest()
        sitting = read_values(run.path / runs.CHECKPOINT).get("sitting", {})
        has_learned = bool(sitting.get("latest", {"steps": 1}).get("steps"))
        left = None
        if active and (done := latest.get(sitting.get("unit"))):
            left = max(0, sitting["goal"] - done) * latest["seconds"] / done
        config = run.path / runs.CONFIG
        recipe = run.header.method, run.header.recipe * (run.header.recipe != DEFAULT)
        return cls(
            name=run.path.name,
            title=run.title,
            game=page or run.game,
            game_title=offered()[page].title if page else Path(run.game).name,
            recipe=", ".join(filter(None, recipe)),
            seed=_seed(config, config.stat().st_mtime_ns) if config.exists() else None,
            active=active,
            resumable=bool(page),
            playable=bool(page) and has_learned and (run.path / RUN_WEIGHTS).exists(),
            seconds_left=left,
            figures=dict(run.figures),
            latest=dict(latest),
        )


@lru_cache(maxsize=1024)
def _seed(config: Path, version: int) -> int | None:
    with suppress(InputError, KeyError, TypeError, ValueError):
        return int(parse_yaml(decode(read_bytes(config, MAX_BYTES)))["seed"])
    return None
