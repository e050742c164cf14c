"""Crowds and followers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import EAST, SHUT_DOOR, WEST

import clearway


def walk(crowd: clearway.Crowd, seconds: int) -> None:
    for _ in range(seconds):
        crowd.step(1)


def test_an_agent_sees_edits_and_orders(rooms: clearway.World) -> None:
    crowd = clearway.Crowd(rooms)
    agent = crowd.add(WEST, goal=EAST)
    rooms.edit(SHUT_DOOR)
    walk(crowd, 2)
    assert crowd.states == ["no_route"]
    rooms.edit({"remove": ["door"]})
    crowd.set_speed(agent, 2)
    walk(crowd, 2)
    assert np.linalg.norm(crowd.velocities[0]) == pytest.approx(2, abs=0.05)
    walk(crowd, 8)
    assert crowd.agent(agent).state == "arrived"
    assert_allclose(crowd.positions, [EAST], atol=0.1)
    crowd.stop(agent)
    crowd.move_to(agent, (1, 5))
    assert (crowd.agent(agent).goal, crowd.positions.tolist()) == (None, [[1, 5]])


def test_rows_keep_their_order_and_a_removed_id_names_nobody(rooms: clearway.World) -> None:
    crowd = clearway.Crowd(rooms)
    assert crowd.positions.shape == (0, 2)
    first, _, _ = (crowd.add((x, 1)) for x in (1, 2, 3))
    crowd.remove(first)
    crowd.add((4, 1))
    assert (len(crowd), crowd.ids.tolist(), crowd.positions[:, 0].tolist()) == (3, [1, 2, 3], [2, 3, 4])
    for call in crowd.remove, crowd.agent, crowd.stop, crowd.crossing, lambda id: crowd.set_goal(id, EAST):
        with pytest.raises(clearway.InvalidInput, match="no agent 0"):
            call(first)
    with pytest.raises(clearway.StartOffMap):
        crowd.add((99, 99))
    with pytest.raises(clearway.InvalidInput):
        crowd.step(np.nan)


def test_the_host_takes_an_agent_over_a_link(rooms: clearway.World) -> None:
    rooms.edit({**SHUT_DOOR, "links": [{"id": "hatch", "from": (4, 1), "to": (6.5, 1)}]})
    crowd = clearway.Crowd(rooms)
    agent, barred = (
        crowd.add(WEST, goal=EAST, manual_links=True),
        crowd.add((1, 5), goal=EAST, close=["hatch"]),
    )
    walk(crowd, 6)
    crossing = crowd.crossing(agent)
    assert crossing
    assert (crossing.link, crowd.agent(barred).state) == ("hatch", "no_route")
    crowd.finish_crossing(agent)
    assert_allclose(crowd.agent(agent).position, (6.5, 1), atol=0.01)


def test_a_follower_leads_to_the_goal_until_the_way_is_shut(rooms: clearway.World) -> None:
    path, position = rooms.path(WEST, EAST, radius=0.3), np.array(WEST)
    follower, late = (clearway.Follower(rooms, path, radius=0.3) for _ in range(2))
    for _ in range(120):
        ahead = follower.steer(position) - position
        position += ahead * 0.1 / max(0.1, np.hypot(*ahead))
    assert_allclose([*position, follower.remaining], [*EAST, 0], atol=1e-3)
    assert follower.crossing is None
    rooms.edit(SHUT_DOOR)
    with pytest.raises(clearway.Unreachable):
        late.steer(WEST)
