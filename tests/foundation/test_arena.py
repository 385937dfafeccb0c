import numpy as np
import pytest
from scipy import stats

from plywise.arena import GameRecord, evaluate, mean, rate, total
from plywise.errors import InputError


def test_a_mean_has_students_interval():
    samples = [3, 9, 4, 7, 12]
    assert mean(samples).interval == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval()
    )
    assert mean([3]) == (3, None)


@pytest.mark.parametrize("ones", [0, 1, 12, 20])
def test_a_rate_has_wilsons_interval(ones):
    samples = [1] * ones + [0] * (20 - ones)
    expected = stats.binomtest(ones, 20).proportion_ci(method="wilson")
    assert rate(samples).interval == pytest.approx(expected)
    assert total(samples).value == ones
    assert total(samples).interval == pytest.approx(20 * np.array(expected))


def seeds_played(seed):
    played = []

    def contestant(seeds):
        played.extend(seeds)
        return [GameRecord({}, 1, 0.0) for _ in seeds]

    evaluate("any", contestant, {}, 50, seed)
    return played


def test_agents_share_seeds_and_runs_do_not():
    assert seeds_played(0) == seeds_played(0)
    assert len({*seeds_played(0), *seeds_played(1)}) == 100


def test_a_report_leaves_out_what_a_game_did_not_give():
    records = [GameRecord({"steps": 10}, 3, 0.004), GameRecord({}, 1, 0.004)]
    row = evaluate("a", lambda _: records, {"steps": mean, "never": mean}, 2).as_json()
    assert row == {
        "agent": "a",
        "games": 2,
        "ms_per_move": 2.0,
        "steps": 10,
        "steps_ci": None,
        "never": None,
        "never_ci": None,
    }
    with pytest.raises(InputError):
        evaluate("a", lambda _: records, {}, 0)
