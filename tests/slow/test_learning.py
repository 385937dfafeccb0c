"""Recipes that take a minute or more to show that they learn: `make test-slow`."""

import pytest

import plywise

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def wins(game, agent, **options):
    return plywise.evaluate(game, agent, games=100, seed=5, **options).estimates["wins"].value


@pytest.mark.parametrize(
    ("size", "config", "episodes"),
    [(7, {}, 600), (5, {"preset": "classic", "search": {"simulations": 50}}, 600)],
    ids=["default", "classic"],
)
def test_self_play_learns_go(size, config, episodes):
    game = plywise.make("go", size=size)
    fresh, trained = (
        plywise.train(game, episodes=count, config=config, workers=1) for count in (1, episodes)
    )
    assert wins(game, trained, against=fresh, simulations=16) >= 85
    even = {"against": "rollout", "simulations": 16}
    assert wins(game, trained, **even) >= wins(game, fresh, **even) + 25


def test_the_default_recipe_learns_to_fill_the_usual_board():
    run = plywise.train("snake", steps=3_000_000, workers=1)
    found = plywise.evaluate("snake", run, games=200, seed=5).estimates
    assert found["win_rate"].value > 0.9
    assert found["steps_to_win"].value < 1500  # A fixed tour takes about 2,400.


def test_the_classic_recipe_learns_to_eat():
    run = plywise.train("snake", config="classic", episodes=800)
    scores = (
        plywise.evaluate("snake", agent, games=200).estimates["score"].value
        for agent in ("random", run)
    )
    assert next(scores) < 1 < 10 < next(scores)
