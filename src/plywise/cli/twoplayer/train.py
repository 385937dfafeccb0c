"""`train` for two-player games."""

from plywise.cli import options, training
from plywise.cli.twoplayer import flags


@training.command
def train_command(
    size: flags.Size = None, komi: flags.Komi = None, assignments: options.Assignments = None
) -> dict[str, object]:
    """Learn the game from nothing, by self-play. The preset `classic` is AlphaGo Zero's recipe."""
    return {"game": flags.game_options(assignments, size, komi)}
