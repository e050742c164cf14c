"""Times the same single queries in Rust and through the installed package, in alternate rounds.

Usage: python benches/overhead.py RUST_HALF
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import clearway

LEVEL = Path(__file__).parents[3] / "examples/courtyard.obj"
RADIUS, QUERIES, ROUNDS = 0.4, 25, 100
# Each round repeats one way this often, so that the quickest pass has warm caches and no interruption.
PASSES = 10


def in_python(world: clearway.World, pairs: Sequence[Sequence[ArrayLike]], reads_points: bool) -> float:
    started = time.perf_counter()
    for start, goal in pairs:
        path = world.path(start, goal, radius=RADIUS)
        if reads_points:
            _ = path.points
    return time.perf_counter() - started


def compare(file: Path) -> None:
    world, pipe = clearway.load(file), subprocess.PIPE
    points = [world.random_point((2.5, 0, 4), seed=seed, radius=RADIUS) for seed in range(2 * QUERIES)]
    arrays = list(zip(points[::2], points[1::2], strict=True))
    tuples = [(tuple(start.tolist()), tuple(goal.tolist())) for start, goal in arrays]
    line = " ".join(map(str, [RADIUS, *np.ravel(points).tolist()]))
    with subprocess.Popen([sys.argv[1], file], stdin=pipe, stdout=pipe, text=True) as rust:

        def in_rust() -> float:
            assert rust.stdout
            print(line, file=rust.stdin, flush=True)
            return float(rust.stdout.readline())

        ways: dict[str, Callable[[], float]] = {
            "Rust": in_rust,
            "Python, from tuples": lambda: in_python(world, tuples, False),
            "Python, from arrays": lambda: in_python(world, arrays, False),
            "Python, reading path.points": lambda: in_python(world, tuples, True),
        }
        rounds = [[min(way() for _ in range(PASSES)) for way in ways.values()] for _ in range(ROUNDS)]
    best = np.min(rounds, axis=0) / QUERIES * 1e6
    for name, micros in zip(ways, best, strict=True):
        print(f"{name:28} {micros:6.2f} us  {micros - best[0]:+.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        clearway.bake(LEVEL, cell=0.1).save(Path(folder, "level.nav"))
        compare(Path(folder, "level.nav"))
