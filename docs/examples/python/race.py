"""Times the frames of swarm.py from Python and from C, on the same data and with the same library. It needs cc.

    CAROM_LIBRARY=build/shared/kernels/libcarom.so python3 docs/examples/python/race.py [COUNT...]

The two sides take turns to play the same frames in a new world. Each frame counts with its least time in any round.
"""
import ctypes
import os
import subprocess
import sys
import tempfile
from ctypes import c_size_t, c_uint32, c_void_p
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import carom
from swarm import Swarm

WARM_UP_FRAMES = 2  # these add the objects and grow the world's memory, and do not count
FRAMES = WARM_UP_FRAMES + 3
SECONDS_PER_COUNT = 3
LEAST_ROUNDS = 6


class Round(NamedTuple):
    seconds: NDArray[np.float64]  # a row for each frame: the put and step, and the rays
    answers: tuple[int, bytes]  # the number of events, and the last frame's hits


def build_c_side(folder: str) -> ctypes.CDLL:
    here, output = Path(__file__).resolve().parent, f"{folder}/race.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", f"-I{here.parents[2]}/include", f"{here}/race.c",
                    os.environ.get("CAROM_LIBRARY", "-lcarom"), "-o", output], check=True)
    side = ctypes.CDLL(output)
    side.race_create.restype = c_void_p
    side.race_destroy.restype, side.race_destroy.argtypes = None, [c_void_p]
    side.race_frame.restype, side.race_frame.argtypes = c_size_t, [c_void_p, c_uint32, *5 * [c_void_p]]
    return side


def play_in_python(count: int) -> Round:
    swarm, hits, seconds, event_count = Swarm(count), np.zeros(count, carom.HIT), np.zeros((FRAMES, 2)), 0
    world = carom.World()
    for frame in range(FRAMES):
        swarm.move()
        start = perf_counter()
        world.put_spheres(swarm.ids, swarm.spheres)
        events = world.step()
        stepped = perf_counter()
        world.raycast(swarm.rays, hits, ignore=swarm.ids)
        seconds[frame] = stepped - start, perf_counter() - stepped
        event_count += sum(map(len, events))
    return Round(seconds, (event_count, hits.tobytes()))


def play_in_c(side: ctypes.CDLL, count: int) -> Round:
    swarm, hits, seconds, event_count = Swarm(count), np.zeros(count, carom.HIT), np.zeros((FRAMES, 2)), 0
    world = side.race_create()
    for frame in range(FRAMES):
        swarm.move()
        arrays = swarm.ids, swarm.spheres, swarm.rays, hits, seconds[frame]
        event_count += side.race_frame(world, count, *(array.ctypes.data for array in arrays))
    side.race_destroy(world)
    return Round(seconds, (event_count, hits.tobytes()))


def microseconds_per_frame(rounds: list[NDArray[np.float64]]) -> list[float]:
    return list(1e6 * np.min(rounds, axis=0)[WARM_UP_FRAMES:].mean(axis=0))


def race(side: ctypes.CDLL, count: int) -> None:
    c_rounds: list[NDArray[np.float64]] = []
    python_rounds: list[NDArray[np.float64]] = []
    deadline = perf_counter() + SECONDS_PER_COUNT
    while len(c_rounds) < LEAST_ROUNDS or perf_counter() < deadline:
        in_c, in_python = play_in_c(side, count), play_in_python(count)
        if in_c.answers != in_python.answers:
            sys.exit(f"With {count} items, C and Python got different answers.")
        c_rounds.append(in_c.seconds)
        python_rounds.append(in_python.seconds)
    for calls, c, python in zip(("put and step", "rays"), microseconds_per_frame(c_rounds),
                                microseconds_per_frame(python_rounds)):
        print(f"{count:7}  {calls:12} {c:10.1f} {python:11.1f} {python / c:11.2f}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        side = build_c_side(folder)
    print("  items  calls            C (us) Python (us)  Python / C")
    for count in [int(word) for word in sys.argv[1:]] or [100, 1_000, 10_000, 100_000]:
        race(side, count)


if __name__ == "__main__":
    main()
