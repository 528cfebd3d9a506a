"""The tests of device="cuda" beside real PyTorch. They need a card, so `make gpu-check` packs them.

MATCH3_TEST_DEVICE=cpu runs those that mean something without one.
"""

import gc
import os
import threading

import match3
import numpy as np
import pytest
import torch

DEVICE = os.environ.get("MATCH3_TEST_DEVICE", "cuda")
on_a_card = pytest.mark.skipif(DEVICE == "cpu", reason="it tests streams and GPU memory")


def tensor(array):
    return torch.as_tensor(array, device=DEVICE)


def assert_same(found, expected):
    np.testing.assert_array_equal(tensor(found).cpu().numpy(), expected)


def as_actions(actions):
    return actions.numpy() if DEVICE == "cpu" else actions


def started(boards, *arguments, **options):
    card = match3.VectorEnv(boards, *arguments, device=DEVICE, **options)
    cpu = match3.VectorEnv(boards, *arguments, **options)
    assert_same(card.reset(seed=5)[0], cpu.reset(seed=5)[0])
    return card, cpu


@pytest.mark.parametrize("obs_type", ["planes", "compact"])
@pytest.mark.parametrize("dtype", [torch.int32, torch.int64])
def test_a_torch_policy_plays_what_the_cpu_plays(level, obs_type, dtype):
    torch.manual_seed(1)
    card, cpu = started(1025, level, obs_type=obs_type)
    mask = tensor(card.action_masks())
    for _ in range(25):
        actions = (torch.rand(mask.shape, device=DEVICE) + mask).argmax(1).to(dtype)
        *found, info = card.step(as_actions(actions))
        *expected, expected_info = cpu.step(actions.cpu().numpy())
        for array, expected_array in zip(found, expected, strict=True):
            assert_same(array, expected_array)
        mask = tensor(info["action_mask"])
        assert_same(mask, expected_info["action_mask"])


def test_a_bad_action_in_a_tensor_is_named():
    card, cpu = started(300)
    actions = tensor(cpu.suggest()).clone()
    actions[200] = 112
    with pytest.raises(ValueError, match="action 112 on board 200"):
        card.step(as_actions(actions))
    assert_same(card.step(card.suggest())[0], cpu.step(cpu.suggest())[0])


def test_a_tensor_outlives_its_env():
    card, cpu = started(64)
    kept = tensor(card.step(card.suggest())[0])
    card.close()
    del card
    gc.collect()
    started(64, "level99")  # It would take the memory, had that been freed.
    assert_same(kept, cpu.step(cpu.suggest())[0])


@on_a_card
def test_a_tensor_shares_the_arrays_memory():
    card, _ = started(64)
    observations = card.step(card.suggest())[0]
    assert tensor(observations).data_ptr() == observations.__cuda_array_interface__["data"][0]


@on_a_card
def test_it_waits_for_actions_that_another_stream_still_computes():
    card, cpu = started(4096)
    chosen = cpu.suggest()
    source = tensor(chosen)
    actions = torch.full_like(source, -1)
    torch.cuda.synchronize(DEVICE)
    with torch.cuda.stream(torch.cuda.Stream(DEVICE)):
        busy = torch.ones(4096, 4096, device=DEVICE)
        for _ in range(20):
            busy = busy @ busy
        actions.copy_(source)
        observations = card.step(actions)[0]
    assert_same(observations, cpu.step(chosen)[0])


@on_a_card
def test_envs_open_while_another_thread_synchronizes():
    done = threading.Event()
    failures = []

    def synchronize():
        try:
            while not done.is_set():
                torch.cuda.synchronize(DEVICE)
        except RuntimeError as failure:
            failures.append(failure)

    thread = threading.Thread(target=synchronize)
    thread.start()
    try:
        for _ in range(5):
            card, cpu = started(64)
            assert_same(card.step(card.suggest())[0], cpu.step(cpu.suggest())[0])
    finally:
        done.set()
        thread.join()
    assert not failures


@on_a_card
def test_an_env_collected_during_a_capture_leaves_it_whole():
    card, _ = started(64)
    count = torch.zeros(1, device=DEVICE)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.device(count.device), torch.cuda.graph(graph):
        count += 1
        del card
        gc.collect()
    graph.replay()
    assert count.item() == 1
