"""Self-play, as the training shell finds it."""

from pathlib import Path

from plywise.catalog.twoplayer.games import open_game
from plywise.formats.settings import Values, load_settings
from plywise.learning.selfplay.settings import SelfPlaySettings, presets
from plywise.learning.trainer import Resources, Trainer
from plywise.views.twoplayer import frame


def training_settings(game: str, config: str | Path | None, overrides: Values) -> SelfPlaySettings:
    usual = presets(open_game(game, overrides.get("game")).game)
    settings = load_settings(SelfPlaySettings, usual, config, overrides)
    own = open_game(game, settings.game).game._asdict()  # type: ignore[attr-defined]
    plain = {key: value for key, value in own.items() if type(value) in (bool, int, float, str)}
    return settings.model_copy(update={"game": plain})


def new_trainer(game: str, settings: SelfPlaySettings, resources: Resources) -> Trainer:
    from plywise.learning.selfplay.trainer import SelfPlayTrainer  # PyTorch is slow to import.

    rules = open_game(game, settings.game)
    with rules.explaining_faults():
        trainer = SelfPlayTrainer(rules.name, rules.source, settings, resources, frame)
    trainer.advance = rules.explaining_faults()(trainer.advance)  # type: ignore[method-assign]
    return trainer
