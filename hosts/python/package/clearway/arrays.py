"""Baking straight from arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._native import Scene, World, bake

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    from .options import BakeOptions, GridOptions


def bake_mesh(vertices: ArrayLike, triangles: ArrayLike, **options: Unpack[BakeOptions]) -> World:
    """Bakes a `Scene.mesh`."""
    return bake(Scene.mesh(vertices, triangles), **options)


def bake_heightmap(heights: ArrayLike, **options: Unpack[BakeOptions]) -> World:
    """Bakes a `Scene.heightmap`, whose pixels are `cell` apart."""
    return bake(Scene.heightmap(heights), **options)


def bake_grid(
    free: ArrayLike,
    *,
    cell: float = 1.0,
    origin: Sequence[float] = (0.0, 0.0),
    yaw: float = 0.0,
    **options: Unpack[GridOptions],
) -> World:
    """Bakes a `Scene.grid`: booleans, `free[row, column]`, whose columns run along x and rows along y."""
    return bake(Scene.grid(free, cell=cell, origin=origin, yaw=yaw), **options)
