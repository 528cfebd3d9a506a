#!/usr/bin/env python3
"""Compares search with the general value and with the built-in one, on a folder of levels.

Each value gets a budget of its own, so that the two can be given the same time for a move. The
intervals are over the levels. A level counts under each of its kinds of goal, but only if the
built-in value wins under 90% of its games.
"""

import argparse
import csv
import math
import os
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import tomllib

COLORS = {"red", "green", "blue", "yellow", "purple", "cyan", "orange"}
SPECIALS = {"striped", "wrapped", "color_bomb", "rocket", "fish"}
FEWEST_LEVELS = 9


def win_rates(options: argparse.Namespace, agent: str, budget: int) -> dict[str, float]:
    """Plays every level, prints the totals, and returns the win rate of each level's file."""
    with tempfile.TemporaryDirectory() as folder:
        per_game = Path(folder, "games.csv")
        command = [options.match3, "eval", "--device=cpu", f"--levels={options.folder}"]
        command += [f"--agent={agent}", f"--budget={budget}", f"--games={options.games}"]
        command += [f"--seed={options.seed}", "--threads=1", f"--per-game={per_game}"]
        started = os.times().children_user
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = os.times().children_user - started
        games = list(csv.DictReader(per_game.read_text().splitlines()))

    rates: dict[str, float] = defaultdict(float)
    for game in games:
        rates[game["level"]] += int(game["won"]) / options.games
    milliseconds = 1000 * seconds / sum(int(game["moves"]) for game in games)
    mean = statistics.mean(rates.values())
    print(f"{agent} --budget {budget} wins {mean:.1%}, at {milliseconds:.2f} ms a move")
    return rates


def kind_of_collected(name: str) -> str:
    if name in COLORS:
        return "colors"
    if name.split("+")[0] in SPECIALS:
        return "specials"
    return "tiles and bombs"


def kinds_of_goal(file: str) -> set[str]:
    goals = tomllib.loads(Path(file).read_text())["goals"]
    kinds = {kind for kind in ("jelly", "ingredients", "score") if kind in goals}
    for name in [*goals.get("collect", {}), *goals.get("layers", {})]:
        kinds.add(kind_of_collected(name))
    return kinds


def print_lead(name: str, leads: list[float]) -> None:
    mean = 100 * statistics.mean(leads)
    margin = 100 * 1.96 * statistics.stdev(leads) / math.sqrt(len(leads))
    print(f"{name}: the general value leads by {mean:.1f} ± {margin:.1f} on {len(leads)} levels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a folder of .toml levels with goals")
    parser.add_argument("budget", type=int, help="that of search with the general value")
    parser.add_argument("builtin_budget", type=int, help="that of search with the built-in one")
    parser.add_argument("--games", type=int, default=20, help="the games on each level")
    parser.add_argument("--seed", type=int, default=2026, help="decides the games")
    parser.add_argument("--match3", default="bin/match3", help="the program")
    options = parser.parse_args()

    general = win_rates(options, "search", options.budget)
    builtin = win_rates(options, "search:builtin", options.builtin_budget)
    print_lead("all", [general[file] - builtin[file] for file in builtin])

    leads_by_kind: dict[str, list[float]] = defaultdict(list)
    for file, rate in builtin.items():
        if round(rate, 6) < 0.9:
            for kind in kinds_of_goal(file):
                leads_by_kind[kind].append(general[file] - rate)
    for kind, leads in sorted(leads_by_kind.items()):
        if len(leads) >= FEWEST_LEVELS:
            print_lead(kind, leads)


if __name__ == "__main__":
    main()
