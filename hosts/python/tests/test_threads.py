"""Threads and forked processes."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import EAST, WEST, two_rooms

import clearway


def test_long_calls_let_other_threads_run(rooms: clearway.World) -> None:
    scene, ticks, done = clearway.Scene.grid(np.tile(two_rooms(), (20, 20))), [0], threading.Event()
    goals = np.tile(EAST, (400, 1))

    def tick() -> None:
        while not done.wait(0.0002):
            ticks[0] += 1

    # With no forced switches, the other thread runs only when a call lets go of the GIL.
    interval, ticker = sys.getswitchinterval(), threading.Thread(target=tick)
    sys.setswitchinterval(1000)
    ticker.start()
    try:
        for call in lambda: clearway.bake(scene, backend="cpu"), lambda: rooms.paths(WEST, goals, radius=0.3):
            before = ticks[0]
            for _ in range(20):
                if call() and ticks[0] > before + 2:
                    break
            assert ticks[0] > before + 2
    finally:
        done.set()
        sys.setswitchinterval(interval)
        ticker.join()


def test_no_edit_is_lost_among_threads(rooms: clearway.World) -> None:
    crowd = clearway.Crowd(rooms)

    def work(number: int) -> float:
        rooms.edit({"obstacles": [{"id": number, "cylinder": 0.02, "at": (0.2 + number / 10, 5.5)}]})
        crowd.add((6 + number % 8 / 2, 0.5 + number // 8), radius=0.2)
        crowd.step(0.01)
        return rooms.path(WEST, (4, 1)).length

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(32))) == pytest.approx([2] * 32)
    assert (sorted(map(int, rooms.ids)), len(crowd)) == (list(range(32)), 32)


def count_paths(world: clearway.World) -> int:
    return sum(path is not None for path in world.paths(WEST, [EAST] * 50))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not fork safely")
def test_a_forked_child_does_not_wait_for_its_parents_threads(rooms: clearway.World) -> None:
    assert count_paths(rooms) == 50
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_paths, [rooms]).get(timeout=30) == 50
