"""The yardstick for Block Blast: every order and placement of a hand, on Numba bitboards."""

import numba
import numpy as np

from plywise.compiled.bits import lowest_bit
from plywise.games.blockblast.board import fits, others, place


@numba.njit
def most_lines(board, hand):
    """The first action that leads to the most lines, as 64 * slot + anchor."""
    best, choice = -1, -1
    for first in range(3):
        left, right = others(first)
        ones = fits(board, hand[first])
        while ones:
            after_one, lines_one = place(board, hand[first], lowest_bit(ones))
            most = 0
            for second, third in ((hand[left], hand[right]), (hand[right], hand[left])):
                twos = fits(after_one, second)
                while twos:
                    after_two, lines_two = place(after_one, second, lowest_bit(twos))
                    most = max(most, lines_two)
                    threes = fits(after_two, third)
                    while threes:
                        most = max(most, lines_two + place(after_two, third, lowest_bit(threes))[1])
                        threes &= threes - 1
                    twos &= twos - 1
            if lines_one + most > best:
                best, choice = lines_one + most, 64 * first + lowest_bit(ones)
            ones &= ones - 1
    return choice


most_lines(0, tuple(np.ones(3, np.int64)))
