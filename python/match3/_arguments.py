"""Checks of what a caller passes, as far as C's types cannot carry a mistake to the library."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from match3 import _library

Level = str | os.PathLike[str] | Mapping[str, Any]

INT64_RANGE = range(-(2**63), 2**63)
UINT64_RANGE = range(2**64)


def whole(name: str, value: object, allowed: range = INT64_RANGE) -> int:
    try:
        if isinstance(value, bool):
            raise TypeError
        number = operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r:.60}") from None
    if number not in allowed:
        raise ValueError(f"{name} is {number}; it must be from {allowed[0]} to {allowed[-1]}")
    return number


def one_of(name: str, value: object, *choices: object) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; use {' or '.join(map(repr, choices))}")


def text(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r:.60}")
    if "\0" in value:
        raise ValueError(f"{name} holds a null character")
    return os.fsencode(value)


def level_fields(level: Level) -> dict[str, bytes]:
    if isinstance(level, Mapping):
        return {"level_text": json.dumps(dict(level)).encode()}
    if isinstance(level, os.PathLike):
        # A path is a file even if a built-in level has its name.
        return {"level": text("level", os.path.join(os.curdir, level))}
    if not isinstance(level, str):
        raise TypeError(f"level must be a name, a path or a dict, not {level!r:.60}")
    return {"level": text("level", level)}


def actions(given: object, boards: int, on_card: bool) -> tuple[object, int, int]:
    """Return an array of actions, its address, and its flags for match3_step."""
    if (interface := getattr(given, "__cuda_array_interface__", None)) is not None:
        if not on_card:
            raise TypeError("the actions are on a GPU, and the env is on the CPU")
        return given, *_card_actions(interface, boards)
    array = np.asarray(given)
    if array.dtype.kind not in "iu":
        raise TypeError(f"actions must be integers, not {array.dtype}")
    _check_shape(array.shape, boards)
    if array.dtype == np.uint64 and array.max() > INT64_RANGE[-1]:
        raise ValueError(f"action {array.max()} on board {array.argmax()} is out of range")
    narrow = array.dtype == np.int32
    array = np.ascontiguousarray(array, np.int32 if narrow else np.int64)
    return array, array.ctypes.data, 0 if narrow else _library.INT64


def _card_actions(interface: Mapping[str, Any], boards: int) -> tuple[int, int]:
    if interface.get("mask") is not None:
        raise ValueError("actions on a GPU cannot have a mask; give an action for every board")
    dtype = np.dtype(interface["typestr"])
    if dtype not in (np.int32, np.int64):
        raise TypeError(f"actions on a GPU must be int32 or int64, not {dtype}")
    _check_shape(tuple(interface["shape"]), boards)
    strides = tuple(interface.get("strides") or (dtype.itemsize,))
    if boards > 1 and strides != (dtype.itemsize,):
        raise ValueError("actions on a GPU must be contiguous")
    return interface["data"][0], _library.ON_CARD | (_library.INT64 if dtype == np.int64 else 0)


def _check_shape(shape: tuple[int, ...], boards: int) -> None:
    if shape != (boards,):
        raise ValueError(f"actions must have the shape ({boards},), not {shape}")
