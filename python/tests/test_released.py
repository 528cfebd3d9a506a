"""What each release wrote, and programs written against it, on today's build.

compat/README.md describes the files.
"""

import csv
import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from json_keys import printed_keys
from safetensors.numpy import load_file

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / "bin/match3"
TESTDATA = ROOT / "compat/testdata"
PORTABLE = ["--device=cpu", "--threads=1", "--simd=portable"]


def for_each(name, pattern):
    """Give a test each path that matches in the folder of any release."""
    paths = sorted(TESTDATA.glob(pattern))
    assert paths, f"nothing matches {pattern}"
    return pytest.mark.parametrize(name, paths, ids=lambda path: str(path.relative_to(TESTDATA)))


def for_each_command(file_name):
    """Give a test each command in a JSON file of any release, and what is recorded for it."""
    cases = []
    for release in sorted(TESTDATA.glob("v*")):
        data = (release / file_name).read_bytes()
        commands = json.loads(gzip.decompress(data) if file_name.endswith(".gz") else data)
        for command, recorded in commands.items():
            name = " ".join([release.name, *command.split()[:2]])
            cases.append(pytest.param(release, command, recorded, id=name))
    assert cases, f"no release has {file_name}"
    return pytest.mark.parametrize(("release", "command", "want"), cases)


def unpack_run(archive, folder):
    shutil.unpack_archive(archive, folder, filter="data")
    return folder / "run"


def read_games(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def read_metrics(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def assert_holds(got, want, path=""):
    """Compare JSON. Objects may have gained keys, and the wording of notes may have changed."""
    if isinstance(want, dict):
        for key, value in want.items():
            assert key in got, f"{path}.{key} is gone"
            if key not in ("note", "notes"):
                assert_holds(got[key], value, f"{path}.{key}")
    elif isinstance(want, list):
        assert len(got) == len(want), path
        for index, value in enumerate(want):
            assert_holds(got[index], value, f"{path}[{index}]")
    elif isinstance(want, float):
        assert got == pytest.approx(want, rel=1e-9), path
    else:
        assert got == want, path


@for_each("archive", "v*/runs/*.tar.xz")
def test_a_model_plays_the_same_games(archive, cli, tmp_path):
    run = unpack_run(archive, tmp_path)
    want = read_games(run / "games.jsonl")
    games = [f"--level={want[0]['level']}", f"--seed={want[0]['seed']}", f"--games={len(want)}"]
    cli("eval", "--agent", run / "finished.safetensors", *games, *PORTABLE, "--record=now.jsonl")
    got = read_games(tmp_path / "now.jsonl")
    assert [game["moves"] for game in got] == [game["moves"] for game in want]


@for_each("archive", "v*/runs/*.tar.xz")
def test_an_interrupted_run_resumes_to_its_end(archive, cli, tmp_path):
    run = unpack_run(archive, tmp_path)
    before = read_metrics(run / "metrics.csv")
    finished = read_metrics(run / "finished.csv")
    assert 0 < len(before) < len(finished)
    cli("train", "--resume", "--out", run, "--games=0", *PORTABLE)

    after = read_metrics(run / "metrics.csv")
    assert_holds(after[: len(before)], before)
    assert [row["global_step"] for row in after] == [row["global_step"] for row in finished]

    # Only the weights show that the optimizer, the games and the replay buffer were all restored.
    got = load_file(run / "model.safetensors")
    want = load_file(run / "finished.safetensors")
    assert got.keys() == want.keys()
    for name, weights in want.items():
        # The resume writes float32 whatever the release's model has.
        rounding = np.finfo(np.float16).eps if weights.dtype == np.float16 else 0
        np.testing.assert_allclose(got[name], weights, rtol=rounding, atol=1e-5, err_msg=name)


@for_each("merged", "v*/shards/*.merged.json")
def test_shards_merge_to_the_same_result(merged):
    want = json.loads(merged.read_text())
    shards = merged.with_name(merged.name.removesuffix(".merged.json"))
    done = subprocess.run([PROGRAM, "merge", shards, "--json"], stdout=subprocess.PIPE)
    assert done.returncode == (1 if want.get("broken") else 0)
    assert_holds(json.loads(done.stdout), want)


@for_each_command("flags.json")
def test_a_command_takes_its_flags(release, command, want):
    def parses(*flags):
        # Flags are parsed in order, and --help then ends the command before it does any work.
        done = subprocess.run([PROGRAM, command, *flags, "--help"], stdout=subprocess.DEVNULL)
        return done.returncode == 0

    assert parses()
    assert not parses("--no-such-flag")
    assert [flag for flag in want if not parses(flag)] == []


@for_each_command("json-keys.json.gz")
def test_a_command_prints_its_json_keys(release, command, want, tmp_path):
    folder = shutil.copytree(release, tmp_path / "release")
    unpack_run(folder / "runs/dqn-shared.tar.xz", folder)
    assert sorted(set(want) - printed_keys(PROGRAM, command, folder)) == []


@for_each("source", "v*/client.py")
def test_a_python_program_prints_the_same(source):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    command = [sys.executable, source]
    got = subprocess.check_output(command, cwd=source.parent, env=environment, text=True)
    assert got.splitlines() == source.with_name("client.py.out").read_text().splitlines()


# The release's own header shows that the ABI holds, and today's that the source still compiles.
@pytest.mark.parametrize("header", ["released", "current"])
@for_each("source", "v*/client.c")
def test_a_c_program_prints_the_same(source, header, tmp_path):
    headers = {"released": source.parent, "current": ROOT / "cmd/libmatch3"}
    shutil.copy(headers[header] / "match3.h", tmp_path)
    shutil.copy(source, tmp_path)
    library = ROOT / "python/match3"
    link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lmatch3"]
    compiler = ["cc", "-std=c11", "-Wall", "-Werror"]
    subprocess.run([*compiler, "client.c", "-o", "client", *link], cwd=tmp_path, check=True)
    got = subprocess.check_output(tmp_path / "client", cwd=source.parent, text=True)
    assert got.splitlines() == source.with_name("client.c.out").read_text().splitlines()
