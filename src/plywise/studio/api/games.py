"""The games that the studio offers, as the page needs them for its links and its forms."""

from collections.abc import Iterable
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter
from pydantic import Field, StrictBool, StrictFloat, StrictInt, create_model

from plywise import catalog
from plywise.catalog import training
from plywise.catalog.description import Description
from plywise.catalog.options import Declared
from plywise.errors import InputError
from plywise.formats.settings import DEFAULT
from plywise.games.loading import load_game
from plywise.games.setup import plain_settings
from plywise.studio.api.common import Body, Reply

router = APIRouter(tags=["Games"])

LARGEST_SETTING = 1000

_Bounded = Field(ge=-LARGEST_SETTING, le=LARGEST_SETTING)
Setting = StrictBool | Annotated[StrictInt, _Bounded] | Annotated[StrictFloat, _Bounded]
"""No text, which a game might take for the name of a file."""


class Offer(NamedTuple):
    entry: catalog.Entry
    title: str
    address: str
    """As `make` takes it, and as its runs name it."""


_ADDED: dict[str, Offer] = {}


def add_games(sources: Iterable[str]) -> None:
    """Offer users' games too. Only the command line names these."""
    for source in sources:
        if catalog.find(source) is not catalog.OWN_GAME:
            raise InputError(f"--game takes FILE.py:Class, not {source!r}")
        load_game(source)
        file, _, kind = source.rpartition(":")
        path = Path(file).resolve()
        offer = Offer(catalog.OWN_GAME, kind, f"{path}:{kind}")
        if _ADDED.setdefault(name := f"{path.name}:{kind}", offer) != offer:
            raise InputError(f"two games are called {name}; rename a file or a class")


def offered() -> dict[str, Offer]:
    """A request can name only these, so it can never have a file run or a module imported."""
    built_in = (e for e in catalog.GAMES if not e.pattern and e.kind.page)
    return {e.name: Offer(e, e.title, e.name) for e in built_in} | _ADDED


def page_of(address: str) -> str | None:
    return next((name for name, offer in offered().items() if offer.address == address), None)


class Menu(Reply):
    label: str
    values: list[int | float | str | None]
    """None leaves the option out."""
    start: int | float | str | None


class GamePage(Reply):
    name: str
    title: str
    script: str
    agents: list[str]
    records: list[str]
    menus: dict[str, Menu]
    settings: dict[str, bool | int | float]
    """A user's game's own, with their defaults."""
    recipes: dict[str, dict[str, str]]
    """For each way to train it, the fields of `runs/start`."""


def _plain(kind: type[Description]) -> list[Declared]:
    """The options that cannot name a file."""
    return [d for d in kind.option_type.declared() if issubclass(d.kinds[0], int | float | Enum)]


_FIELDS: dict[str, Any] = {
    each.name: (each.kinds[0] | None, Field(None, description="If the game has this option."))
    for offer in offered().values()
    for each in _plain(offer.entry.kind)
}
_AnyOptions: Any = create_model("AnyOptions", __base__=Body, **_FIELDS)


class GameBody(_AnyOptions):  # type: ignore[misc]
    game: str = Field(max_length=300)
    settings: dict[str, Setting] = Field({}, max_length=50)
    """For a game that `--game` added."""

    def offer(self) -> Offer:
        if not (offer := offered().get(self.game)):
            raise InputError(f"the game must be one of {', '.join(offered())}")
        return offer

    def made(self) -> Description:
        offer = self.offer()
        given = {each.name: getattr(self, each.name, None) for each in _plain(offer.entry.kind)}
        if self.settings and offer.entry is not catalog.OWN_GAME:
            raise InputError(f"{self.game} has no settings")
        options: dict[str, Any] = given | self.settings
        return _made(offer.address, repr(options), *options.items())


@lru_cache(maxsize=32)
def _made(address: str, written: str, *options: tuple[str, Any]) -> Description:
    """To the cache 1 and True are equal, unless it has them `written` too."""
    return catalog.make(address, {key: value for key, value in options if value is not None})


@router.get("/games")
def games() -> list[GamePage]:
    return [_page(*each) for each in offered().items()]


@cache
def _page(name: str, offer: Offer) -> GamePage:
    kind = offer.entry.kind
    menus = {
        each.name: Menu(
            label=each.name.capitalize(), values=list(menu), start=each.about.menu_start or menu[0]
        )
        for each in kind.option_type.declared()
        if (menu := each.about.menu)
    }
    # To make a user's game is to compile it, which can wait until its page is opened.
    is_added = offer.entry is catalog.OWN_GAME
    settings = plain_settings(load_game(offer.address)) if is_added else {}
    return GamePage(
        name=name,
        title=offer.title,
        script=kind.page or "",
        agents=list(kind.agents),
        records=list(kind.records),
        menus=menus,
        settings={key: value for key, value in settings.items() if not isinstance(value, str)},
        recipes={offer.title: {}} if is_added else _recipes(catalog.make(name)),
    )


def _recipes(game: Description) -> dict[str, dict[str, str]]:
    title, recipes = game.entry.title, dict[str, dict[str, str]]()
    if "train" not in game.entry.verbs:
        return recipes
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
