"""Any kind of observation, and any units, are learned from with the same defaults."""

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple, flatten

import plywise
from plywise.envs.encoding import Encoding
from plywise.envs.states import Numbering
from plywise.errors import InputError
from plywise.learning.driver import Driver


@pytest.fixture(autouse=True)
def in_a_folder_without_curves(monkeypatch, tmp_path):
    monkeypatch.setattr(Driver, "_draw_curves", lambda self: None)
    monkeypatch.chdir(tmp_path)


class Guess(gymnasium.Env):
    """One step, which pays for naming the secret that the observation shows."""

    action_space = Discrete(3)

    def __init__(self, space, show, prize=1.0):
        self.observation_space, self.show, self.prize = space, show, prize

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.secret = int(self.np_random.integers(3))
        self.seen = self.show(self.secret, self.np_random)
        return self.seen, {}

    def step(self, action):
        return self.seen, self.prize * (action == self.secret), True, False, {}


def dot(secret, rng, side=9):
    """In the left, middle or right third."""
    picture = np.zeros((3, side, side), np.uint8)
    picture[1, rng.integers(side), secret * side // 3 + rng.integers(side // 3)] = 255
    return picture


GUESSES = {
    "discrete": Guess(Discrete(6, start=-2), lambda n, rng: n - 2 + 3 * int(rng.integers(2))),
    "tuple": Guess(
        Tuple([Discrete(3), Discrete(3)]), lambda n, rng: (k := int(rng.integers(3)), (n + k) % 3)
    ),
    "picture": Guess(Box(0, 255, (3, 9, 9), np.uint8), dot),
    "picture and more": Guess(
        Dict(image=Box(0, 255, (3, 9, 9), np.uint8), turn=Discrete(3)),
        lambda n, rng: {"image": dot(k := int(rng.integers(3)), rng), "turn": (n + k) % 3},
    ),
    "tiny units": Guess(
        Box(0, 1, (2,)), lambda n, rng: np.float32([1e-5 * n, rng.random()]), prize=1e-5
    ),
    "huge units": Guess(
        Box(0, 1e9, (2, 1)), lambda n, rng: np.float32([[1e6 + n], [1e8 * rng.random()]]), prize=1e6
    ),
}


@pytest.mark.parametrize("env", GUESSES.values(), ids=GUESSES)
def test_it_learns_to_read_the_observation(env):
    often = {"update_every": 256, "target_every": 256, "batch_size": 64, "updates": 16}
    run = plywise.train(env, steps=6000, method="dqn", config=often)
    assert plywise.evaluate(env, run, games=60).as_json()["return"] > 0.95 * env.prize
    assert plywise.load(env, run).act(env.reset(seed=1)[0]) == env.secret


def test_parts_lie_side_by_side_as_gymnasium_lays_them():
    space = Dict(a=Tuple([Discrete(3, start=5), Box(-1, 1, (2, 3))]), b=MultiBinary(4), seed=0)
    for _ in range(5):
        np.testing.assert_array_equal(Encoding(space)(seen := space.sample()), flatten(space, seen))


@pytest.mark.parametrize(
    ("given", "seen"),
    [
        ((10, 10, 4), (10, 10, 4)),
        ((10, 10, 10), (10, 10, 10)),
        ((6, 7), (6, 7, 1)),
        ((12, 8, 8), (8, 8, 12)),
        ((210, 160, 3), (42, 32, 3)),
        ((3, 60, 80), (30, 40, 3)),
        ((4, 84, 84, 3), (42, 42, 12)),
        ((4, 8), (32,)),
        ((), (1,)),
    ],
)
def test_a_pictures_rows_and_columns_are_found(given, seen):
    encoded = Encoding(Box(0, 255, given, np.uint8))(np.full(given, 200, np.uint8))
    assert encoded.shape == seen
    np.testing.assert_allclose(encoded, 200)


def test_what_is_no_number_is_named_before_a_run_is_made(tmp_path):
    env = Guess(Dict(place=Discrete(3), mission=Text(9)), None)
    with pytest.raises(InputError, match=r"observation\['mission'\] is a Text space"):
        plywise.train(env, steps=10)
    assert not list(tmp_path.iterdir())


def of_side(side):
    return Guess(Box(0, 255, (3, side, side), np.uint8), lambda n, rng: dot(n, rng, side))


def test_an_environment_may_need_a_setting_that_only_the_config_gives(monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Sided-v0", of_side)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    run = plywise.train("gym:Sided-v0", steps=64, config={"env_options": {"side": 6}})
    assert "hidden_layers:\n  - 128\n" in (run.path / "config.yaml").read_text()  # For pictures.
    before = run.stored.latest()["steps"]
    assert plywise.resume(run.path, steps=64).stored.latest()["steps"] > before


@pytest.mark.parametrize("space", [Tuple([Discrete(3), Discrete(3)]), MultiDiscrete([3, 3])])
def test_a_part_outside_its_space_is_not_taken_for_another_state(space):
    assert Numbering(space)((1, 0)) == 3
    with pytest.raises(InputError, match="outside its own space"):
        Numbering(space)((0, 3))
