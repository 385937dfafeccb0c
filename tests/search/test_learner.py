"""The self-play learner's optimizer, and its choice of device."""

import pytest
import torch
from search.reference import TICTACTOE

from plywise.catalog.training import Budget, Resources, train
from plywise.errors import PlywiseError
from plywise.learning.selfplay import devices
from plywise.learning.selfplay.muon import Muon


@pytest.mark.parametrize("shape", [(8, 40), (40, 8), (16, 16)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_muon_agrees_with_pytorchs(shape, dtype):
    generator = torch.Generator().manual_seed(0)
    start = torch.randn(shape, generator=generator) / 10
    ours, theirs = (start.clone().requires_grad_() for _ in range(2))
    peer = torch.optim.Muon([theirs], 0.01, weight_decay=0.5, adjust_lr_fn="match_rms_adamw")
    optimizer = Muon([ours], 0.5, dtype)
    optimizer.param_groups[0]["lr"] = 0.01
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape, generator=generator)
        optimizer.step()
        peer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that does not work")
def test_a_gpu_that_does_not_work_is_passed_over_unless_it_was_asked_for(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(devices, "_visible_gpus", lambda: ["cuda"])
    assert (
        train(TICTACTOE, None, Budget(2), tmp_path / "a", resources=Resources(1)).latest["episode"]
        == 2
    )
    assert "Training on the processor, since the device cuda cannot be used" in caplog.text
    with pytest.raises(PlywiseError, match="cuda cannot be used"):
        train(TICTACTOE, None, Budget(2), tmp_path / "b", resources=Resources(1, device="cuda"))
    assert not (tmp_path / "b").exists()


def test_a_device_is_taken_once_a_step_has_worked_on_it(tmp_path, monkeypatch):
    stand_in = devices.Hardware(torch.device("cpu", 0), torch.float32)
    monkeypatch.setattr(devices, "_visible_gpus", lambda: ["mps"])
    monkeypatch.setattr(devices, "_gpu", lambda kind: stand_in)
    learner = train(
        TICTACTOE, None, Budget(2), tmp_path / "a", resources=Resources(1)
    ).trainer.learner
    assert (learner._device, learner._dtype) == stand_in


@pytest.mark.parametrize("game", ["snake", "blockblast", "gym:CartPole-v1"])
def test_the_small_networks_refuse_a_gpu(plywise, game, tmp_path):
    assert "leave out --device" in plywise("train", game, "--device", "cuda", "--out", tmp_path).err
