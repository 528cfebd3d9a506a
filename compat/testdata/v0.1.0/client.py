"""A program written against match3 0.1.0. It uses every public name, and prints what it sees."""

import copy
import pickle
import zlib
from pathlib import Path

import gymnasium
import match3
import numpy as np

LEVELS = "classic cocoa eddy funnel fuse gauntlet glacier level99 meadow orchard pond vault"
STEP_KEYS = ["action_mask", "illegal", "certain", "score", "moves", "status"]
TINY = {"moves": 4, "colors": 3, "specials": False, "scoring": "pieces", "board": [". . . ."] * 4}


def describe(value):
    if isinstance(value, np.ndarray):
        values = value.tolist() if value.ndim == 1 and value.size <= 4 else ""
        return f"{value.dtype}{value.shape}{values or format(zlib.crc32(value.tobytes()), '08x')}"
    if isinstance(value, gymnasium.spaces.Box):
        return f"{value.dtype}{value.shape} from {value.low.min()} to {value.high.max()}"
    return f"{type(value).__name__}({value})"


def show(title, *values):
    print(f"{title}:", *map(describe, values))


def finish_game(env, agent):
    """Play to the end, and show the last step with a checksum of every observation."""
    checksum, over = 0, False
    while not over:
        observation, reward, terminated, truncated, info = env.step(env.suggest(agent))
        checksum = zlib.crc32(observation.tobytes(), checksum)
        over = terminated or truncated
    info["status"] = info["status"].name
    show(agent, checksum, reward, terminated, truncated, *(info[key] for key in STEP_KEYS))


def play_every_level():
    for level in LEVELS.split():
        for obs_type, agent in [("planes", "lookahead"), ("compact", "greedy")]:
            env = gymnasium.make("Match3-v0", level=level, obs_type=obs_type).unwrapped
            observation, _ = env.reset(seed=7)
            show(f"{level} {obs_type}", env.observation_space, int(env.action_space.n), observation)
            finish_game(env, agent)
            env.close()


def use_the_defaults():
    env = gymnasium.make("Match3-v0")
    observation, info = env.reset(seed=0)
    show("defaults", observation, info["action_mask"], info["seed"], info["game"], env.render_mode)
    show("suggestion", env.unwrapped.suggest(), env.unwrapped.action_masks())
    illegal, steps, truncated = int(np.argmin(info["action_mask"])), 0, False
    while not truncated:
        _, reward, _, truncated, info = env.step(illegal)
        steps += 1
    show("illegal actions", steps, reward, info["illegal"], info["moves"])
    show("next game", env.reset()[1]["game"], env.reset(options={"game": 2**63})[0])

    envs = match3.VectorEnv()
    show("vector defaults", envs.num_envs, envs.reset(seed=0)[0], envs.suggest(), envs.render())


def give_levels_and_render():
    for level in [TINY, Path("levels/vault.toml"), "levels/fuse.toml"]:
        env = match3.Env(level, obs_type="planes", max_illegal=5, render_mode="ansi")
        env.reset(seed=1)
        show("text", zlib.crc32(env.render().encode()))
    env = match3.Env("pond", render_mode="rgb_array")
    env.reset(seed=1)
    image = env.render()
    show("image", image.dtype.name, image.ndim, image.shape[2])
    print({"ansi", "rgb_array"} <= set(env.metadata["render_modes"]), env.metadata["render_fps"])


def play_vectors():
    made = gymnasium.make_vec("Match3-v0", num_envs=3, level="level99")
    direct = match3.VectorEnv(
        3,
        TINY,
        obs_type="compact",
        max_illegal=2,
        render_mode="ansi",
        device="cpu",
        threads=2,
        copy=False,
    )
    for envs in [made, direct]:
        show("spaces", envs.single_observation_space, envs.observation_space)
        show("actions", int(envs.single_action_space.n), envs.action_space.nvec)
        show("autoreset", envs.metadata["autoreset_mode"].name)
        observations, info = envs.reset(seed=3, options={"game": 10})
        show("reset", observations, info["action_mask"], info["_action_mask"], envs.action_masks())
        while "final_obs" not in info:
            *results, info = envs.step(envs.suggest("greedy").astype(np.int64))
        show("step", *results)
        for key in STEP_KEYS:
            final = info["final_info"]
            show(key, info[key], info[f"_{key}"], final[key], final[f"_{key}"])
        show("final", info["final_obs"], info["_final_obs"], info["_final_info"])
        show("new games", envs.reset()[0], len(envs.render() or ()))
        envs.close()
        show("closed", envs.closed)


def play_copies():
    env = match3.Env("gauntlet")
    env.reset(seed=9)
    env.step(env.suggest("greedy"))
    for twin in [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]:
        finish_game(twin, "greedy")


def make_mistakes():
    started, closed = match3.Env(), match3.Env()
    started.reset(seed=0)
    closed.close()
    for error, mistake in [
        (ValueError, lambda: match3.Env("no such level")),
        (ValueError, lambda: match3.Env(obs_type="no such type")),
        (ValueError, lambda: started.step(10_000)),
        (TypeError, lambda: started.step("up")),
        (gymnasium.error.ResetNeeded, lambda: match3.Env().step(0)),
        (gymnasium.error.ClosedEnvironmentError, closed.reset),
        (RuntimeError, lambda: match3.VectorEnv(device="cuda:99")),
    ]:
        try:
            mistake()
        except error:
            print("raised", error.__name__)


def main():
    names = ["PLAYING", "WON", "BOMB", "OUT_OF_MOVES", "STUCK"]
    show("statuses", *(int(match3.Status[name]) for name in names))
    show("version", len(match3.__version__.split(".")))
    members = ["shape", "dtype", "numpy", "__cuda_array_interface__"]
    show("CudaArray", *(hasattr(match3.CudaArray, name) for name in members))
    use_the_defaults()
    play_every_level()
    give_levels_and_render()
    play_vectors()
    play_copies()
    make_mistakes()


if __name__ == "__main__":
    main()
