"""Block Blast's pieces and points as settings, for `--rules FILE` and for training."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from plywise.formats.settings import Settings, Values, load_settings, validate
from plywise.games.blockblast import FAMILIES, Dealer, Points, Rules
from plywise.games.blockblast.pieces import piece_set

Amount = Annotated[int, Field(ge=0, le=100_000)]
_USUAL = Points()


class PointsSettings(Settings):
    per_cell: Amount = _USUAL.per_cell
    per_clear: tuple[Amount, Amount, Amount, Amount, Amount, Amount] = _USUAL.per_clear
    empty_board: Amount = _USUAL.empty_board
    combo_moves: int = Field(default=_USUAL.combo_moves, ge=1, le=1000)


class RulesSettings(Settings):
    pieces: tuple[str, ...] = FAMILIES
    """Shapes such as `"##/#."`. Each is dealt in every rotation and mirror image."""
    points: PointsSettings = PointsSettings()

    @field_validator("pieces")
    @classmethod
    def _are_shapes(cls, pieces: tuple[str, ...]) -> tuple[str, ...]:
        piece_set(pieces)
        return pieces

    def rules(self, dealer: Dealer) -> Rules:
        return Rules(dealer, self.pieces, Points(**self.points.model_dump()))


def read_rules(path: Path, dealer: Dealer) -> Rules:
    return load_settings(RulesSettings, {}, path).rules(dealer)


def rules_among(settings: Values, dealer: Dealer) -> Rules:
    """The rules in a run's settings."""
    own = {key: settings[key] for key in RulesSettings.model_fields if key in settings}
    return validate(RulesSettings, own).rules(dealer)
