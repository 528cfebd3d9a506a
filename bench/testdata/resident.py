"""Check, on the CPU, the step that the baseline captures as a CUDA graph on a GPU."""

from __future__ import annotations

import torch
from pytorch_dqn import Learner, ResidentLearner, Settings
from torch.profiler import ProfilerActivity, profile

# The buffer wraps around, and every move is greedy.
SETTINGS = Settings(
    boards=4,
    batch=6,
    buffer=22,
    epsilon_start=0,
    learning_rate=0,
    filters=(2,),
    filter_sizes=(3,),
    hidden=(8,),
)


def trained(kind: type[Learner]) -> Learner:
    torch.manual_seed(0)
    learner = kind(SETTINGS, torch.device("cpu"), torch.float32, False)
    for _ in range(19):
        learner.step()
    return learner


eager, resident = trained(Learner), trained(ResidentLearner)
for name in ("before", "after", "next_masks", "actions", "rewards"):
    assert torch.equal(getattr(eager, name), getattr(resident, name)), f"{name} differs"

# The optimizer is left out, since on the CPU it is not the capturable one.
resident.optimizer.step = lambda: None  # type: ignore[assignment, method-assign, misc]
with profile(activities=[ProfilerActivity.CPU]) as profiler:
    resident.step()
called = {event.key for event in profiler.key_averages()}
assert "aten::index_copy_" in called, called
assert not called & {"aten::item", "aten::nonzero"}, "the host would have to wait for the device"
