"""The plain values that queries return. Points are arrays, and distances are in world units."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
MoveKind: TypeAlias = Literal["walk", "jump", "drop", "climb", "drop_through", "link"]
AgentState: TypeAlias = Literal[
    "idle", "planning", "walking", "waiting", "crossing", "arrived", "stuck", "no_route", "off_map"
]


@dataclass(frozen=True, eq=False)
class Hit:
    """Where a straight move stops short. `normal` points from the obstacle towards the agent."""

    point: Array
    normal: Array
    distance: float


@dataclass(frozen=True, eq=False)
class Cone:
    """What a fan of rays meets first, and the direction in which the agent gets furthest."""

    nearest: Hit | None
    open_direction: Array
    open_distance: float


@dataclass(frozen=True, eq=False)
class Wall:
    """A straight stretch of wall, or of the edge of a drop. `normal` points towards its floor."""

    ends: Array
    normal: Array
    distance: float


@dataclass(frozen=True, eq=False)
class Island:
    """Floor that an agent cannot leave. `centre` is its roomiest place, `clearance` from the walls."""

    area: float
    centre: Array
    clearance: float


@dataclass(frozen=True, eq=False)
class Why:
    """What stands between a start and a goal. `needs` is a radius or snap distance that gives a route."""

    cause: Literal["gap", "closed", "obstacle", "off_map", "step", "slope", "headroom", "crack"]
    at: Array
    needs: float | None


@dataclass(frozen=True, eq=False)
class Crossing:
    """A link, a jump or a drop that an agent is on. Only a link has an id."""

    kind: MoveKind
    start: Array
    end: Array
    link: str | None


@dataclass(frozen=True, eq=False)
class Move(Crossing):
    """One step of a path. Only a platformer gives it a velocity at its start, and a duration in seconds."""

    velocity: Array
    duration: float


@dataclass(frozen=True, eq=False)
class Agent:
    """A member of a crowd, as the latest step left it."""

    id: int
    position: Array
    velocity: Array
    radius: float
    state: AgentState
    goal: Array | None
