"""The training baseline: match3's DQN step in PyTorch, on a CPU or a GPU.

A step is what it is in match3: choose a masked, epsilon-greedy move on every board, store the
transitions, sample a batch, and make one update. The boards are drawn beforehand, so the baseline
pays nothing for the game. It runs in each precision and memory format, and reports the fastest.
It runs eagerly, or with --graphs as one CUDA graph for each step.

    python pytorch_dqn.py --device cuda --graphs
"""

from __future__ import annotations

import argparse
import copy
import dataclasses
import itertools
import json
import statistics
import sys
import time
import traceback

import torch
from torch import Tensor, nn

BOARD_POOL = 16
ROUNDS = 3
STEPS_BEFORE_CAPTURE = 3


@dataclasses.dataclass(frozen=True)
class Settings:
    """The fast preset on Classic."""

    rows: int = 8
    cols: int = 8
    colors: int = 5
    planes: int = 6
    boards: int = 256
    batch: int = 256
    buffer: int = 500_000
    target_every: int = 50
    discount: float = 0.4
    learning_rate: float = 3e-4
    epsilon_start: float = 0.4
    filters: tuple[int, ...] = (24, 12)
    filter_sizes: tuple[int, ...] = (5, 3)
    hidden: tuple[int, ...] = (512,)

    @property
    def actions(self) -> int:
        return self.rows * (self.cols - 1) + (self.rows - 1) * self.cols

    @staticmethod
    def parse(text: str) -> Settings:
        """Read match3's own JSON for its settings."""
        given = json.loads(text)
        board = given["level"]["board"]
        given.update(rows=len(board), cols=len(board[0].split()), colors=given["level"]["colors"])
        names = {field.name for field in dataclasses.fields(Settings)}
        return Settings(**{name: value for name, value in given.items() if name in names})


class Network(nn.Module):
    """The shared-tower network. Its state_dict has the names and shapes of match3's models."""

    def __init__(self, s: Settings) -> None:
        super().__init__()
        self.colors, self.convolutions = s.colors, len(s.filters)
        convolutions = zip((1, *s.filters[:-1]), s.filters, s.filter_sizes, strict=True)
        for i, (ins, outs, size) in enumerate(convolutions):
            self.add_module(f"conv{i + 1}", nn.Conv2d(ins, outs, size, padding=size // 2))
        features = (s.colors * s.filters[-1] + s.planes - s.colors) * s.rows * s.cols
        widths = (features, *s.hidden, s.actions)
        for i, (ins, outs) in enumerate(itertools.pairwise(widths)):
            self.add_module(f"dense{i + 1}", nn.Linear(ins, outs))

    def forward(self, planes: Tensor) -> Tensor:
        *layers, last = self.children()
        samples, _, rows, cols = planes.shape
        x = planes[:, : self.colors].reshape(-1, 1, rows, cols)
        for layer in layers[: self.convolutions]:
            x = layer(x).relu_()
        x = torch.cat((x.reshape(samples, -1), planes[:, self.colors :].flatten(1)), dim=1)
        for layer in layers[self.convolutions :]:
            x = layer(x).relu_()
        values: Tensor = last(x)
        return values


class Learner:
    """A DQN whose replay buffer lives on its device."""

    capturable = False

    def __init__(
        self, s: Settings, device: torch.device, dtype: torch.dtype, channels_last: bool
    ) -> None:
        self.s, self.device, self.dtype, self.steps = s, device, dtype, 0
        self.online = Network(s).to(device)
        if channels_last:
            for weight in self.online.parameters():
                if weight.dim() == 4:
                    weight.data = weight.data.to(memory_format=torch.channels_last)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self.optimizer = torch.optim.Adam(
            self.online.parameters(), s.learning_rate, fused=True, capturable=self.capturable
        )
        shape = (s.planes, s.rows, s.cols)
        with device:
            self.pool = (torch.rand(BOARD_POOL, s.boards, *shape) < 1 / s.colors).byte()
            self.pool_masks = torch.rand(BOARD_POOL, s.boards, s.actions) < 0.16
            self.pool_masks[:, :, 0] = True
            self.pool_rewards = torch.rand(BOARD_POOL, s.boards) / 10
            slots = s.buffer // s.boards * s.boards
            self.before = torch.empty(slots, *shape, dtype=torch.uint8)
            self.after = torch.empty(slots, *shape, dtype=torch.uint8)
            self.next_masks = torch.empty(slots, s.actions, dtype=torch.bool)
            self.actions = torch.empty(slots, dtype=torch.int64)
            self.rewards = torch.empty(slots)

    def values(self, network: Network, planes: Tensor) -> Tensor:
        mixed = self.dtype != torch.float32
        # A graph cannot use autocast's cache, and one pass casts each weight only once anyway.
        with torch.autocast(self.device.type, self.dtype, enabled=mixed, cache_enabled=False):
            values: Tensor = network(planes.to(self.dtype))
        return values.float()

    @torch.no_grad()
    def choose(self, boards: Tensor, masks: Tensor) -> Tensor:
        """Return an epsilon-greedy legal move for each board."""
        values = self.values(self.online, boards)
        explores = torch.rand(self.s.boards, 1, device=self.device) < self.s.epsilon_start
        values = torch.where(explores, torch.rand_like(values), values)
        return values.masked_fill(~masks, -torch.inf).argmax(dim=1)

    def update(self, picks: Tensor) -> None:
        """Learn from the transitions in these slots of the replay buffer."""
        future = self.values(self.target, self.after[picks])
        best = future.masked_fill(~self.next_masks[picks], -torch.inf).amax(dim=1)
        chosen = self.values(self.online, self.before[picks]).gather(1, self.actions[picks, None])
        loss = nn.functional.mse_loss(chosen[:, 0], self.rewards[picks] + self.s.discount * best)
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        self.optimizer.step()

    def play_and_learn(self) -> None:
        s, capacity = self.s, len(self.actions)
        now, then = self.steps % BOARD_POOL, (self.steps + 1) % BOARD_POOL
        first = self.steps * s.boards % capacity
        slots = slice(first, first + s.boards)
        self.actions[slots] = self.choose(self.pool[now], self.pool_masks[now])
        self.before[slots] = self.pool[now]
        self.after[slots] = self.pool[then]
        self.next_masks[slots] = self.pool_masks[then]
        self.rewards[slots] = self.pool_rewards[now]
        filled = min((self.steps + 1) * s.boards, capacity)
        self.update(torch.randint(filled, (s.batch,), device=self.device))

    def step(self) -> None:
        self.play_and_learn()
        self.steps += 1
        if self.steps % self.s.target_every == 0:
            # This copies in place, so a graph sees the new weights too.
            self.target.load_state_dict(self.online.state_dict())

    def run(self, seconds: float) -> tuple[int, float]:
        """Train for at least so long, and return the moves and the seconds that they took."""
        self.wait()
        began, first = time.perf_counter(), self.steps
        while self.steps == first or time.perf_counter() - began < seconds:
            self.step()
        self.wait()
        return (self.steps - first) * self.s.boards, time.perf_counter() - began

    def wait(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize(self.device)


class ResidentLearner(Learner):
    """A Learner that counts its steps on the device, so that the host does the same for each."""

    def __init__(
        self, s: Settings, device: torch.device, dtype: torch.dtype, channels_last: bool
    ) -> None:
        super().__init__(s, device, dtype, channels_last)
        # An index with no dimension would be read back by the host, so this has one.
        self.counter = torch.zeros(1, dtype=torch.int64, device=device)
        self.board_numbers = torch.arange(s.boards, device=device)

    def play_and_learn(self) -> None:
        s, capacity = self.s, len(self.actions)
        now, then = self.counter % BOARD_POOL, (self.counter + 1) % BOARD_POOL
        slots = (self.counter * s.boards + self.board_numbers) % capacity
        boards = self.pool[now][0]
        self.actions.index_copy_(0, slots, self.choose(boards, self.pool_masks[now][0]))
        self.before.index_copy_(0, slots, boards)
        self.after.index_copy_(0, slots, self.pool[then][0])
        self.next_masks.index_copy_(0, slots, self.pool_masks[then][0])
        self.rewards.index_copy_(0, slots, self.pool_rewards[now][0])
        self.counter.add_(1)
        filled = (self.counter * s.boards).clamp(max=capacity)
        # randint takes its bound from the host, so the remainder brings it within the filled slots.
        self.update(torch.randint(2**62, (s.batch,), device=self.device) % filled)


class GraphLearner(ResidentLearner):
    """A Learner that replays its step as one CUDA graph."""

    capturable = True

    def __init__(
        self, s: Settings, device: torch.device, dtype: torch.dtype, channels_last: bool
    ) -> None:
        super().__init__(s, device, dtype, channels_last)
        # PyTorch asks for a few steps on a side stream first. They make the optimizer's state, and
        # let cuDNN choose its algorithms, neither of which may happen during a capture.
        self.wait()
        with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call]
            for _ in range(STEPS_BEFORE_CAPTURE):
                super().play_and_learn()
                self.steps += 1
        self.wait()
        # With no gradients left, the captured backward pass allocates them in the graph's memory.
        self.optimizer.zero_grad(set_to_none=True)
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph):
            super().play_and_learn()

    def play_and_learn(self) -> None:
        self.graph.replay()


def median_speeds(learners: dict[str, Learner], seconds: float) -> dict[str, float]:
    """Time the learners in turns, so that other work on the machine does not pick the fastest."""
    speeds: dict[str, list[float]] = {variant: [] for variant in learners}
    for learner in learners.values():
        learner.run(seconds / 10)
    for _, (variant, learner) in itertools.product(range(ROUNDS), learners.items()):
        moves, took = learner.run(seconds / ROUNDS)
        speeds[variant].append(moves / took)
    return {variant: statistics.median(values) for variant, values in speeds.items()}


def answer(value: object) -> None:
    """Print once OpenMP's threads have stopped spinning: they would slow what is timed next."""
    pause = 0.02
    for _ in range(25):
        before = time.process_time()
        time.sleep(pause)
        if time.process_time() - before < pause / 10:
            break
    print(json.dumps(value), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure match3's DQN step in PyTorch.")
    parser.add_argument("--device", type=torch.device, default="cpu", help="cpu or cuda[:N]")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--seconds", type=float, default=3, help="time for each variant")
    parser.add_argument("--settings", type=Settings.parse, default=Settings())
    parser.add_argument("--planes", type=int, default=Settings.planes, help="in an observation")
    parser.add_argument("--graphs", action="store_true", help="replay each step as a CUDA graph")
    parser.add_argument(
        "--serve", action="store_true", help="then run the fastest for each input line's seconds"
    )
    args = parser.parse_args()
    settings = dataclasses.replace(args.settings, planes=args.planes)
    on_gpu = args.device.type == "cuda"
    if args.graphs and not on_gpu:
        parser.error("--graphs needs --device cuda")
    if on_gpu and not torch.cuda.is_available():
        parser.exit(1, "this PyTorch cannot reach a GPU\n")
    torch.manual_seed(0)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    half = torch.bfloat16
    if on_gpu:
        torch.cuda.set_device(args.device.index or 0)
        torch.backends.cudnn.benchmark = True
        torch.set_float32_matmul_precision("high")
        if not torch.cuda.is_bf16_supported(including_emulation=False):
            half = torch.float16

    kind, mode = (GraphLearner, "CUDA graphs") if args.graphs else (Learner, "eager")
    learners = {}
    for dtype, channels_last in itertools.product((torch.float32, half), (False, True)):
        variant = str(dtype).removeprefix("torch.") + (", channels last" if channels_last else "")
        learners[variant] = kind(settings, args.device, dtype, channels_last)
    speeds = median_speeds(learners, args.seconds)
    best = max(speeds, key=speeds.__getitem__)
    hardware = torch.cuda.get_device_name(args.device) if on_gpu else f"{args.threads} threads"
    result = {
        "moves_per_second": speeds[best],
        "device": f"{args.device} ({hardware})",
        "note": f"PyTorch {torch.__version__}, {mode}, {best}",
        "variants": speeds,
    }
    answer(result)
    for line in sys.stdin if args.serve else ():
        moves, seconds = learners[best].run(float(line))
        answer({"moves": moves, "seconds": seconds})


if __name__ == "__main__":
    try:
        main()
    except RuntimeError as error:
        # match3 quotes the last line, and CUDA's errors end with general advice.
        traceback.print_exc()
        sys.exit(str(error).partition("\n")[0])
