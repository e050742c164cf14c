"""Each cause has its class, and a message in Python's spelling."""

import errno
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import EAST, EXAMPLES, FLOOR, QUAD, WEST

import clearway


@pytest.mark.parametrize(
    ("start", "goal", "options", "cause", "code"),
    [
        ((-9, 0), EAST, {}, clearway.StartOffMap, "start_off_map"),
        (WEST, (10.2, 1), {"snap": 0.1}, clearway.GoalOffMap, "goal_off_map"),
        (WEST, EAST, {"radius": 1.1}, clearway.Unreachable, "unreachable"),
        (WEST, EAST, {"radius": 1.1, "partial": True}, clearway.Partial, "partial"),
    ],
)
def test_no_path(
    rooms: clearway.World,
    start: list[float],
    goal: list[float],
    options: dict[str, Any],
    cause: type,
    code: str,
) -> None:
    with pytest.raises(clearway.NoPath) as raised:
        rooms.path(start, goal, **options)
    assert (raised.type, raised.value.code) == (cause, code)
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), clearway.NoPath)
    if isinstance(raised.value, clearway.Partial):
        assert raised.value.path.points[-1, 0] == pytest.approx(3.9, abs=0.01)


def test_files_keep_their_names() -> None:
    with pytest.raises(FileNotFoundError) as missing:
        clearway.load("a --cell b.nav")
    assert (missing.type, missing.value.errno) == (clearway.FileMissing, errno.ENOENT)
    assert missing.value.filename == "a --cell b.nav"
    with pytest.raises(clearway.IoError):
        clearway.load(".")
    Path("a --cell b.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.raises(clearway.BadFile, match=r"^a --cell b.obj: .* look at up, slope and cell$"):
        clearway.bake("a --cell b.obj")
    assert clearway.bake_mesh(FLOOR, QUAD, backend="cpu").notes[0].endswith("; cell sets it.")


@pytest.mark.skipif(sys.platform != "linux", reason="only Vulkan's drivers can be hidden")
def test_no_adapter() -> None:
    script = "import clearway; clearway.bake_grid([[True]], backend='gpu')"
    hidden = {**os.environ, "VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json"}
    run = subprocess.run([sys.executable, "-c", script], env=hidden, capture_output=True, text=True)
    assert "clearway.errors.GpuError" in run.stderr


MISTAKES: dict[str, Callable[[Any], object]] = {
    "must be finite": lambda world: world.path((np.nan, 1), EAST),
    "this world is flat": lambda world: world.path((1, 1, 1), EAST),
    "2 or 3 numbers, not 4": lambda world: world.path((1, 1, 1, 1), EAST),
    r"shape \(1, 2\)": lambda world: world.path(np.ones((1, 2)), EAST),
    "must hold numbers": lambda world: world.path("ab", EAST),
    "radius must be": lambda world: world.path(WEST, EAST, radius=-1),
    'route: "fast" is none of': lambda world: world.path(WEST, EAST, route="fast"),
    "as many rows": lambda world: world.paths([WEST] * 2, [EAST] * 3),
    "row 1 of goals": lambda world: world.paths(WEST, [EAST, (np.inf, 0)]),
    "row 1: .*radius": lambda world: world.paths(WEST, EAST, radius=[0, np.nan]),
    "weight": lambda world: world.filtered(weights={"mud": np.nan}),
    '"--gone"': lambda world: world.edit({"remove": ["--gone"]}),
    "^at must be finite": lambda world: world.edit({"obstacles": [{"id": 1, "at": [np.nan, 0]}]}),
    "expected an object": lambda world: world.edit(None),
    "^pixels must be": lambda world: world.draw(pixels=1),
    "points have 2 numbers": lambda world: world.draw(tracks=np.ones((2, 2, 3))),
    "^priority": lambda world: clearway.Crowd(world).add(WEST, priority=256),
    "planning": lambda world: clearway.Crowd(world, planning_seconds=0),
    "needs areas or a navmesh": lambda world: world.set_open("door", True),
    "slide needs a baked map": lambda _: clearway.platformer(EXAMPLES / "cave.json").slide(WEST, EAST),
    "^origin needs two": lambda _: clearway.bake_grid([[True]], origin=(1, 2, 0.5)),
    "cut short|not a": lambda world: clearway.from_bytes(world.to_bytes()[:40]),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_invalid_input(rooms: clearway.World, cause: str) -> None:
    with pytest.raises(clearway.InvalidInput, match=cause):
        MISTAKES[cause](rooms)


@pytest.mark.parametrize("options", [{"radus": 1}, {"radius": "1"}])
def test_a_wrong_keyword_is_a_type_error(rooms: clearway.World, options: dict[str, Any]) -> None:
    with pytest.raises(TypeError, match=f"^{next(iter(options))}: "):
        rooms.path(WEST, EAST, **options)
