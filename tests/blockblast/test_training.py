import numpy as np
import pytest
import torch

from plywise.catalog.training import Budget, Resources, resume, train
from plywise.formats.weights import Weights, read_weights
from plywise.learning.blockblast.experience import typical_boards
from plywise.learning.blockblast.networks import CostNetworks
from plywise.planning.blockblast.value import BoardValue, log_costs

SMALL = {"hidden_layers": [32, 16], "hands_per_episode": 16, "batch_size": 64, "replay_size": 4096}


def test_compiled_code_computes_what_pytorch_trained():
    boards = typical_boards(0)
    judges = CostNetworks((32, 16), boards, seed=0)
    with torch.no_grad():
        judges.layers[2].weight *= 100
        expected = judges(boards[:64])[0].numpy()
    assert expected.std(0).min() > 0.05
    found = log_costs(BoardValue.from_arrays(judges.arrays()), boards[:50])
    np.testing.assert_allclose(found.T, expected[:50], atol=1e-3)


def test_a_short_run_learns_to_survive_other_pieces(plywise, tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text('pieces: ["##", "####", "#.#/###", ".#./###/.#.", "###/#..", "##/##"]')
    overrides = {**SMALL, "hands_per_episode": 64, "averaging": 0.9}
    train("blockblast", rules, Budget(episodes=240), tmp_path / "run", overrides=overrides)
    agents = ("--agent", tmp_path / "run", "--agent", "dp3")
    words = ("--dealer", "uniform", "--max-moves", 600, "--json")
    learned, lookahead = plywise("eval", "blockblast", *agents, *words).rows
    assert learned["hands"] > 4 * lookahead["hands"]
    (told,) = plywise("eval", "blockblast", "--agent", "dp3", "--rules", rules, *words).rows
    assert lookahead["score"] == told["score"]  # The run brought its own pieces.


@pytest.mark.parametrize("goal", ["survive", "score"])
def test_a_stopped_run_resumes_to_the_same_weights_on_any_number_of_cores(tmp_path, goal):
    def stop_halfway(status):
        if status.latest["episode"] == 32:
            status.run.ask_to_stop()

    settings = {"overrides": {**SMALL, "goal": goal}}
    train("blockblast", None, Budget(episodes=64), tmp_path / "whole", **settings)
    half = train(
        "blockblast", None, Budget(episodes=64), tmp_path / "parts", **settings, watch=stop_halfway
    )
    assert half.done < 1
    resume(tmp_path / "parts", resources=Resources(workers=1))
    whole, parts = (read_weights(tmp_path / name, "blockblast") for name in ("whole", "parts"))
    np.testing.assert_equal(whole.arrays, parts.arrays)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (Weights("snake", {}, {}), "play snake"),
        (Weights("blockblast", {}, {"glance": np.zeros(3)}), "missing or damaged"),
    ],
)
def test_unfit_weights_are_refused(plywise, tmp_path, weights, message):
    path = tmp_path / "w.safetensors"
    path.write_bytes(weights.to_bytes())
    result = plywise("eval", "blockblast", "--agent", path)
    assert result.status == 2
    assert message in result.err
