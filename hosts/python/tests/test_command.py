"""The package gives what the command does."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import EXAMPLES, command

import clearway

BUILDS: dict[str, tuple[str, dict[str, Any], str]] = {
    "bake": (
        "courtyard.obj",
        {"cell": np.float32(0.25), "low_height": [1.0], "drop_height": 4, "backend": "cpu"},
        "--cell 0.25 --low-height 1 --drop-height 4 --backend cpu",
    ),
    "navmesh": ("marsh.obj", {"scale": 2, "weld": None}, "--scale 2"),
    "areas": ("manor.json", {}, ""),
    "platformer": (
        "cave.json",
        {"gravity": 20, "jump_speed": 10, "run_speed": 5, "body": (0.5, 1), "drop_through": True},
        "--gravity 20 --jump-speed 10 --run-speed 5 --body 0.5x1 --drop-through",
    ),
    "surface": ("crossing.obj", {"spacing": 4, "range": 30}, "--spacing 4 --range 30"),
}


@pytest.mark.parametrize("name", BUILDS)
def test_each_kind_has_the_same_bytes_paths_and_picture(name: str) -> None:
    file, options, flags = BUILDS[name]
    command(name, EXAMPLES / file, "-o", "theirs.nav", *flags.split())
    getattr(clearway, name)(EXAMPLES / file, **options).save("ours.nav")
    assert Path("ours.nav").read_bytes() == Path("theirs.nav").read_bytes()

    world = clearway.load("theirs.nav")
    assert world.kind == name.replace("bake", "corridors")
    starts, goals = np.random.default_rng(1).choice(world.graph().nodes, (2, 30))
    lines = [json.dumps({"from": a, "to": b}) for a, b in zip(starts.tolist(), goals.tolist(), strict=True)]
    Path("queries.jsonl").write_text("\n".join(lines))
    answers = command("path", "theirs.nav", "--queries", "queries.jsonl", "--json").splitlines()
    paths = world.paths(starts, goals)
    assert sum(path is not None for path in paths) > 10
    for path, answer in zip(paths, map(json.loads, answers), strict=True):
        assert (path is not None) == (answer["status"] == "ok")
        if path:
            np.testing.assert_allclose(path.points, answer["points"], atol=1e-3)
            assert [path.length, path.cost] == pytest.approx([answer["length"], answer["cost"]], abs=1e-3)
            assert [move.kind for move in path.moves] == [move["kind"] for move in answer.get("moves", [])]
            assert (path.gates, len(path.normals)) == (
                answer.get("gates", []),
                len(answer.get("normals", [])),
            )

    command("draw", "theirs.nav", "-o", "theirs.png", "--pixels", "200")
    assert world.draw(pixels=200).to_png() == Path("theirs.png").read_bytes()


@pytest.mark.parametrize("name", ["bake", "navmesh", "surface", "platformer"])
def test_the_typed_options_are_those_that_the_library_takes(name: str) -> None:
    with pytest.raises(clearway.InvalidInput, match='no option is named "--colour"') as raised:
        getattr(clearway, name)("level.obj", **{"--colour": 1})
    taken = re.findall(r"\w+", str(raised.value).split("the options are")[1])
    assert set(taken) == set(getattr(clearway, f"{name.title()}Options").__annotations__)


def test_a_crowd_walks_the_same_tracks(rooms: clearway.World) -> None:
    rooms.save("rooms.nav")
    agents = [([1, 1], [9, 1]), ([9, 2], [1, 2]), ([1, 5], [9, 5])]
    lines = [json.dumps({"from": start, "to": goal, "radius": 0.25, "speed": 2}) for start, goal in agents]
    Path("agents.jsonl").write_text("\n".join(lines))
    frames = command(
        "crowd", "rooms.nav", "--agents", "agents.jsonl", "--seconds", "3", "--json"
    ).splitlines()
    crowd = clearway.Crowd(clearway.load("rooms.nav"))
    for start, goal in agents:
        crowd.add(start, goal=goal, radius=0.25, speed=2)
    for frame in frames[:90]:
        np.testing.assert_allclose(crowd.positions, json.loads(frame)["positions"], atol=1e-3)
        crowd.step(1 / 30)
    assert crowd.positions[2, 0] > 4
