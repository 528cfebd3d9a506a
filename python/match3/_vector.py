"""Many games, stepped by one native call."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from gymnasium import spaces, vector
from gymnasium.vector.utils import batch_space

from match3 import _arguments, _library
from match3._batch import METADATA, Batch, Settings, check_seed

# A NumPy array, or with a CUDA device a CudaArray.
Array = Any


class VectorEnv(vector.VectorEnv[Array, Array, Array]):
    """Many games of a level. A board whose game ends starts its next in the same step.

    `level`, `obs_type`, `max_illegal` and `render_mode` are as for Env.

    Args:
        num_envs: The number of boards.
        device: "cpu", or "cuda" or "cuda:N" for results that stay on the card as CudaArrays.
        threads: CPU threads; 0 is one for each core. They never change a result.
        copy: If False, each call fills the arrays that it returned the last time.
    """

    metadata = METADATA | {"autoreset_mode": vector.AutoresetMode.SAME_STEP}
    # Until there is something to close, since the base class closes an env that is collected.
    closed = True
    single_observation_space: spaces.Box

    def __init__(
        self,
        num_envs: int = 1,
        level: _arguments.Level = "classic",
        *,
        obs_type: str = "planes",
        max_illegal: int = 1000,
        render_mode: str | None = None,
        device: object = "cpu",
        threads: int = 0,
        copy: bool = True,
    ) -> None:
        self._batch = Batch(
            Settings(
                level, obs_type, max_illegal, render_mode, num_envs, str(device), threads, copy
            )
        )
        self.closed, self.num_envs, self.render_mode = False, int(num_envs), render_mode
        self.single_observation_space = self._batch.observation_space()
        self.single_action_space = self._batch.action_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    # Made on first use, since its bounds take as much memory as four observations.
    @functools.cached_property
    def observation_space(self) -> spaces.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal a seed's games, of which board i plays i, i + num_envs, and so on.

        With no seed it goes on to games that it has not played. `options["game"]` picks the first.
        """
        seed = check_seed(seed)
        results = self._batch.reset(seed, options, self.np_random)
        super().reset(seed=seed)
        return results["observations"], self._for_all({"action_mask": results["masks"]})

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        results, final = self._batch.step(actions)
        move = {
            "illegal": results["illegal"],
            "certain": results["certain"],
            "score": results["scores"],
            "moves": results["moves"],
            "status": results["status"],
        }
        info = self._for_all({"action_mask": results["masks"], **move})
        if final is not None:
            last = _flagged({"action_mask": final["masks"], **move}, final["ended"])
            info |= _flagged(
                {"final_obs": final["observations"], "final_info": last}, final["ended"]
            )
        terminated, truncated = results["terminated"], results["truncated"]
        return results["observations"], results["rewards"], terminated, truncated, info

    def _for_all(self, values: dict[str, Any]) -> dict[str, Any]:
        return _flagged(values, np.ones(self.num_envs, np.bool_))

    def action_masks(self) -> Array:
        """Return whether each action is legal on each board."""
        return self._batch.masks(_library.CURRENT)

    def suggest(self, agent: str = "random") -> Array:
        """Return the choices of a built-in agent, such as "random", "lookahead" or "search"."""
        return self._batch.suggest(agent)

    def render(self) -> tuple[Any, ...] | None:
        if (mode := self.render_mode) is None:
            return None
        with self._batch.turn():
            boards = range(self.num_envs)
            return tuple(self._batch.render(mode, _library.CURRENT, board) for board in boards)

    def close_extras(self, **_: object) -> None:
        self._batch.close()


def _flagged(values: dict[str, Any], boards: Array) -> dict[str, Any]:
    """Add Gymnasium's `_key` for each key: the boards that have it."""
    return values | {f"_{key}": boards for key in values}
