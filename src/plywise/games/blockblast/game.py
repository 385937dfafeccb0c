"""A whole game: dealing, playing and ending, over a flat state array."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.bits import signed
from plywise.compiled.scramble import fraction, mix
from plywise.errors import InputError
from plywise.games.blockblast.board import HAND_SIZE, SIZE, USED, Hand, can_place_all, fits, place
from plywise.games.blockblast.pieces import FAMILIES, PieceSet, piece_set
from plywise.games.blockblast.points import Combo, Points, score_move
from plywise.games.blockblast.puzzle import Move, Puzzle, Step

State = NDArray[np.int64]

# The state's fields. The hand takes three: the pieces' words, and 0 for a used slot.
BOARD, HAND = 0, 1
COMBO, COUNTER, SCORE, LINES, HANDS, MOVES, SEED, STATE_SIZE = range(4, 12)
ACTIONS = HAND_SIZE * SIZE * SIZE
ILLEGAL = -1
MAX_REDRAWS = 1000


class Dealer(StrEnum):
    PLAYABLE = "playable"
    """Redraws until some order places the whole hand, as the phone game mostly does."""
    UNIFORM = "uniform"


class CompiledRules(NamedTuple):
    """The rules in the form that compiled code takes."""

    pieces: PieceSet
    redraws: int
    points: Points


@dataclass(frozen=True)
class Rules:
    dealer: Dealer = Dealer.PLAYABLE
    families: tuple[str, ...] = FAMILIES
    points: Points = Points()

    @cached_property
    def table(self) -> CompiledRules:
        redraws = MAX_REDRAWS if Dealer(self.dealer) is Dealer.PLAYABLE else 0
        return CompiledRules(piece_set(self.families), redraws, self.points)


@jit
def _draw(chances: NDArray[np.float64], word: int) -> int:
    """An index, drawn with the given chances by a random word."""
    left = fraction(word)
    for index in range(chances.size - 1):
        left -= chances[index]
        if left < 0:
            return index
    return chances.size - 1


@jit
def draw_three(chances: NDArray[np.float64], seed: int) -> tuple[int, int, int]:
    return _draw(chances, mix(seed, 0)), _draw(chances, mix(seed, 1)), _draw(chances, mix(seed, 2))


@jit
def draw_hand(pieces: PieceSet, seed: int) -> Hand:
    first, second, third = draw_three(pieces.chances, seed)
    return pieces.words[first], pieces.words[second], pieces.words[third]


@jit
def _deal(table: CompiledRules, state: State) -> None:
    # Each hand has its own stream, so that one agent's redraws do not shift its later hands.
    seed = mix(state[SEED], state[HANDS])
    hand = draw_hand(table.pieces, seed)
    for redraw in range(table.redraws):
        if can_place_all(state[BOARD], hand):
            break
        hand = draw_hand(table.pieces, mix(~seed, redraw))
    state[HAND], state[HAND + 1], state[HAND + 2] = hand


@jit
def reset(table: CompiledRules, state: State, seed: int) -> None:
    for field in range(STATE_SIZE):
        state[field] = 0
    state[SEED] = seed
    _deal(table, state)


@jit
def step(table: CompiledRules, state: State, action: int) -> int:
    """Play `64 * slot + 8 * row + col`. Gives the lines cleared, or ILLEGAL and no change."""
    if not 0 <= action < ACTIONS:
        return ILLEGAL
    slot, anchor = divmod(action, SIZE * SIZE)
    piece = state[HAND + slot]
    if not fits(state[BOARD], piece) >> anchor & 1:
        return ILLEGAL
    state[BOARD], lines = place(state[BOARD], piece, anchor)
    state[HAND + slot] = USED
    left = (state[HAND] != USED) + (state[HAND + 1] != USED) + (state[HAND + 2] != USED)
    combo = Combo(state[COMBO], state[COUNTER])
    earned, combo = score_move(table.points, combo, piece, lines, state[BOARD], left)
    state[COMBO], state[COUNTER] = combo
    state[SCORE] += earned
    state[LINES] += lines
    state[MOVES] += 1
    if left == 0:
        state[HANDS] += 1
        _deal(table, state)
    return lines


@jit
def is_over(state: State) -> bool:
    """Whether no piece left in the hand fits."""
    anchors = 0
    for slot in range(HAND_SIZE):
        anchors |= fits(state[BOARD], state[HAND + slot])
    return anchors == 0


def position_of(state: State) -> Puzzle:
    board, first, second, third, combo, counter = state[:SCORE].tolist()
    return Puzzle(board, (first, second, third), Combo(combo, counter))


class Game:
    """One game, for use from Python."""

    def __init__(self, rules: Rules = Rules(), seed: int = 0) -> None:
        self.rules = rules
        self.state = np.zeros(STATE_SIZE, np.int64)
        reset(rules.table, self.state, signed(seed))

    @property
    def position(self) -> Puzzle:
        return position_of(self.state)

    @property
    def over(self) -> bool:
        return is_over(self.state)

    @property
    def totals(self) -> dict[str, int]:
        """The score, and the lines, whole hands and moves so far."""
        names = ("score", "lines", "hands", "moves")
        return dict(zip(names, self.state[SCORE:SEED].tolist(), strict=True))

    def play(self, move: tuple[int, int, int]) -> Step:
        """Play a move, and deal if it was the hand's last. An illegal one is an InputError."""
        played = self.position.play(move, self.rules.points)
        self.advance(played.move)
        return played

    def advance(self, move: Move) -> None:
        """`play`, without the account of what happened."""
        if step(self.rules.table, self.state, move.action) == ILLEGAL:
            raise InputError(f"{move} is not legal")
