"""What the tests share."""

import os
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
BINARY = os.environ.get("CLEARWAY_BINARY", ROOT / "target/debug/clearway")

WEST, EAST = (2.0, 1.0), (8.5, 1.0)
# The shortest way between them for a point, by the two corners of the door's near side.
BY_THE_DOOR = 2 * 18**0.5 + 0.5
SHUT_DOOR = {"obstacles": [{"id": "door", "box": [1, 3], "at": [5.25, 5]}]}
FLOOR = np.array([[0, 0, 0], [10, 0, 0], [10, 0, 6], [0, 0, 6]])
QUAD = np.array([[0, 1, 2], [0, 2, 3]])


def two_rooms() -> NDArray[np.bool_]:
    """With cells of 0.5 it is 10 by 6, and a wall from x = 5 to 5.5 leaves a door above y = 4."""
    free = np.ones((12, 20), dtype=bool)
    free[:8, 10] = False
    return free


def command(*words: str | Path) -> str:
    return subprocess.run([BINARY, *words], check=True, stdout=subprocess.PIPE, text=True).stdout
