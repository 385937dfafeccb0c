"""Playing below full strength."""

import numpy as np

from plywise.planning.search.levels import Whimsical


def test_a_whim_plays_each_later_choice_that_much_less_often():
    priors = np.tile(np.float32([0.01, 0.99, 0.0]), (20_000, 1))
    found, _ = Whimsical(lambda states: (priors, None), 0.5, 0)(None)
    expected = np.array([2, 4, 1]) / 7
    np.testing.assert_allclose(np.bincount(found.argmax(axis=1)) / 20_000, expected, atol=0.01)


def test_a_higher_level_wins_and_the_lowest_still_beats_random_moves(plywise):
    def wins(*words):
        return plywise("eval", "connect4", *words, "--games", 200, "--json").rows[0]["wins"]

    assert wins("--level", 6, "--against", "best", "--against-level", 2) >= 160
    assert wins("--level", 1, "--against", "random") >= 120
