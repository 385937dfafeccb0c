"""The rules of Go, over one flat array of 64-bit integers.

The array holds a header, a filter of past positions, the points of a board with a border, the
list of empty points, and the hash of each past position. A point is named by the index of its
first field, so a neighbour is a fixed distance away.

A chain counts each liberty once for every stone that touches it. It also sums those points and
their squares, which shows when they are all the same point: the chain is then in atari.
"""

import numpy as np
from numpy.typing import NDArray

from plywise.compiled import jit
from plywise.compiled.scramble import below, scramble

State = NDArray[np.int64]
rule = jit(_nrt=False, error_model="numpy")
allocating = jit(_nrt=True)

BLACK, WHITE, EMPTY, BORDER = range(4)
MOVES_PER_POINT = 3
KOMI_UNITS = 100

SIZE, KOMI, TURN, PASSES, MOVES, LAST, BEFORE_LAST, HASH, EMPTIES, POSITIONS = range(10)
ROW, EMPTY_LIST, HISTORY = range(10, 13)  # The distance between rows, and where two lists begin.
RULES, HANDICAP, PLACED = range(13, 16)  # The last is a pair: the stones that each side has placed.
AGREED, AGREED_LEAD = (
    17,
    18,
)  # One more than a position's hash, and Black's lead if play ends there.
MUST_PASS = 19
FILTER, FILTER_WORDS = 24, 64
POINTS = FILTER + FILTER_WORDS

# A point's fields. Those from LIBERTIES to KEY are kept at the head of each chain.
COLOUR, HEAD, NEXT, LIBERTIES, STONES, KEY, SLOT, ACTION = range(8)
FIELDS = 8
NO_POINT = 0


def new_state(size: int, komi: float) -> State:
    empty_list = POINTS + FIELDS * ((size + 1) * (size + 2) + 1)
    history = empty_list + size * size
    state = np.zeros(history + (MOVES_PER_POINT + 1) * size * size, np.int64)
    state[[SIZE, KOMI, ROW]] = size, round(komi * KOMI_UNITS), FIELDS * (size + 1)
    state[[EMPTY_LIST, HISTORY]] = empty_list, history
    state[POINTS + COLOUR : empty_list : FIELDS] = BORDER
    set_stones(state, np.full(size * size, EMPTY))
    return state


@rule
def point_of(state: State, action: int) -> int:
    return POINTS + state[ROW] + FIELDS * (1 + action + action // state[SIZE])  # type: ignore[no-any-return]


@rule
def neighbours(state: State, point: int) -> tuple[int, int, int, int]:
    return point - state[ROW], point - FIELDS, point + FIELDS, point + state[ROW]


@rule
def _liberty(point: int) -> int:
    """One liberty's share of a chain's count, sum and sum of squares, packed in one word."""
    cell = point >> 3
    return 1 + (cell << 12) + (cell * cell << 32)


@rule
def in_atari(state: State, head: int) -> bool:
    packed = state[head + LIBERTIES]
    total = packed >> 12 & 0xFFFFF
    return (packed & 0xFFF) * (packed >> 32) == total * total  # type: ignore[no-any-return]


@rule
def _filter_bits(key: int) -> int:
    return 1 << (key >> 6 & 63) | 1 << (key >> 12 & 63)


@rule
def _remember(state: State) -> None:
    key, room = state[HASH], len(state) - state[HISTORY]
    state[FILTER + (key & FILTER_WORDS - 1)] |= _filter_bits(key)
    # Only a record that goes far past the cap on moves wraps round.
    slot = state[POSITIONS] if state[POSITIONS] < room else state[POSITIONS] % room
    state[state[HISTORY] + slot] = key
    state[POSITIONS] += 1


@rule
def _has_occurred(state: State, key: int) -> bool:
    bits = _filter_bits(key)
    if state[FILTER + (key & FILTER_WORDS - 1)] & bits != bits:
        return False
    for index in range(state[HISTORY], min(state[HISTORY] + state[POSITIONS], len(state))):
        if state[index] == key:
            return True
    return False


@rule
def _make_empty(state: State, point: int) -> None:
    state[point + COLOUR] = EMPTY
    state[point + SLOT] = state[EMPTY_LIST] + state[EMPTIES]
    state[state[point + SLOT]] = point
    state[EMPTIES] += 1


@rule
def _merge(state: State, kept: int, other: int) -> None:
    if state[kept + STONES] < state[other + STONES]:
        kept, other = other, kept
    state[kept + LIBERTIES] += state[other + LIBERTIES]
    state[kept + STONES] += state[other + STONES]
    state[kept + KEY] ^= state[other + KEY]
    stone = other
    for _ in range(state[other + STONES]):
        state[stone + HEAD] = kept
        stone = state[stone + NEXT]
    state[kept + NEXT], state[other + NEXT] = state[other + NEXT], state[kept + NEXT]


@rule
def _add_stone(state: State, point: int, colour: int) -> None:
    state[EMPTIES] -= 1
    moved = state[state[EMPTY_LIST] + state[EMPTIES]]
    state[state[point + SLOT]] = moved
    state[moved + SLOT] = state[point + SLOT]

    key = scramble(point + colour)
    state[HASH] ^= key
    state[point + COLOUR], state[point + KEY] = colour, key
    state[point + HEAD] = state[point + NEXT] = point
    state[point + STONES], state[point + LIBERTIES] = 1, 0
    for near in neighbours(state, point):
        if state[near + COLOUR] == EMPTY:
            state[state[point + HEAD] + LIBERTIES] += _liberty(near)
        elif state[near + COLOUR] != BORDER:
            state[state[near + HEAD] + LIBERTIES] -= _liberty(point)
            if state[near + COLOUR] == colour and state[near + HEAD] != state[point + HEAD]:
                _merge(state, state[near + HEAD], state[point + HEAD])


@rule
def _remove_chain(state: State, head: int) -> None:
    captor = 1 - state[head + COLOUR]
    state[HASH] ^= state[head + KEY]
    stone = head
    for _ in range(state[head + STONES]):
        _make_empty(state, stone)
        for near in neighbours(state, stone):
            if state[near + COLOUR] == captor:
                state[state[near + HEAD] + LIBERTIES] += _liberty(stone)
        stone = state[stone + NEXT]


@rule
def set_stones(state: State, colours: State) -> None:
    """Replace the stones, capturing none. The new position counts for superko."""
    state[HASH] = state[EMPTIES] = state[PASSES] = 0
    state[LAST] = state[BEFORE_LAST] = NO_POINT
    for action in range(len(colours)):
        _make_empty(state, point_of(state, action))
        state[point_of(state, action) + ACTION] = action
    for action in range(len(colours)):
        if colours[action] != EMPTY:
            _add_stone(state, point_of(state, action), colours[action])
    _remember(state)


@rule
def play(state: State, action: int) -> None:
    """Play on an empty point, or pass. A suicide, which a record may hold, removes its chain."""
    colour, point = state[TURN], NO_POINT
    if action == state[SIZE] ** 2:
        state[PASSES] += 1
    else:
        point = point_of(state, action)
        _add_stone(state, point, colour)
        state[PLACED + colour] += 1
        for near in neighbours(state, point):
            if state[near + COLOUR] == 1 - colour and state[state[near + HEAD] + LIBERTIES] == 0:
                _remove_chain(state, state[near + HEAD])
        if state[state[point + HEAD] + LIBERTIES] == 0:
            _remove_chain(state, state[point + HEAD])
        _remember(state)
        state[PASSES] = 0
    state[BEFORE_LAST], state[LAST] = state[LAST], point
    state[TURN] = 1 - colour
    state[MOVES] += 1


@rule
def captures(state: State, near: int) -> bool:
    """Whether a move beside `near` captures it."""
    return state[near + COLOUR] == 1 - state[TURN] and in_atari(state, state[near + HEAD])


@rule
def is_legal(state: State, point: int) -> bool:
    """Whether a move on an empty point is neither a suicide nor a repetition."""
    colour = state[TURN]
    key = state[HASH] ^ scramble(point + colour)
    breathes = False
    first = second = third = NO_POINT  # The chains captured so far.
    for near in neighbours(state, point):
        head = state[near + HEAD]
        if state[near + COLOUR] == EMPTY:
            breathes = True
        elif state[near + COLOUR] == colour:
            breathes |= not in_atari(state, head)
        elif captures(state, near) and head != first and head != second and head != third:
            breathes = True
            key ^= state[head + KEY]
            first, second, third = head, first, second
    return breathes and not _has_occurred(state, key)


@rule
def is_own_eye(state: State, point: int) -> bool:
    """Whether an empty point is a real eye of the player to move, and needs no connecting."""
    colour, faults = state[TURN], 0
    for near in neighbours(state, point):
        if state[near + COLOUR] == BORDER:
            faults = 1
        elif state[near + COLOUR] != colour or in_atari(state, state[near + HEAD]):
            return False
    for beside in (point - state[ROW], point + state[ROW]):
        faults += state[beside - FIELDS + COLOUR] == 1 - colour
        faults += state[beside + FIELDS + COLOUR] == 1 - colour
    return faults < 2


@rule
def list_moves(state: State, out: NDArray[np.bool_], sensible: bool) -> None:
    """The legal moves. Sensible ones fill no eye, and do not pass up a capture."""
    for action in range(len(out)):
        out[action] = False
    may_pass, open_points = True, 0 if state[MUST_PASS] else state[EMPTIES]
    for slot in range(state[EMPTY_LIST], state[EMPTY_LIST] + open_points):
        point = state[slot]
        if is_legal(state, point) and not (sensible and is_own_eye(state, point)):
            out[state[point + ACTION]] = True
            if sensible:
                for near in neighbours(state, point):
                    may_pass &= not captures(state, near)
    out[len(out) - 1] = may_pass


@rule
def random_move(state: State, random: int) -> int:
    """A legal move that fills no eye, or else a pass. It reorders the list of empty points."""
    first = state[EMPTY_LIST]
    for untried in range(0 if state[MUST_PASS] else state[EMPTIES], 0, -1):
        slot, last = first + below(random, untried), first + untried - 1
        point = state[slot]
        if not is_own_eye(state, point) and is_legal(state, point):
            return state[point + ACTION]  # type: ignore[no-any-return]
        state[slot], state[last] = state[last], point
        state[state[slot] + SLOT], state[point + SLOT] = slot, last
        random = scramble(random)
    return state[SIZE] ** 2  # type: ignore[no-any-return]


@rule
def is_over(state: State) -> bool:
    return state[PASSES] >= 2 or state[MOVES] >= MOVES_PER_POINT * state[SIZE] ** 2  # type: ignore[no-any-return]


@allocating
def owners(state: State) -> NDArray[np.int8]:
    """Each point by area scoring, with every stone alive: 1 Black's, −1 White's, 0 neither's."""
    # A row is a word, with Black's points in its low half and White's in its high half. Both
    # colours spread through the empty points, and a point that only one reaches is its own.
    size = state[SIZE]
    reach, empty = np.zeros(size + 2, np.int64), np.zeros(size + 2, np.int64)
    for row in range(size):
        first = point_of(state, row * size)
        for column in range(size):
            colour = state[first + FIELDS * column + COLOUR]
            reach[row + 1] |= ((colour == BLACK) | (colour == WHITE) << 32) << column
            empty[row + 1] |= (colour == EMPTY) * (1 | 1 << 32) << column
    grown = 1
    while grown:
        grown = 0
        for row in range(1, size + 1):
            beside = reach[row] << 1 | reach[row] >> 1 | reach[row - 1] | reach[row + 1]
            grown |= beside & empty[row] & ~reach[row]
            reach[row] |= beside & empty[row]
    owner = np.empty(size * size, np.int8)
    for row in range(size):
        for column in range(size):
            bits = reach[row + 1] >> column
            owner[row * size + column] = (bits & 1) - (bits >> 32 & 1)
    return owner


@allocating
def lead(state: State) -> float:
    """The points by which the player to move is ahead: as agreed, or with every stone alive."""
    if state[AGREED] == state[HASH] + 1:
        return state[AGREED_LEAD] / KOMI_UNITS * (1 - 2 * state[TURN])  # type: ignore[no-any-return]
    area = 0
    for owner in owners(state):
        area += owner
    return (area - state[KOMI] / KOMI_UNITS) * (1 - 2 * state[TURN])  # type: ignore[no-any-return]
