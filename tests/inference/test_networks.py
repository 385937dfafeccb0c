"""The networks at play, against PyTorch and against each other."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from search.reference import after

from plywise import models
from plywise.catalog.twoplayer.networks import fitted
from plywise.formats.weights import read_weights
from plywise.games.connect4 import ConnectFour
from plywise.games.go import Go
from plywise.games.position import Position
from plywise.inference import quantised
from plywise.inference.evaluator import NetworkEvaluator
from plywise.inference.floats import FloatLayers
from plywise.inference.model import Model, differences, sample_boards
from plywise.inference.network import Convolutional, Dense, weight_shapes
from plywise.inference.onnx import INPUT, Graph, Session
from plywise.learning.selfplay.settings import NetworkSettings

EXAMPLES = Path(__file__).parents[2] / "examples"
NETWORKS = [Convolutional(Go(5), 3, 16, True), Convolutional(ConnectFour(), 2, 24, True)]
NETWORKS += [Dense(ConnectFour(), 2, 32)]


def random_weights(network):
    rng = np.random.default_rng(0)
    shapes = weight_shapes(network).items()
    return {name: np.float32(rng.normal(0, shape[-1] ** -0.5, shape)) for name, shape in shapes}


def shipped(name, game):
    weights = read_weights(models.shipped(name), name.partition("-")[0])
    network = NetworkSettings(**weights.config["network"]).network_for(game)
    return network, fitted(weights, network)


def played_positions(name, game):
    """From the network's own games, and so unlike the random ones that set the 8-bit ranges."""
    evaluate, rng = NetworkEvaluator(Model(*shipped(name, game), False)), np.random.default_rng(0)
    positions = [Position.start(game)]
    while len(positions) < 400:
        chances = np.float64(evaluate(positions[-1].state[None])[0][0]) * positions[-1].legal()
        following = positions[-1].after(rng.choice(len(chances), p=chances / chances.sum()))
        positions.append(positions[0] if following.is_over else following)
    return positions


@pytest.mark.parametrize("network", NETWORKS)
def test_floats_agree_with_pytorch(network):
    torch = pytest.importorskip("torch")
    from plywise.learning.selfplay.network import TorchNetwork

    weights, boards, peer = (
        random_weights(network),
        sample_boards(network.game),
        TorchNetwork(network),
    )
    peer.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    for ours, theirs in zip(
        Model(network, weights, False)(boards), peer(torch.tensor(boards)), strict=True
    ):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-4)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_graph_is_valid_onnx(network):
    layers = FloatLayers(Graph(sample_boards(network.game).shape[1:]), random_weights(network))
    model = onnx.load_from_string(layers.graph.to_bytes(network.forward(layers, INPUT)))
    onnx.checker.check_model(onnx.shape_inference.infer_shapes(model, strict_mode=True))


@pytest.mark.parametrize(
    ("name", "game"), [("go", Go()), ("go-large", Go(13, 0.5)), ("connect4", ConnectFour())]
)
def test_8_bits_stay_close_to_floats(name, game):
    positions = played_positions(name, game)
    boards = np.stack([position.planes().transpose(1, 2, 0) for position in positions]).copy()
    exact, quick = (Model(*shipped(name, game), each) for each in (False, True))
    assert (exact.is_quantised, quick.is_quantised) == (False, True)
    divergence, value_error = differences(exact(boards), quick(boards))
    assert 0 < divergence.mean() < 0.02
    assert 0 < value_error.mean() < 0.03


def test_the_largest_products_do_not_saturate():
    """On AVX2, bytes of 255 against weights of 127 would."""
    channels, graph = 32, Graph((3, 3, 32))
    weights = {
        "first.weight": np.ones((channels, 9 * channels), "f"),
        "first.bias": np.zeros(channels, "f"),
    }
    boards, exact = np.ones((1, 3, 3, channels), "f"), np.outer([2, 3, 2], [2, 3, 2]) * channels
    layers = quantised.QuantisedLayers(graph, weights, [np.float32(exact[..., None])])
    sums = layers.convolve("first", quantised.Value(boards / quantised.HEADROOM, INPUT))
    (found,) = Session(graph, [layers.floats(sums)])(boards)
    np.testing.assert_allclose(found[0, ..., 0], exact, rtol=0.01)


def test_a_network_that_8_bits_would_spoil_stays_in_floats():
    network = NETWORKS[0]
    weights = random_weights(network)
    assert Model(network, weights).is_quantised
    weights["trunk.stem.bias"][0] = 1e4  # One channel then takes the whole range, and is ignored.
    for name, matrix in weights.items():
        if name.endswith(
            ("first.weight", "context.weight", "cell_outputs.weight", "features.weight")
        ):
            matrix[:, :: network.channels] = 0
    assert not Model(network, weights).is_quantised


def test_an_answer_is_the_networks_in_one_of_the_symmetries():
    model = Model(*shipped("go", Go()), quantise=False)
    position = after(Position.start(Go()), "C4 D4 D5 D3 C3 C5 E4 C6 E3 E5 F6 D6 G5")
    board, expected = position.planes().transpose(1, 2, 0), []
    for flip in (1, -1):
        for turns in range(4):
            out = model(np.rot90(board[::flip], turns)[None].copy())
            priors = np.exp(out.policy[0] / 2) / np.exp(out.policy[0] / 2).sum()
            points = np.rot90(priors[:81].reshape(9, 9), -turns)[::flip]
            expected.append([*points.ravel(), priors[81], *np.tanh([out.value, out.lead]).mean(0)])
    seen = set()
    for seed in range(40):
        answer = np.append(*NetworkEvaluator(model, seed, 0.5, 2.0)(position.state[None]))
        (match,) = np.flatnonzero(np.isclose(answer, expected, atol=1e-5).all(axis=1))
        seen.add(match)
    assert len(seen) == 8


def test_an_answer_depends_on_neither_the_batch_nor_the_cache_nor_the_threads():
    states = np.stack([position.state for position in played_positions("go", Go())[:40]])
    alone = [
        np.append(*NetworkEvaluator(Model(*shipped("go", Go())))(states[[n]])) for n in (3, 20)
    ]
    evaluate = NetworkEvaluator(Model(*shipped("go", Go()), threads=2))
    evaluate(states[:10])
    for _ in range(2):
        np.testing.assert_allclose(np.column_stack(evaluate(states))[[3, 20]], alone, atol=1e-5)
        evaluate.model = None  # The second time, the cache has them all.


def test_many_positions_get_the_answers_that_each_gets_alone(plywise):
    inputs, effort = ["4453", "oops", "", "4453", "1212121"], ("--simulations", 200, "--json")
    together = plywise("solve", "connect4", *inputs, *effort).rows
    for source, row in zip(inputs, together, strict=True):
        (alone,) = plywise("solve", "connect4", source, *effort).rows
        assert row.keys() == alone.keys()
        for ours, theirs in zip(row.get("moves", ()), alone.get("moves", ()), strict=True):
            assert ours == pytest.approx(theirs, abs=1e-4)


def test_playing_needs_no_torch_and_sends_no_telemetry():
    program = """
import os, sys
class Watch:
    def find_spec(self, name, *_):
        assert name != "torch"
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.meta_path.insert(0, Watch())
import plywise.cli.gtp, plywise.cli.studio, plywise.learning.selfplay.workers
from plywise.cli.app import main
for line in (
    "solve go game.sgf --simulations 9", "play connect4 --against best --simulations 9",
    "eval snake --games 1 --size 6", "solve blockblast blockblast.txt", "gtp",
    "eval mancala.py:Mancala --games 2 --simulations 9",
):
    try:
        main(line.split())
    except SystemExit as end:
        assert not end.code
assert "onnxruntime" in sys.modules
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    options = {"cwd": EXAMPLES, "env": environment, "input": b"genmove b\n", "capture_output": True}
    done = subprocess.run([sys.executable, "-c", program], **options)
    assert done.returncode == 0, done.stderr
