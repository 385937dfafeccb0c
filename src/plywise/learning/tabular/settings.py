"""The settings of a table's learner. `classic` is Sutton and Barto's cliff walk."""

from pydantic import Field, JsonValue

from plywise.formats.settings import Settings, Values


class TableSettings(Settings):
    seed: int = Field(0, ge=0)
    game: dict[str, JsonValue] = Field(default_factory=dict)
    """The maze, the file, or the environment's settings."""
    gamma: float = Field(1.0, ge=0, le=1)
    epsilon: float = Field(0.2, ge=0, le=1)
    """The share of the actions that are random."""
    step_size: float = Field(1.0, gt=0, le=1)
    step_decay: float = Field(0.5, ge=0, le=1)
    """At an action's nth try, its value moves `step_size` / n^`step_decay` of the way."""
    averaging: float = Field(0.2, ge=0, le=1)
    """The saved value is an average over about this share of those tries."""
    exploring_starts: bool = True
    """In a maze or a file, begin each episode anywhere, so that every state is learned."""


CLASSIC: Values = {
    "gamma": 1.0,
    "epsilon": 0.1,
    "step_size": 0.5,
    "step_decay": 0.0,
    "averaging": 0.0,
    "exploring_starts": False,
}
