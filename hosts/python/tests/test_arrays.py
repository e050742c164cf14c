"""Baking from arrays of any layout."""

from typing import Any

import numpy as np
import pytest
from support import BY_THE_DOOR, EAST, FLOOR, QUAD, WEST, two_rooms

import clearway


@pytest.mark.parametrize(("origin", "yaw"), [((0, 0), 0.0), ((-4, 2.5), 0.0), ((5e5, -4e6), 0.7)])
def test_a_grid_lies_at_its_origin_and_yaw(origin: tuple[float, float], yaw: float) -> None:
    turn = np.array([[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]])
    expected = np.array([WEST, (5, 4), (5.5, 4), EAST]) @ turn + origin
    path = clearway.bake_grid(two_rooms(), cell=0.5, origin=origin, yaw=yaw).path(expected[0], expected[-1])
    np.testing.assert_allclose(path.points, expected, rtol=0, atol=1e-3)
    assert path.length == pytest.approx(BY_THE_DOOR, abs=1e-3)


def test_layout_and_type_make_no_difference() -> None:
    free = two_rooms()
    grids: list[Any] = [free, np.asfortranarray(free), free.repeat(2, axis=1)[:, ::2], free.tolist()]
    assert len({clearway.bake_grid(grid).to_bytes() for grid in grids}) == 1
    unaligned = np.frombuffer(b"." + FLOOR.astype(float).tobytes(), offset=1).reshape(4, 3)
    meshes = [
        (FLOOR, QUAD),
        (FLOOR.astype(">f4"), QUAD.astype("u1")),
        (FLOOR.T.copy().T, QUAD),
        (unaligned, QUAD),
    ]
    assert len({clearway.bake_mesh(*mesh, cell=0.5).to_bytes() for mesh in meshes}) == 1


def test_one_scene_serves_each_kind_with_z_up() -> None:
    scene = clearway.Scene.mesh(FLOOR[:, [0, 2, 1]] + np.array([100, -50, 7]), QUAD)
    for world in clearway.bake(scene, cell=0.5, up="z"), clearway.navmesh(scene, up="z"):
        assert world.path((101, -49, 7), (105, -46, 7)).length == pytest.approx(5, abs=0.01)
    assert clearway.surface(scene, spacing=2, up="z").nearest((103, -47, 7.2))[2] == pytest.approx(7)


def test_a_heightmap_has_no_floor_where_it_is_masked() -> None:
    ramp = np.tile(np.arange(20) * 0.2, (8, 1))
    path = clearway.bake_heightmap(ramp).path((2.5, 0.4, 4), (17.5, 3.4, 4))
    assert path.length == pytest.approx(np.hypot(15, 3), abs=0.1)
    with pytest.raises(clearway.Unreachable):
        clearway.bake_heightmap(np.ma.masked_equal(ramp, 2)).path(path.points[0], path.points[-1])


@pytest.mark.parametrize(
    ("name", "arrays", "options", "cause"),
    [
        ("grid", [np.zeros((4, 4), "i1")], {}, "free must hold booleans"),
        ("grid", [np.ones(4, bool)], {}, r"shape \(rows, columns\), not \(4,\)"),
        ("grid", [np.ones((0, 4), bool)], {}, "4.0"),
        ("grid", [np.zeros((4, 4), bool)], {}, "nothing is walkable"),
        ("grid", [np.ma.masked_equal(two_rooms(), False)], {}, "masked"),
        ("grid", [two_rooms()], {"cell": 0}, "^cell must be"),
        ("grid", [two_rooms()], {"origin": (np.nan, 0)}, "origin"),
        ("mesh", [FLOOR[:, :2], QUAD], {}, r"vertices must have the shape \(n, 3\)"),
        ("mesh", [[[0, 0, 0], [1, 1]], QUAD], {}, "rows of one length"),
        ("mesh", [FLOOR * 1j, QUAD], {}, "not complex128"),
        ("mesh", [FLOOR * np.nan, QUAD], {}, "vertex 0 is not finite"),
        ("mesh", [FLOOR, QUAD * 1.0], {}, "must hold integers"),
        ("mesh", [FLOOR, QUAD - 1], {}, "vertex -1"),
        ("mesh", [FLOOR, QUAD + 2**32], {}, "vertex 4294967296"),
        ("mesh", [FLOOR, QUAD + 1], {}, "vertex 4 of 4"),
        ("mesh", [FLOOR, QUAD], {"close_cracks": -1}, "^close_cracks must be"),
        ("mesh", [FLOOR, QUAD], {"step": np.nan}, "^step must be finite"),
        ("mesh", [FLOOR, QUAD], {"step": object()}, "^step cannot be"),
        ("heightmap", [np.full((3, 3), 1e300)], {}, "infinite"),
    ],
)
def test_a_mistake_is_named(name: str, arrays: list[Any], options: dict[str, Any], cause: str) -> None:
    with pytest.raises(clearway.InvalidInput, match=cause):
        getattr(clearway, f"bake_{name}")(*arrays, **options)
