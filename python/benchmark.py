"""Measures the VectorEnv beside cpuenv, in one run: `make bench-python`.

On both sides a step is a random legal move, with its cascade, certain score, next mask and share
of dealing. cpuenv's speed is what `match3 bench` prints: on the VectorEnv's 4,096 boards, and on
its own usual number. The VectorEnv also returns observations, masks as booleans where cpuenv has
bits, and the final observations. The two take turns, and each figure is a median over the rounds.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import time

import match3

BOARDS = 4096


def cpuenv_speeds(args: argparse.Namespace, threads: int) -> tuple[float, float]:
    command = [args.match3, "bench", "--only=cpuenv", "--device=cpu", "--json"]
    command += [f"--level={args.level}", f"--threads={threads}", f"--boards={BOARDS}"]
    run = subprocess.run([*command, f"--time={args.seconds}s"], capture_output=True, text=True)
    if run.returncode != 0:
        raise SystemExit(run.stderr.splitlines()[-1])
    # Of the rows with one name, the last has the most threads.
    speeds = {row["name"]: row["per_second"] for row in json.loads(run.stdout)["results"]}
    return speeds["cpuenv sweep"], speeds["cpuenv"]


def vector_speed(args: argparse.Namespace, threads: int) -> float:
    envs = match3.VectorEnv(
        BOARDS, args.level, obs_type=args.obs_type, threads=threads, copy=not args.reuse
    )
    envs.reset(seed=0)
    for duration in (args.seconds / 10, args.seconds):
        steps, began = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - began) < duration or steps == 0:
            # Held until the next step has returned, as a learner would hold them.
            _results = envs.step(envs.suggest("random"))
            steps += BOARDS
    return steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("match3", help="the command line's program")
    parser.add_argument("--level", default="classic", help="a built-in level's name, or a file")
    parser.add_argument("--obs-type", default="compact", choices=["compact", "planes"])
    parser.add_argument("--reuse", action="store_true", help="measure copy=False")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, os.cpu_count()])
    args = parser.parse_args()

    print("threads    VectorEnv   cpuenv, 4096 boards  ratio   cpuenv, as in bench  ratio")
    for threads in dict.fromkeys(args.threads):
        rounds = []
        for _ in range(max(args.rounds, 1)):
            (alike, usual), ours = cpuenv_speeds(args, threads), vector_speed(args, threads)
            rounds.append((ours, alike, ours / alike, usual, ours / usual))
        medians = map(statistics.median, zip(*rounds, strict=True))
        print("{:7} {:12,.0f} {:21,.0f} {:6.2f} {:21,.0f} {:6.2f}".format(threads, *medians))


if __name__ == "__main__":
    main()
