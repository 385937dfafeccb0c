"""Mazes, as every interface calls them."""

from plywise.catalog.maze.description import Mazes
from plywise.catalog.maze.playing import MEASURES, contestant, load_agent, play, walk
from plywise.catalog.maze.solving import AGENTS, SolvedMaze, Sweeps, check_agent, solve_maze
from plywise.formats.maze import maze_text, parse_maze, read_maze
from plywise.games.maze import generate_maze

__all__ = [
    "AGENTS",
    "MEASURES",
    "Mazes",
    "SolvedMaze",
    "Sweeps",
    "check_agent",
    "contestant",
    "generate_maze",
    "load_agent",
    "maze_text",
    "parse_maze",
    "play",
    "read_maze",
    "solve_maze",
    "walk",
]
