"""The learner against known answers."""

import numpy as np
import pytest
import torch
from textbook.dqn import bellman_target
from torch import nn

from plywise.games.snake import Boards
from plywise.learning.dqn.kernels import GREEDY, explore
from plywise.learning.dqn.learner import Learner
from plywise.learning.dqn.network import Network
from plywise.learning.dqn.replay import Replay
from plywise.learning.dqn.settings import CLASSIC, TUNED, QSettings
from plywise.planning.qfunction import Layout, split_layers

ACTIVATIONS = {"relu": nn.ReLU, "leaky_relu": nn.LeakyReLU, "elu": nn.ELU, "tanh": nn.Tanh}


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


class Corridor:
    """A B C G, where left and right cost 1. Time cuts episodes short, and all begin at A."""

    def __init__(self, envs, limit, row_for_each_action):
        self.cells, self.ages = np.zeros((2, envs), int)
        self.allowed, self.limit = np.ones((envs, 2), bool), limit
        self.codes = (
            np.eye(8, dtype="f").reshape(4, 2, 8) if row_for_each_action else np.eye(4, dtype="f")
        )

    @property
    def observations(self):
        return self.codes[self.cells]

    def step(self, actions):
        self.cells, self.ages = np.maximum(self.cells + 2 * actions - 1, 0), self.ages + 1
        return np.full(len(actions), -1.0), self.cells == 3, self.ages == self.limit

    def restart(self, which):
        self.cells[which] = self.ages[which] = 0


@pytest.mark.parametrize(
    ("changes", "row_for_each_action"),
    [
        ({"trace": 0}, False),
        ({"trace": 0, "double": True, "loss": "huber"}, False),
        ({"double": True}, False),
        ({key: TUNED[key] for key in ("network", "optimizer", "epsilon_hold")}, False),
        ({}, True),
    ],
)
def test_it_finds_the_q_values_of_a_corridor_although_time_cuts_most_episodes(
    changes, row_for_each_action
):
    settings = QSettings(
        **changes,
        gamma=0.9,
        epsilon_end=0.7,
        epsilon_spread=1,
        epsilon_decay=1,
        envs=16,
        replay_size=1000,
        update_every=64,
        updates=4,
        target_every=256,
        learning_rate=5e-3,
        final_rate_share=0.02,
        learning_rate_steps=12_000,
    )
    world = Corridor(settings.envs, 4, row_for_each_action)
    learner = Learner(settings, world)
    while learner.steps < 12_000:
        learner.play_round()
    expected = np.array([[-3.439, -2.71], [-3.439, -1.9], [-2.71, -1]])
    assert learner.online(world.codes[:3]) == pytest.approx(expected, abs=0.02)


def test_a_truncation_bootstraps_from_its_own_episodes_last_observation():
    learner = Learner(QSettings(envs=1, gamma=0.5, trace=1, batch_size=999), Corridor(1, 1, False))
    for _ in range(50):
        learner.play_round()
    ((_, actions, targets),) = learner.replay.batches(learner.rng, 1, learner.next_values)
    best_at = learner.target(np.eye(4, dtype="f")).max(axis=1)
    assert set(actions) == {0, 1}
    assert targets == pytest.approx(-1 + 0.5 * best_at[actions])  # Right led to B, left to A.


@pytest.mark.parametrize("target_every", [1, 512])
def test_without_a_trace_the_targets_are_the_textbooks(target_every):
    settings = QSettings(
        envs=8, replay_size=8, batch_size=8, gamma=0.9, trace=0, target_every=target_every
    )
    assert settings.keeps_targets == (target_every > 1)
    replay, rng = Replay(settings, (1,), 3), np.random.default_rng(3)
    rewards, following, ends = rng.normal(size=8), rng.normal(size=(8, 1)), rng.random(8) < 0.4
    replay.add_choices(np.arange(8, dtype="f")[:, None], np.zeros(8, int), np.ones(8, bool))
    replay.add_results(rewards, ends, following, np.ones((8, 3), bool))
    frozen = nn.Linear(1, 3).requires_grad_(False)
    ((names, _, targets),) = replay.batches(
        rng, 1, lambda seen, _: frozen(torch.tensor(seen)).numpy().max(axis=1)
    )
    batch = torch.tensor(rewards), torch.tensor(following).float(), torch.tensor(ends)
    expected = bellman_target(frozen, *batch, 0.9).numpy()
    assert targets == pytest.approx(expected[names[:, 0].astype(int)], abs=1e-5)


def test_lambda_returns_follow_greedy_actions_round_the_ring():
    settings = QSettings(envs=2, replay_size=12, batch_size=12, gamma=0.9, trace=0.6)
    replay, rng = Replay(settings, (1,), 1), np.random.default_rng(3)
    rewards, worth = rng.normal(size=(2, 9, 2))
    ends, greedy = rng.random((9, 2)) < 0.2, rng.random((9, 2)) < 0.8
    for t in range(9):
        names = np.array([[2 * t], [2 * t + 1]], "f")
        replay.add_choices(names, np.zeros(2, int), greedy[t] & ~ends[t - 1])
        replay.add_results(rewards[t], ends[t], worth[t, :, None], np.ones((2, 1), bool))

    def expected(t, game):
        if ends[t, game]:
            return rewards[t, game]
        later = expected(t + 1, game) if t < 8 and greedy[t + 1, game] else worth[t, game]
        return rewards[t, game] + 0.9 * (0.4 * worth[t, game] + 0.6 * later)

    ((names, _, targets),) = replay.batches(rng, 1, lambda observations, _: observations[:, 0])
    sampled = dict(zip(names[:, 0].tolist(), targets.tolist(), strict=True))
    assert sampled == pytest.approx({n: expected(*divmod(n, 2)) for n in range(6, 18)}, abs=1e-5)


def torch_copy(parameters, widths):
    linears = []
    for layer in split_layers(torch.tensor(parameters), widths):
        weights, biases = layer[:-1], layer[-1]
        linears.append(nn.Linear(*weights.shape))
        linears[-1].load_state_dict({"weight": weights.T, "bias": biases})
    return nn.ModuleList(linears)


def forward(linears, inputs, activation="relu", masks=None, layer_norm=False, dueling=False):
    values = torch.as_tensor(inputs)
    for depth, linear in enumerate(linears[:-1]):
        if values.dim() == 4:
            kernel = linear.weight.view(-1, 3, 3, values.shape[-1]).permute(0, 3, 1, 2)
            sums = nn.functional.conv2d(values.permute(0, 3, 1, 2), kernel, linear.bias)
            sums = sums.permute(0, 2, 3, 1)
        else:
            sums = linear(values)
        sums = nn.functional.layer_norm(sums, sums.shape[-1:]) if layer_norm else sums
        values = ACTIVATIONS[activation]()(sums).flatten(1) * (masks[depth] if masks else 1)
    out = linears[-1](values)
    return out[:, -1:] + out[:, :-1] - out[:, :-1].mean(1, keepdim=True) if dueling else out


def descend(optimiser, values, actions, targets, loss=nn.functional.mse_loss):
    error = loss(values[np.arange(len(actions)), actions], torch.as_tensor(targets))
    optimiser.zero_grad()
    error.backward()
    optimiser.step()
    return error.item()


@pytest.mark.parametrize(
    ("shape", "design", "loss"),
    [
        *(((5,), {"activation": name}, "squared") for name in ACTIVATIONS),
        ((5,), {"layer_norm": True, "dueling": True}, "huber"),
        ((6, 7, 2), {"layer_norm": True}, "squared"),
    ],
)
def test_updates_equal_those_of_autograd_and_adam(shape, design, loss):
    rng, section = np.random.default_rng(0), {"hidden_layers": [16, 8], "dropout": 0.25, **design}
    settings = QSettings(network=section, batch_size=32, loss=loss, weight_decay=0.1)
    network = Network(settings, shape, 3, rng)
    linears = torch_copy(network.parameters, Layout.of(section).layer_shapes(shape, 3))
    optimiser = torch.optim.AdamW(linears.parameters(), 0.01, weight_decay=0.1)
    measure = nn.functional.huber_loss if loss == "huber" else nn.functional.mse_loss
    for _ in range(10):
        inputs, actions = rng.random((32, *shape), "f"), rng.integers(3, size=32)
        targets = 3 * rng.random(32, "f")
        found = network.update(inputs, actions, targets, 0.01)
        values = forward(linears, inputs, masks=network.masks, **design)
        assert found == pytest.approx(
            descend(optimiser, values, actions, targets, measure), rel=1e-3
        )
    ours = network.q_function(network.parameters)(inputs)
    assert ours == pytest.approx(forward(linears, inputs, **design).detach().numpy(), abs=1e-3)


def test_soap_fits_inputs_that_are_nearly_alike_where_adam_crawls():
    rng = np.random.default_rng(0)
    inputs = np.float32(rng.normal(size=(256, 1)) + 0.02 * rng.normal(size=(256, 12)))
    targets, losses = 50 * (inputs[:, 0] - inputs[:, 1]), {}
    for name in ("adam", "soap"):
        settings = QSettings(network={"hidden_layers": [16]}, optimizer=name)
        network = Network(settings, (12,), 1, rng)
        for _ in range(400):
            losses[name] = network.update(inputs, np.zeros(256, int), targets, 0.01)
    assert losses["soap"] < min(losses["adam"] / 5, targets.var() / 20)


def test_double_q_learning_lets_the_network_pick_and_the_target_value():
    learner = Learner(QSettings(double=True, trace=0), Corridor(16, 4, False))
    learner.online = lambda seen: np.float32([[1, 0], [0, 1]])
    learner.target = lambda seen: np.float32([[2, 9], [7, 3]])
    assert learner.next_values(None, np.ones((2, 2), bool)).tolist() == [2, 3]


def test_the_values_that_acting_found_give_the_targets_that_the_target_network_would():
    settings = QSettings(replay_size=256, update_every=128, target_every=128, batch_size=16)
    learners = [Learner(settings, Corridor(16, 4, False)) for _ in range(2)]
    assert learners[0]._acts_as_target
    learners[1]._acts_as_target = False
    for learner in learners:
        while learner.steps < 640:
            learner.play_round()
    assert learners[0].replay.targets == pytest.approx(learners[1].replay.targets, abs=1e-4)


@pytest.mark.parametrize(("trace", "most"), [(0, 1), (0.9, 9)])
def test_with_no_target_network_the_whole_replay_is_not_valued_for_each_update(trace, most):
    settings = QSettings(
        **CLASSIC | {"target_every": 1, "batch_size": 8, "trace": trace, "replay_size": 640}
    )
    learner, valued = Learner(settings, Boards([0])), []
    learner.next_values = lambda seen, _: valued.append(len(seen)) or np.zeros(len(seen), "f")
    for _ in range(1000):
        learner.play_round()
    assert 0.9 * 8000 < sum(valued) <= most * 8000


def test_classic_matches_a_textbook_loop_with_dropout_only_in_the_update():
    """Each batch and mask is the learner's; the targets, values and updates are recomputed."""
    settings = QSettings(**{**CLASSIC, "target_every": 25, "replay_size": 150})
    learner, widths = Learner(settings, Boards([0])), [(12, 128), (128, 128), (128, 64), (64, 3)]
    online, target = (torch_copy(learner.network.parameters, widths) for _ in range(2))
    optimiser, replay = torch.optim.Adam(online.parameters(), 5e-4), learner.replay
    updates, dropped = 0, []
    for step in range(1, 200):
        draws = np.random.default_rng()
        draws.bit_generator.state = learner.rng.bit_generator.state
        _, loss = learner.play_round()
        if step % 25 == 0:
            target.load_state_dict(online.state_dict())
        assert (loss is None) == (step < 128)
        if loss is not None:
            slots = (step - 1 - (draws.random(129)[1:] * min(step, 150)).astype(int)) % 150
            future = forward(target, replay.next_observations[slots]).detach().numpy().max(axis=1)
            targets = replay.rewards[slots] + np.float32(0.99) * future * ~replay.terminated[slots]
            values = forward(online, replay.inputs[slots], masks=learner.network.masks)
            expected = descend(optimiser, values, replay.outputs[slots], targets)
            assert loss == pytest.approx(expected, rel=2e-3)
            updates += 1
            dropped += [(mask == 0).float().mean() for mask in learner.network.masks]
    assert updates == 72
    assert np.mean(dropped) == pytest.approx(0.1, abs=0.002)
    assert learner.network.masks[0].max() == pytest.approx(1 / 0.9)
    acting = forward(online, replay.inputs).detach().numpy()
    assert learner.online(replay.inputs) == pytest.approx(acting, abs=0.02)
    assert [settings.epsilon(0, n) for n in (0, 400, 800, 900)] == pytest.approx(
        [1, 0.525, 0.05, 0.05]
    )


def test_exploring_is_uniform_over_the_allowed_actions():
    held, allowed = np.zeros(1000, int), np.tile([True, False, True], (1000, 1))
    explore(held, allowed, 0.4, 1.0, 0.0, (np.arange(1000) + 0.5) / 1000)
    assert np.bincount(held - GREEDY).tolist() == [600, 200, 0, 200]


def test_holding_an_action_does_not_change_how_many_are_random():
    held, rng, history = np.full(2000, GREEDY), np.random.default_rng(0), []
    for _ in range(60):
        explore(held, np.ones((2000, 50), bool), 0.3, 1.0, 0.8, rng.random(2000))
        history.append(held.copy())
    before, after = np.array(history[30:-1]), np.array(history[31:])
    assert np.mean(after != GREEDY) == pytest.approx(0.3, abs=0.02)
    assert np.mean((before == after)[before != GREEDY]) == pytest.approx(0.8, abs=0.02)
