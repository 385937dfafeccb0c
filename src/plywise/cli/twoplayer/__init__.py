"""The commands for Go, Connect Four and users' games."""

from plywise.cli.twoplayer.matches import eval_command, play_command
from plywise.cli.twoplayer.solve import solve_command
from plywise.cli.twoplayer.train import train_command

__all__ = ["eval_command", "play_command", "solve_command", "train_command"]
