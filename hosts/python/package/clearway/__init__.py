"""Navigation for games and robots: bake a level once, then find paths for agents of any size."""

import os

from . import _native
from ._native import (
    Crowd,
    Follower,
    Graph,
    Path,
    Picture,
    Scene,
    World,
    areas,
    bake,
    from_bytes,
    load,
    navmesh,
    platformer,
    surface,
)
from .arrays import bake_grid, bake_heightmap, bake_mesh
from .errors import (
    BadFile,
    Error,
    FileMissing,
    GoalOffMap,
    GpuError,
    InvalidInput,
    IoError,
    NoPath,
    Partial,
    StartOffMap,
    Unreachable,
)
from .options import (
    AgentOptions,
    BakeOptions,
    FilterOptions,
    GridOptions,
    NavmeshOptions,
    PlatformerOptions,
    QueryOptions,
    RouteOptions,
    SurfaceOptions,
    ViewOptions,
)
from .records import Agent, Cone, Crossing, Hit, Island, Move, Wall, Why

__all__ = [
    "Agent",
    "AgentOptions",
    "BadFile",
    "BakeOptions",
    "Cone",
    "Crossing",
    "Crowd",
    "Error",
    "FileMissing",
    "FilterOptions",
    "Follower",
    "GoalOffMap",
    "GpuError",
    "Graph",
    "GridOptions",
    "Hit",
    "InvalidInput",
    "IoError",
    "Island",
    "Move",
    "NavmeshOptions",
    "NoPath",
    "Partial",
    "Path",
    "Picture",
    "PlatformerOptions",
    "QueryOptions",
    "RouteOptions",
    "Scene",
    "StartOffMap",
    "SurfaceOptions",
    "Unreachable",
    "ViewOptions",
    "Wall",
    "Why",
    "World",
    "areas",
    "bake",
    "bake_grid",
    "bake_heightmap",
    "bake_mesh",
    "from_bytes",
    "load",
    "navmesh",
    "platformer",
    "surface",
]
__version__ = _native.VERSION

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
