"""Edits, filters and snapshots."""

import copy
import pickle

import numpy as np
import pytest
from support import BY_THE_DOOR, EAST, EXAMPLES, SHUT_DOOR, WEST, two_rooms

import clearway


def test_an_obstacle_blocks_the_world_and_not_its_snapshots(rooms: clearway.World) -> None:
    path, before = rooms.path(WEST, EAST), [rooms.copy(), copy.deepcopy(rooms)]
    touched = rooms.edit(SHUT_DOOR)
    assert touched is not None
    assert touched[0, 0] <= 4.75 < 5.75 <= touched[1, 0]
    assert [world.holds(path, WEST) for world in [rooms, *before]] == [False, True, True]
    assert pickle.loads(pickle.dumps(rooms)).paths(WEST, EAST) == [None]
    with pytest.raises(clearway.InvalidInput):
        rooms.edit({"remove": ["door", "other"]})
    assert rooms.ids == ["door"]
    rooms.edit({"remove": ["door"]})
    assert rooms.path(WEST, EAST).length == pytest.approx(BY_THE_DOOR, abs=1e-3)


def test_filters_weigh_and_close(rooms: clearway.World) -> None:
    strip = {"id": "bog", "kind": "mud", "box": np.array([1, 20]), "at": (3, 3)}
    hatch = {"id": "hatch", "kind": "crawl", "from": (4.5, 1), "to": (6, 1), "cost": 0}
    rooms.edit({"zones": [strip], "links": [hatch, {"id": "lost", "from": WEST, "to": (99, 99)}]})
    assert ({"mud", "crawl"} <= set(rooms.kinds), rooms.loose_links) == (True, ["lost"])
    path = rooms.path(WEST, EAST, weights={"mud": 3})
    assert path.cost == pytest.approx(7, abs=1e-3)
    assert [(move.kind, move.link) for move in path.moves] == [
        ("walk", None),
        ("link", "hatch"),
        ("walk", None),
    ]
    assert rooms.path(WEST, EAST).cost == pytest.approx(5, abs=1e-3)
    upright = rooms.filtered(close="crawl")
    assert upright.path(WEST, EAST).length == pytest.approx(BY_THE_DOOR, abs=1e-3)
    assert rooms.paths(WEST, EAST, close={"bog"}) == [None]
    with pytest.raises(TypeError, match="filter"):
        pickle.dumps(upright.copy())


def test_a_low_agent_passes_under_a_wall() -> None:
    world = clearway.bake(EXAMPLES / "courtyard.obj", cell=0.25, backend="cpu")
    start, goal = world.nearest((2.5, 0, 4)), world.nearest((2.5, 0, 6))
    world.edit({"obstacles": [{"id": "beam", "box": [1, 0.2], "at": [2.5, 1.2, 5], "height": 0.3}]})
    assert world.trace(start, goal)
    assert world.trace(start, goal, agent_height=1) is None


def test_a_rebake_opens_a_wall(rooms: clearway.World) -> None:
    free = two_rooms()
    free[:4] = True
    rooms.rebake(clearway.Scene.grid(free, cell=0.5), (4, 0), (7, 3))
    assert rooms.path(WEST, EAST).length == pytest.approx(6.5)


def test_gates_and_groups_close() -> None:
    manor = clearway.areas(EXAMPLES / "manor.json")
    assert manor.path((100, 400), (100, 500)).gates == ["back-door"]
    manor.set_open("back-door", False)
    assert manor.path((100, 400), (100, 500)).gates[-1] == "yard-garden"
    assert manor.path((100, 400), (980, 500)).exit == "lane"
    marsh = clearway.navmesh(EXAMPLES / "marsh.obj")
    marsh.set_open("swamp", False)
    assert marsh.path((3, 0, 5), (9, 0, 5)).length == pytest.approx(4 + 2 * 5**0.5, abs=1e-3)
