"""`train --from`."""

import numpy as np
import pytest
import torch

import plywise
from plywise.catalog import training
from plywise.errors import InputError
from plywise.formats.weights import read_weights
from plywise.inference.model import Model, sample_boards
from plywise.learning.selfplay.network import TorchNetwork
from plywise.learning.selfplay.settings import NetworkSettings

AT_ONCE = training.Budget(minutes=1e-9)


@pytest.mark.parametrize("name", ["snake", "blockblast", "connect4"])
def test_it_begins_with_the_agents_weights(name, tmp_path):
    run = training.train(
        name, None, AT_ONCE, tmp_path / "run", start="best", resources=training.Resources(1)
    ).run
    expected = read_weights(plywise.make(name).weights_of("best"), name).arrays
    found = read_weights(run.path, name).arrays
    assert found.keys() == expected.keys()
    for key, array in expected.items():
        np.testing.assert_allclose(found[key], array, atol=2e-3, err_msg=key)


def test_a_larger_network_on_another_board_gives_the_same_answers(tmp_path):
    game, larger = plywise.make("go", size=7), {"network": {"blocks": 12, "channels": 40}}
    run = training.train(
        game, larger, AT_ONCE, tmp_path / "run", start="best", resources=training.Resources(1)
    ).run
    outputs = []
    for path in (game.weights_of("best"), run.path):
        weights = read_weights(path, "go")
        network = NetworkSettings(**weights.config["network"]).network_for(game.game)
        arrays = plywise.catalog.twoplayer.networks.fitted(weights, network)
        outputs.append(np.column_stack(Model(network, arrays, False)(sample_boards(game.game))))
    assert (network.blocks, weights.config["game"]["size"]) == (12, 7)
    np.testing.assert_allclose(*outputs, atol=1e-3)


def test_weights_that_do_not_fit_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"do not fit the settings; .* wider"):
        plywise.train("go", start="best", config={"network.channels": 8}, out=tmp_path / "run")
    with pytest.raises(InputError, match="no agent 'rollout': give best, a run folder"):
        plywise.train("go", start="rollout")
    assert not list(tmp_path.iterdir())


def test_a_step_leaves_each_layers_mean_output_to_its_bias():
    """Otherwise a step in the weights shifts all of a layer's outputs, and can kill it."""
    game = plywise.make("connect4").game
    network = TorchNetwork(NetworkSettings(dense=True, blocks=1, channels=8).network_for(game))
    boards = torch.from_numpy(sample_boards(game)[:32])
    network(boards).value.sum().backward()

    def mean_output():
        return boards.flatten(1).mean(0) @ network.stem.weight.T + network.stem.bias

    before = mean_output().detach()
    with network.centred():
        network.stem.weight -= 0.1
    np.testing.assert_allclose(mean_output().detach(), before, atol=1e-4)
