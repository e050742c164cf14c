"""Queries, against answers worked out from the rooms' geometry."""

from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import BY_THE_DOOR, EAST, WEST

import clearway


def test_a_point_may_be_any_sequence(rooms: clearway.World) -> None:
    starts: list[Any] = [[2, 1], np.array([2, 1], "f4"), np.array([2.0, 9, 1])[::2], np.array([2, 1], ">f8")]
    for start in [*starts, np.array([1.0, 2])[::-1], range(2, 0, -1)]:
        assert rooms.path(start, EAST).length == pytest.approx(BY_THE_DOOR, abs=1e-3)


def test_options_shape_the_path(rooms: clearway.World) -> None:
    path = rooms.path(WEST, EAST, radius=0.5, route="exact")
    assert path.points[:, 1].max() == pytest.approx(4.5, abs=0.02)
    assert rooms.path(WEST, EAST, radius=0.5, clearance=0.3).points[:, 1].max() > 4.7
    assert len(rooms.path(WEST, EAST, radius=0.5, corners=True).points) < len(path.points)
    assert rooms.path(WEST, (4, 1), via=[(2, 3), (4, 3)]).length == pytest.approx(6)
    assert_allclose(rooms.path(WEST, (2, 3)).poses(1), [[2, y, np.pi / 2] for y in (1, 2, 3)])


def test_a_batch_broadcasts_and_keeps_its_order(rooms: clearway.World) -> None:
    paths = rooms.paths(WEST, [EAST, EAST, (99, 0), (3, 1)], radius=[0, 1.1, 0, 0])
    assert [path and round(path.length, 2) for path in paths] == [round(BY_THE_DOOR, 2), None, None, 1]
    xs = np.linspace(2.1, 4.9, 5000)
    many = rooms.paths(WEST, np.array([xs, np.ones_like(xs)]).T)
    assert_allclose([path.length for path in many if path], xs - 2)
    assert rooms.paths([], []) == []
    (short,) = rooms.paths(WEST, EAST, radius=1.1, partial=True)
    assert short
    assert short.is_partial


def test_probes_find_the_wall(rooms: clearway.World) -> None:
    hit = rooms.trace(WEST, EAST, radius=0.5)
    assert hit
    assert_allclose([*hit.point, *hit.normal, hit.distance], [4.5, 1, -1, 0, 2.5], atol=1e-3)
    assert rooms.trace(WEST, (4, 3)) is None
    assert_allclose(rooms.nearest((4.9, 2), radius=0.5), (4.5, 2), atol=1e-3)
    assert_allclose(rooms.slide((4, 1), (6, 3), radius=0.5), (4.5, 3), atol=1e-2)
    assert rooms.clearance((4.25, 2)) == pytest.approx(0.75)
    wall = rooms.walls_near((4.25, 2), 1)[0]
    assert_allclose([*wall.ends[:, 0], *wall.normal, wall.distance], [5, 5, -1, 0, 0.75], atol=1e-6)
    cone = rooms.trace_cone((4, 2), (8, 2), 20)
    assert cone.nearest
    assert cone.nearest.distance == pytest.approx(1, abs=0.01)
    points = np.array([rooms.random_point((2, 3), within=1, seed=seed) for seed in range(50)])
    assert 0.8 < np.linalg.norm(points - (2, 3), axis=1).max() <= 1


def test_a_door_too_narrow_is_explained(rooms: clearway.World) -> None:
    why = rooms.explain(WEST, EAST, radius=1.1)
    assert why
    assert why.cause == "gap"
    assert why.needs == pytest.approx(1, abs=0.01)
    assert rooms.explain(WEST, EAST) is None
    assert [island.area for island in rooms.islands()] == [pytest.approx(58)]
    assert len(rooms.islands(1.1)) == 2


def test_a_route_graph_has_its_stations(rooms: clearway.World) -> None:
    graph = rooms.route_graph(0.3, {"dock": WEST, "desk": EAST})
    assert_allclose(graph.nodes[graph.station("desk")], EAST)
    ends = graph.nodes[graph.edges]
    assert_allclose(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1), graph.costs)
    graph.export("lanes.geojson")
    with open("lanes.geojson") as file:
        assert "desk" in file.read()


def test_headings_turn_about_the_worlds_own_up_axis() -> None:
    world = clearway.bake_heightmap(np.zeros((20, 40)), cell=0.5, up="z")
    assert_allclose(world.path((1, 1, 0), (1, 8, 0)).poses(5)[:, 3], np.pi / 2)
