"""The catalog, as the page needs it for its links and its forms."""

from enum import Enum
from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import Field, create_model

from plywise import catalog
from plywise.catalog import training
from plywise.catalog.description import Description
from plywise.catalog.options import Declared
from plywise.errors import InputError
from plywise.formats.settings import DEFAULT
from plywise.studio.api.common import Body, Reply

router = APIRouter(tags=["Games"])


class Menu(Reply):
    label: str
    values: list[int | float | str]
    start: int | float | str


class GamePage(Reply):
    name: str
    title: str
    script: str
    agents: list[str]
    records: list[str]
    menus: dict[str, Menu]
    recipes: dict[str, dict[str, str]]
    """For each way to train it, the fields of `runs/start`."""


def with_pages() -> dict[str, catalog.Entry]:
    """A request can name only these, so it can never have a file run or a module imported."""
    return {e.name: e for e in catalog.GAMES if not e.pattern and e.kind.page}


def _plain(kind: type[Description]) -> list[Declared]:
    """The options that cannot name a file."""
    return [d for d in kind.option_type.declared() if issubclass(d.kinds[0], int | float | Enum)]


_FIELDS: dict[str, Any] = {
    each.name: (each.kinds[0] | None, Field(None, description="If the game has this option."))
    for entry in with_pages().values()
    if "train" in entry.verbs or entry.rules
    for each in _plain(entry.kind)
}
_AnyOptions: Any = create_model("AnyOptions", __base__=Body, **_FIELDS)


class GameBody(_AnyOptions):  # type: ignore[misc]
    game: str = Field(max_length=300)

    def made(self) -> Description:
        if not (entry := with_pages().get(self.game)):
            raise InputError(f"the game must be one of {', '.join(with_pages())}")
        given = {each.name: getattr(self, each.name, None) for each in _plain(entry.kind)}
        return catalog.make(self.game, {key: v for key, v in given.items() if v is not None})


@router.get("/games")
def games() -> list[GamePage]:
    return list(map(_page, with_pages().values()))


@cache
def _page(entry: catalog.Entry) -> GamePage:
    game = catalog.make(entry.name)
    menus = {
        each.name: Menu(
            label=each.name.capitalize(), values=list(menu), start=each.about.menu_start or menu[0]
        )
        for each in game.option_type.declared()
        if (menu := each.about.menu)
    }
    return GamePage(
        name=entry.name,
        title=entry.title,
        script=game.page or "",
        agents=list(game.agents),
        records=list(game.records),
        menus=menus,
        recipes=_recipes(game) if "train" in entry.verbs else {},
    )


def _recipes(game: Description) -> dict[str, dict[str, str]]:
    title, recipes = game.entry.title, dict[str, dict[str, str]]()
    for each in game.option_type.declared("train"):
        if issubclass(each.kinds[0], Enum):
            recipes |= {f"{title}, to {value}": {each.name: value} for value in each.about.menu}
    recipes = recipes or {title: {}}
    for number, method in enumerate(training.methods_for(game)):
        by, chosen = f", by {method.name}" * bool(number), {"method": method.name}
        recipes |= {title + by: chosen} if by else {}
        for preset in sorted(method.code.presets(game).keys() - {DEFAULT}):
            recipes[f"{title}{by}, {preset} recipe"] = chosen | {"preset": preset}
    return recipes
