"""The keyword arguments that each call takes. They are the command's flags, and `None` leaves a default."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

File: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Sequence[str]


class _MeshOptions(TypedDict, total=False):
    up: Literal["y", "z"] | None
    scale: float | None


class _LayerOptions(TypedDict, total=False):
    layer: Names | None
    ignore: Names | None
    level: Names | None
    depth: int | None


class GridOptions(TypedDict, total=False):
    """The options of a bake that apply to a flat plan."""

    straighten: float | None
    reachable_from: ArrayLike | None
    backend: Literal["auto", "gpu", "cpu"] | None


class BakeOptions(GridOptions, _MeshOptions, _LayerOptions, total=False):
    """The flags of `clearway bake`."""

    cell: float | None
    height: float | None
    low_height: float | Sequence[float] | None
    step: float | None
    slope: float | None
    drop_height: float | None
    jump_distance: float | None
    jump_height: float | None
    height_scale: float | None
    bounds: ArrayLike | None
    close_cracks: float | None
    image: Literal["plan", "heightmap", "depth"] | None
    no_data: float | None
    columns: int | None
    bits: Literal[8, 16, 32] | None
    byte_order: Literal["little", "big"] | None
    unknown_is_free: bool | None
    keepout: File | Sequence[File] | None
    speed: File | Sequence[File] | None


class NavmeshOptions(_MeshOptions, total=False):
    """The flags of `clearway navmesh`."""

    weld: float | None
    step: float | None


class SurfaceOptions(_MeshOptions, total=False):
    """The flags of `clearway surface`."""

    spacing: float | None
    range: float | None
    neighbours: int | None
    radius: float | None
    two_sided: bool | None


class PlatformerOptions(_LayerOptions, total=False):
    """The flags of `clearway platformer`. `body` is a width and a height."""

    gravity: float | None
    jump_speed: float | None
    run_speed: float | None
    fixed_jump: bool | None
    timestep: float | None
    max_fall_speed: float | None
    drop_through: bool | None
    margin: float | None
    body: ArrayLike | None
    climb_speed: float | None
    slope: float | None
    link_distance: float | None
    max_rise: float | None
    max_drop: float | None
    spacing: float | None
    one_way: Names | None
    ladder: Names | None
    hazard: Names | None


class FilterOptions(TypedDict, total=False):
    """What an agent pays for each kind of zone and link, what is closed to it, and how tall it is."""

    weights: Mapping[str, float] | None
    close: Iterable[str] | None
    agent_height: float | None


class RouteOptions(FilterOptions, total=False):
    """The flags of `clearway path`, but for the radius."""

    snap: float | None
    route: Literal["short", "exact", "centre", "center", "direct"] | None
    clearance: float | None
    partial: bool | None
    corners: bool | None
    fewest_hops: bool | None
    avoid: Iterable[str] | None


class QueryOptions(RouteOptions, total=False):
    """The flags of `clearway path`."""

    radius: float | None


class AgentOptions(FilterOptions, total=False):
    """A member of a crowd. The defaults are a person in a world in metres."""

    goal: ArrayLike | None
    radius: float | None
    speed: float | None
    acceleration: float | None
    priority: int | None
    driven: bool | None
    manual_links: bool | None


class ViewOptions(TypedDict, total=False):
    """The flags of `clearway draw`."""

    stage: Literal["height", "borders", "distance", "axis", "corridors"] | None
    heights: Sequence[float] | None
    storey: int | None
    pixels: int | None
    active: ArrayLike | None
