import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import plywise.envs  # noqa: F401
from plywise.errors import InputError
from plywise.games.blockblast import Move
from plywise.games.blockblast.board import unpack
from plywise.games.blockblast.game import position_of

SNAKE, BLOCKS = "plywise/Snake-v0", "plywise/BlockBlast-v0"
KINDS = [(SNAKE, {}), (SNAKE, {"size": 4, "observation": "rich"}), (BLOCKS, {"dealer": "uniform"})]


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_gymnasiums_checker_has_no_complaint(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name, **options).unwrapped)


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_the_native_vector_env_plays_as_gymnasiums_own_does(name, options):
    native, sync = (
        gymnasium.make_vec(name, 3, mode, max_episode_steps=9, **options) for mode in (None, "sync")
    )
    assert not isinstance(native, gymnasium.vector.SyncVectorEnv)
    native.reset(seed=0)
    sync.reset(seed=0)
    rng, info, ends = np.random.default_rng(0), {}, np.zeros(2, int)

    def states(env):
        batch = env.unwrapped.batch
        return (batch.boards if name == SNAKE else batch.games).states

    for _ in range(150):
        for game, env in enumerate(sync.envs):  # The two draw their seeds differently.
            states(env)[0] = states(native)[game]
        noise = rng.random((3, native.single_action_space.n))
        actions = (noise + info.get("action_mask", 0) * (rng.random() < 0.9)).argmax(axis=1)
        moved = ~sync._autoreset_envs
        *ours, info = native.step(actions)
        *theirs, their_info = sync.step(actions)
        assert ours[0] in native.observation_space
        assert np.array_equal(ours[0][moved], theirs[0][moved])
        assert np.array_equal(ours[1:], theirs[1:])
        assert info.keys() == their_info.keys()
        assert np.array_equal(info["score"], their_info["score"])
        ends += np.sum(ours[2:], axis=1)
    assert ends.all()


@pytest.mark.parametrize("name", [SNAKE, BLOCKS])
def test_a_seed_gives_the_same_games_and_each_board_its_own(name):
    first, again = (gymnasium.make_vec(name, 16).reset(seed=7)[0] for _ in range(2))
    assert np.array_equal(first, again)
    assert len(np.unique(first, axis=0)) > 12


@pytest.mark.parametrize("name", [SNAKE, BLOCKS])
def test_both_kinds_render(name):
    single = gymnasium.make(name, render_mode="ansi")
    vector = gymnasium.make_vec(name, 2, render_mode="rgb_array")
    single.reset(seed=0)
    vector.reset(seed=0)
    assert "score 0" in single.render()
    first, second = vector.render()
    assert (first.dtype, first.shape[2]) == (np.uint8, 3)
    assert not np.array_equal(first, second)


def test_block_blasts_mask_observation_and_reward_are_the_rules():
    env, rng = gymnasium.make(BLOCKS, max_moves=40).unwrapped, np.random.default_rng(0)
    (seen, info), lines = env.reset(seed=0), 0
    for _ in range(300):
        position = position_of(env.batch.games.states[0])
        legal = [move.action for move in position.legal_moves()]
        assert np.flatnonzero(info["action_mask"]).tolist() == legal
        assert np.flatnonzero(env.action_masks()).tolist() == legal
        assert env.action_space.sample(info["action_mask"]) in legal
        assert np.array_equal(
            seen.reshape(4, 8, 8), [*map(unpack, (position.board, *position.hand))]
        )
        action = rng.choice(legal[:3])
        seen, reward, terminated, truncated, info = env.step(action)
        assert reward == position.play(Move.from_action(action)).lines
        assert terminated == (not info["action_mask"].any())
        lines += reward
        if terminated or truncated:
            seen, info = env.reset()
    assert lines > 5


def test_an_illegal_action_ends_the_game_and_changes_nothing():
    env = gymnasium.make(BLOCKS)
    before, info = env.reset(seed=1)
    for _ in range(2):
        after, reward, terminated, _, last = env.step(np.argmin(info["action_mask"]))
        assert (reward, terminated, last["illegal"]) == (0, True, True)
        assert np.array_equal(before, after)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (SNAKE, {"size": 40}),
        (SNAKE, {"observation": "pixels"}),
        (SNAKE, {"rewards": {"food": 1}}),
        (BLOCKS, {"dealer": "kind"}),
    ],
)
def test_bad_options_are_refused(name, options):
    with pytest.raises(InputError):
        gymnasium.make(name, **options)


def test_an_action_outside_the_space_is_refused():
    single, vector = gymnasium.make(SNAKE).unwrapped, gymnasium.make_vec(SNAKE, 2)
    single.reset()
    vector.reset()
    for env, action in [(single, 3), (single, 0.5), (vector, [0, -1]), (vector, [0])]:
        with pytest.raises(InputError, match=r"Discrete\(3\)"):
            env.step(action)


@pytest.mark.parametrize("name", [SNAKE, BLOCKS])
def test_stable_baselines3_trains_on_them_unchanged(name):
    import stable_baselines3 as sb3
    from stable_baselines3.common.env_util import make_vec_env

    for model in (
        sb3.DQN("MlpPolicy", gymnasium.make(name), buffer_size=200, seed=0),
        sb3.A2C("MlpPolicy", make_vec_env(name, 2), seed=0),
    ):
        before = model.policy.parameters_to_vector()
        model.learn(160)
        assert model.ep_info_buffer
        assert not np.array_equal(before, model.policy.parameters_to_vector())
