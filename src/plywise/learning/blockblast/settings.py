"""The settings of `train blockblast`."""

from typing import Annotated

from pydantic import Field

from plywise.compiled.matmul import BLOCK, UNITS_AT_ONCE
from plywise.formats.blockblast_rules import RulesSettings
from plywise.planning.blockblast.goal import Goal

Units = Annotated[int, Field(gt=UNITS_AT_ONCE, le=2048, multiple_of=UNITS_AT_ONCE)]


class ValueSettings(RulesSettings):
    goal: Goal = Goal.SURVIVE
    seed: int = Field(0, ge=0, lt=2**63)
    hidden_layers: tuple[Units, Units] = (320, 64)

    hands_per_episode: int = Field(128, ge=1, le=4096)
    exploration: float = Field(0.15, ge=0, le=1)
    """The share of hands played by any of the 32 best plans, so that worse boards are met."""
    tilt: float = Field(0.4, ge=0, le=2)
    """A piece is dealt in proportion to its chance over (1 + its places) ** tilt."""

    gamma: float = Field(0.95, ge=0, le=1)
    baseline: float = Field(0.02, ge=0, lt=1)
    """Costs are counted from this quantile of the boards' costs, and not from 0."""
    rarity: float = Field(0.8, ge=0, le=1)
    """A board's loss is scaled by cost ** -rarity, so that safe boards are told apart too."""

    replay_size: int = Field(1_000_000, ge=4096, le=20_000_000)
    recent: float = Field(0.35, gt=0, le=1)
    """The latest share of all hands is learned from. Older ones were played by a worse agent."""
    batch_size: int = Field(512, ge=BLOCK, le=65_536, multiple_of=BLOCK)
    reuse: float = Field(5.0, gt=0, le=1000)
    """How often each hand is learned from, on average."""
    learning_rate: float = Field(3e-3, gt=0, le=0.1)
    """It falls to nearly 0 as the budget is spent."""
    weight_decay: float = Field(0.05, ge=0, le=1)
    averaging: float = Field(0.995, ge=0, lt=1)
    """The agent and the targets use this moving average of the weights."""
