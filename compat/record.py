"""Writes the files that later releases must keep opening, by running a released match3.

    python compat/record.py PROGRAM SOURCE

SOURCE is the release's source tree, after `make library`. The files go into testdata/vVERSION,
which must already hold client.c and client.py.
"""

import argparse
import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from json_keys import printed_keys

COMPAT = Path(__file__).resolve().parent

# Portable code rounds alike on every processor of one architecture.
PORTABLE = "--device cpu --threads 1 --simd portable"
NEURAL = "--steps 480 --boards 4 --report-every 40 --precision float32"
DQN = f"--algo dqn {NEURAL} --batch 4 --buffer 32 --warmup 8 --target-every 7"
PPO = f"--algo ppo {NEURAL} --batch 8 --buffer 16 --horizon 4"
A3C = f"--algo a3c {NEURAL} --workers 1 --horizon 2"
TOWER = "--filters 1 --filter-sizes 3 --hidden 2"

# Between them these have every learner, network, reward and optimizer, and both sizes of float.
RUNS = {
    "dqn-shared": ("classic", f"{DQN} --double --dueling {TOWER}"),
    "dqn-unshared": ("classic", f"{DQN} --net unshared {TOWER} --optimizer sgd --half"),
    "ppo-local": (
        "level99",
        f"{PPO} --net local --preview --reward goals --filters 4,2 --filter-sizes 1,3",
    ),
    "ppo-mlp": ("pond", f"{PPO} --net mlp --hidden 3 --hide-swaps"),
    "a3c-deep": ("pond", f"{A3C} --net deep --reward score --filters 2,1 --filter-sizes 3,3"),
    "afterstate": ("pond", "--algo afterstate --steps 60 --boards 1 --report-every 5"),
}

SHARDS = {
    "eval": "eval --level level99 --agent greedy --agent mcts --budget 16 --games 9 --seed 5",
    "playtest": "playtest pond vault fuse broken.toml --games 6 --extra-moves 3 --seed 5",
}

# These run in a copy of the release's folder, which has the run "run" unpacked in it.
JSON_COMMANDS = [
    "train --resume --out run --device cpu --games 2",
    "eval --level pond --agent greedy --games 4 --device cpu",
    "playtest pond vault fuse broken.toml --games 4 --skill careless,casual --device cpu"
    " --calibrate players.csv",
    "merge shards/eval",
    "merge shards/playtest --calibrate players.csv",
    "reproduce a --only random --games 4 --device cpu",
    "reproduce b --only ppo-paper --steps 256 --games 4 --device cpu",
    "bench --only cpuenv --level pond --time 1ms --boards 1 --device cpu --threads 1",
    "verify --steps 1 --device cpu --simd portable",
    "levels list",
    "levels show gauntlet vault orchard",
    "levels check pond broken.toml",
    "play --speed 0",
    "replay one-bad-game.jsonl",
    "export run/finished.safetensors --onnx model.onnx",
]

INPUTS = {
    "broken.toml": "moves = 0\n",
    "players.csv": "level,win rate\npond,93%\nvault,64%\nfuse,22%\n",
    "one-bad-game.jsonl": '{"level": "classic", "seed": 0, "moves": [46]}\n{"level": "classic"}\n',
}

# A value for each placeholder in --help. A flag with another placeholder takes a word.
FLAG_VALUES = {
    "count": "1",
    "number": "1",
    "list": "1,2",
    "float": "0.5",
    "factor": "0.5",
    "percentage": "10",
    "rate": "60%",
    "duration": "1s",
    "i/n": "1/2",
}
WORDS = {"device": "cpu", "simd": "portable"}
HIDDEN_FLAGS = {"playtest": ["--level=pond"]}


class Recorder:
    def __init__(self, program: Path, source: Path, scratch: Path) -> None:
        self.program = program
        self.source = source
        self.scratch = scratch
        version = self.match3("--version").split()[1]
        self.out = COMPAT / "testdata" / f"v{version}"

    def match3(self, command: str, status: int = 0) -> str:
        arguments = [str(self.program), *command.split()]
        done = subprocess.run(arguments, cwd=self.scratch, capture_output=True, text=True)
        if done.returncode != status:
            sys.exit(f"match3 {command} exited with {done.returncode}: {done.stderr}")
        return done.stdout

    def write(self, name: str, text: str) -> None:
        path = self.out / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = text.encode()
        path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)

    def inputs(self) -> None:
        for name, text in INPUTS.items():
            self.write(name, text)
            shutil.copy(self.out / name, self.scratch)

    def levels_and_replays(self) -> None:
        for file in sorted(self.source.glob("levels/*.toml")):
            level = file.stem
            self.write(f"levels/{file.name}", file.read_text())
            games = f"--agent random --agent lookahead --games 1 --seed 5 --record {level}.jsonl"
            self.match3(f"eval --level {level} {games} {PORTABLE}")
            self.write(f"replays/{level}.jsonl", (self.scratch / f"{level}.jsonl").read_text())
            self.write(f"replays/{level}.steps.gz", self.match3(f"replay --json {level}.jsonl"))

    def runs(self) -> None:
        """Keep each run as Ctrl-C left it, with its final model and that model's games."""
        (self.out / "runs").mkdir(exist_ok=True)
        for name, (level, flags) in RUNS.items():
            train = f"train --level {level} {flags} --seed 5 --games 0 {PORTABLE}"
            self.interrupt(train, name)
            self.match3(f"{train} --out {name}-finished")
            run = self.scratch / name
            shutil.copy(f"{run}-finished/model.safetensors", run / "finished.safetensors")
            shutil.copy(f"{run}-finished/metrics.csv", run / "finished.csv")
            games = f"--games 3 --seed 5 --record {name}/games.jsonl"
            self.match3(f"eval --level {level} --agent {name}-finished {games} {PORTABLE}")
            with tarfile.open(self.out / f"runs/{name}.tar.xz", "w:xz") as archive:
                archive.add(run, "run")

    def interrupt(self, train: str, name: str) -> None:
        # A checkpoint at every step slows the run enough to stop it partway.
        arguments = [str(self.program), *train.split(), "--checkpoint-every=1ns", "--out", name]
        metrics = self.scratch / name / "metrics.csv"
        with subprocess.Popen(arguments, cwd=self.scratch) as process:
            while process.poll() is None:
                if metrics.exists() and len(metrics.read_text().splitlines()) > 4:
                    process.send_signal(signal.SIGINT)
                    break
                time.sleep(0.001)
        if process.returncode != 1 or not metrics.exists():
            sys.exit(f"the run {name} was not interrupted partway")

    def shards(self) -> None:
        for name, command in SHARDS.items():
            for part in (1, 2):
                self.match3(f"{command} --device cpu --shard {part}/2 --out shards/{name}")
            # The playtest has a broken level, which merge reports.
            merged = self.match3(f"merge shards/{name} --json", status=int(name == "playtest"))
            self.write(f"shards/{name}.merged.json", merged)
        shutil.copytree(self.scratch / "shards", self.out / "shards", dirs_exist_ok=True)

    def flags(self) -> None:
        flags = {}
        for command in re.findall(r"^  (\w+)  ", self.match3("--help"), re.MULTILINE):
            usage = self.match3(f"{command} --help")
            found = re.findall(r"^ +--([\w-]+) ?(\S+)", usage, re.MULTILINE)
            examples = [example(name, placeholder) for name, placeholder in found]
            flags[command] = examples + HIDDEN_FLAGS.get(command, [])
        self.write("flags.json", json.dumps(flags, indent=1) + "\n")

    def json_keys(self) -> None:
        keys = {}
        for number, command in enumerate(JSON_COMMANDS):
            folder = shutil.copytree(self.out, self.scratch / f"keys-{number}")
            shutil.unpack_archive(folder / "runs/dqn-shared.tar.xz", folder)
            command += " --json"
            keys[command] = sorted(printed_keys(self.program, command, folder))
        self.write("json-keys.json.gz", json.dumps(keys, indent=1) + "\n")

    def clients(self) -> None:
        shutil.copy(self.source / "cmd/libmatch3/match3.h", self.out)
        library = self.source / "python/match3"
        client = self.scratch / "client"
        link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lmatch3"]
        subprocess.run(["cc", "client.c", "-o", client, *link], cwd=self.out, check=True)
        subprocess.run([client, "save"], cwd=self.out, check=True)
        self.write("client.c.out", subprocess.check_output(client, cwd=self.out, text=True))

        environment = os.environ | {"PYTHONPATH": str(self.source / "python")}
        command = [sys.executable, "-B", "client.py"]
        output = subprocess.check_output(command, cwd=self.out, env=environment, text=True)
        self.write("client.py.out", output)

    def go_api(self) -> None:
        tool = self.scratch / "apistubs"
        subprocess.run(["go", "build", "-o", tool, "./apistubs"], cwd=COMPAT, check=True)
        subprocess.run([tool, self.out / "api"], cwd=self.source, check=True)


def example(name: str, placeholder: str) -> str:
    if placeholder == "[=true|false]":
        return f"--{name}"
    return f"--{name}={FLAG_VALUES.get(placeholder, WORDS.get(name, 'word'))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("source", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        recorder = Recorder(arguments.program.resolve(), arguments.source.resolve(), Path(scratch))
        if not all((recorder.out / name).exists() for name in ("client.c", "client.py")):
            sys.exit(f"put client.c and client.py into {recorder.out} first")
        if (recorder.out / "flags.json").exists():
            sys.exit(f"{recorder.out} is already recorded, and a release's files never change")
        recorder.inputs()
        recorder.levels_and_replays()
        recorder.clients()
        recorder.runs()
        recorder.shards()
        recorder.json_keys()
        recorder.go_api()
        recorder.flags()


if __name__ == "__main__":
    main()
