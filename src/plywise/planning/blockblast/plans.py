"""Every way to place a whole hand, and the few that look best at a glance.

A plan is three actions packed into one number, the first in the lowest byte. Used slots come
last, as moves that place nothing.
"""

from typing import NamedTuple

import numpy as np

from plywise.compiled import jit
from plywise.compiled.bits import lowest_bit, popcount, shift_right
from plywise.compiled.matmul import BLOCK, Floats
from plywise.games.blockblast.board import HAND_SIZE, USED, Hand, clear, fits, others, place
from plywise.planning.blockblast.features import COUNTS, count_block
from plywise.planning.blockblast.lines import clearing_anchors, reach_of
from plywise.planning.blockblast.room import Words

_PLAN_BITS = 24
_PLAN_MASK = (1 << _PLAN_BITS) - 1
_BATCH = 512
_NEVER = (1 << 63) - 1
_SEEN_BITS = 12


class _Sieve(NamedTuple):
    """Takes in final boards by the batch, and holds on to the best."""

    weights: Floats
    keep: int
    batch_boards: Words
    batch_keys: Words
    boards: Words
    keys: Words
    seen: Words
    held: Words
    """How many boards are held, and the key that a new one must be under."""


@jit
def shortlist(
    board: int, hand: Hand, weights: Floats, keep: int, must_clear: bool
) -> tuple[Words, Words]:
    """Up to `keep` final boards with the lowest `weights · counts`, and a plan for each.

    It is empty only if no order places the hand (and clears a line, if `must_clear`). Now and
    then a board is there twice.
    """
    sieve = _new_sieve(weights, keep)
    reach = reach_of(hand[0]), reach_of(hand[1]), reach_of(hand[2])
    leaves, plans, size = sieve.batch_boards, sieve.batch_keys, 0
    for order in range(2 * HAND_SIZE):
        first = order // 2
        second, third = others(first) if order % 2 == 0 else others(first)[::-1]
        if _is_redundant(hand, first, second, third):
            continue
        clears_at_once = clearing_anchors(board, hand[second], reach[second])
        ones = fits(board, hand[first])
        while ones:
            one = lowest_bit(ones)
            ones &= ones - 1
            after_one, lines = place(board, hand[first], one)
            twos = _new_anchors(after_one, hand[second], hand[first], one, lines, clears_at_once)
            clears_second = clearing_anchors(after_one, hand[third], reach[third]) if twos else 0
            while twos:
                two = lowest_bit(twos)
                twos &= twos - 1
                after, more = place(after_one, hand[second], two)
                threes = _new_anchors(after, hand[third], hand[second], two, more, clears_second)
                if must_clear and threes and lines + more == 0:
                    threes &= clearing_anchors(after, hand[third], reach[third])
                plan = first << 6 | one | (second << 6 | two) << 8 | third << 22
                while threes:
                    three = lowest_bit(threes)
                    threes &= threes - 1
                    leaves[np.uint64(size)] = after | hand[third] << three
                    plans[np.uint64(size)] = plan | three << 16
                    size += 1
                if size >= _BATCH:
                    _sift(sieve, size)
                    size = 0
    _sift(sieve, size)
    _narrow(sieve, 0)
    for index in range(sieve.held[0]):
        sieve.keys[index] &= _PLAN_MASK
    return sieve.boards[: sieve.held[0]], sieve.keys[: sieve.held[0]]


@jit
def _is_redundant(hand: Hand, first: int, second: int, third: int) -> bool:
    """Whether this order swaps two equal pieces, or has a used slot before a piece."""
    for earlier, later in ((first, second), (first, third), (second, third)):
        if earlier > later if hand[earlier] == hand[later] else hand[earlier] == USED:
            return True
    return False


@jit(forceinline=True)
def _new_anchors(board: int, piece: int, last: int, anchor: int, lines: int, clearing: int) -> int:
    """Where `piece` can follow `last`, leaving out what the other order reaches too.

    The two can swap unless `last` cleared `lines`, or `piece` would have: at `clearing`. Of the
    two orders, the one with the larger piece first is kept.
    """
    if piece == USED:
        return 1
    if lines or (popcount(piece), piece) < (popcount(last), last):
        return fits(board, piece)
    allowed = clearing | (-2 << anchor if piece == last else 0)
    return fits(board, piece) & allowed if allowed else 0


@jit
def _new_sieve(weights: Floats, keep: int) -> _Sieve:
    batch, room = _BATCH + 64 + BLOCK, 2 * keep + _BATCH + 64
    held, seen = np.empty(2, np.int64), np.empty(1 << _SEEN_BITS, np.int64)
    held[0], held[1] = 0, _NEVER
    for index in range(seen.size):
        seen[index] = -1  # No move leaves a full board.
    buffers = np.zeros(batch, np.int64), np.empty(batch, np.int64)
    pool = np.empty(room, np.int64), np.empty(room, np.int64)
    return _Sieve(weights, keep, *buffers, *pool, seen, held)


@jit
def _sift(sieve: _Sieve, size: int) -> None:
    """Clear and score a batch, and move its good boards to the pool."""
    boards, keys, weights = sieve.batch_boards, sieve.batch_keys, sieve.weights
    for index in range(size):
        boards[index] = clear(boards[index])[0]
    counts, scores = np.empty((COUNTS, BLOCK), np.float32), np.empty(boards.size, np.float32)
    for start in range(0, size, BLOCK):
        count_block(boards[start:], counts)
        _weigh(weights, counts, scores[start:])
    for index in range(size):
        keys[index] = _key_for(scores[index], keys[index])
    held, bar = sieve.held[0], sieve.held[1]
    for index in range(size):
        if keys[index] < bar:
            slot = shift_right(boards[index] * 0x2545F4914F6CDD1D, 64 - _SEEN_BITS)
            if sieve.seen[slot] != boards[index]:
                sieve.seen[slot] = sieve.boards[held] = boards[index]
                sieve.keys[held] = keys[index]
                held += 1
    sieve.held[0] = held
    if held > 2 * sieve.keep:
        _narrow(sieve, sieve.keep // 8)


@jit
def _weigh(weights: Floats, counts: Floats, out: Floats) -> None:
    flat = counts.reshape(-1)
    for lane in range(BLOCK):
        score = np.float32(0)
        for index in range(COUNTS):
            score += weights[index] * flat[index * BLOCK + lane]
        out[lane] = score


@jit
def _key_for(score: float, plan: int) -> int:
    """One integer that sorts by score, and that no other plan shares."""
    return int(max(-1e6, min(1e6, score)) * 2**14) << _PLAN_BITS | plan


@jit
def _narrow(sieve: _Sieve, slack: int) -> None:
    """Keep the best `keep` boards, and at most `slack` more."""
    held = sieve.held[0]
    if held > sieve.keep:
        sieve.held[1] = bar = _bar_for(sieve.keys[:held], sieve.keep, slack)
        sieve.held[0] = _keep_under(bar, sieve.keys[:held], sieve.boards)


@jit
def _bar_for(keys: Words, keep: int, slack: int) -> int:
    """A number that `keep` of the distinct `keys` are under, or up to `slack` more."""
    low = high = keys[0]
    for index in range(keys.size):
        low, high = min(low, keys[index]), max(high, keys[index])
    high += 1
    while True:
        bar, under = (low + high + 1) >> 1, 0
        for index in range(keys.size):
            under += keys[index] < bar
        if under < keep:
            low = bar
        elif under > keep + slack:
            high = bar - 1
        else:
            return int(bar)


@jit
def _keep_under(bar: int, keys: Words, boards: Words) -> int:
    """Move the entries whose key is under `bar` to the front, and count them."""
    kept = 0
    for index in range(keys.size):
        key = keys[index]
        keys[kept], boards[kept] = key, boards[index]
        kept += key < bar
    return kept
