"""Runs a command of match3, and lists the keys of the JSON that it prints."""

import json
import os
import pty
import select
import subprocess
import termios
from collections.abc import Iterator
from pathlib import Path

JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
}

# From the top left corner, each of four rows tries its swaps to the right.
TRY_SWAPS = b"w" * 9 + (b"a" * 9 + b"Dd" * 8 + b"s") * 4


def printed_keys(program: Path, command: str, folder: Path) -> set[str]:
    """Return entries such as ".results[].games" and ".results[].games: number"."""
    arguments = [str(program), *command.split()]
    if arguments[1] == "play":
        output = play_and_quit(arguments, folder)
    else:
        # Some commands show keys only for a failure, so the exit status is not checked.
        output = subprocess.run(arguments, cwd=folder, stdout=subprocess.PIPE).stdout
    keys = {key for line in output.splitlines() for key in keys_in(json.loads(line), "")}
    if not keys:
        raise RuntimeError(f"match3 {command} printed no JSON")
    return keys


def keys_in(value: object, path: str) -> Iterator[str]:
    # A null says nothing of the key's type, so it gives only the key's name.
    if path:
        yield path
    if path and value is not None:
        yield f"{path}: {JSON_TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, child in value.items():
            yield from keys_in(child, f"{path}.{key}")
    if isinstance(value, list):
        for child in value:
            yield from keys_in(child, f"{path}[]")


def play_and_quit(arguments: list[str], folder: Path) -> bytes:
    """Run `match3 play` in a terminal, and try enough swaps that one of them is legal."""
    keyboard, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 100))
    with subprocess.Popen(
        ["setsid", "--ctty", *arguments],
        cwd=folder,
        stdin=terminal,
        stdout=subprocess.PIPE,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        try:
            # Keys that come before the screen is drawn may be dropped.
            typed = False
            while process.poll() is None:
                if not select.select([keyboard], [], [], 0.05)[0]:
                    continue
                os.read(keyboard, 1 << 16)
                if not typed:
                    os.write(keyboard, TRY_SWAPS + b"q")
                    typed = True
            return process.communicate()[0]
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
