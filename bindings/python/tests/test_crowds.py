"""Crowds, whose every step is checked against SciPy's graph of the map."""

import pickle
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from reference import graph_of, random_weights

import gridwave as gw


def checked_step(crowd: gw.Crowd, **rules: Any) -> NDArray[np.int32]:
    before, after = crowd.cells, crowd.step()
    assert after.shape == (len(crowd), 2)
    living = after[:, 0] >= 0
    assert len(np.unique(after[living], axis=0)) == living.sum()
    moved = (before != after).any(1)
    graph = graph_of(crowd.map.weights, **rules).tocsr()
    for ends in zip(before[moved], after[moved], strict=True):
        start, end = (np.ravel_multi_index(tuple(cell), crowd.map.shape) for cell in ends)
        assert graph[start, end] > 0
    # Two moves have one midpoint only if they swap or cross.
    assert len(np.unique((before + after)[moved], axis=0)) == moved.sum()
    return np.asarray(after)


def come_to_rest(crowd: gw.Crowd, most: int, **rules: Any) -> None:
    for _ in range(most):
        checked_step(crowd, **rules)
        if not crowd.under_way:
            return
    pytest.fail(f"{crowd} after {most} steps")


def two_rooms() -> NDArray[np.uint8]:
    weights = np.ones((9, 21), np.uint8)
    weights[:, 9:12] = 0
    weights[4] = 1
    return weights


@pytest.mark.parametrize("moves", ["four", "no-corners"])
def test_twenty_units_each_way_get_through_a_passage(device: str, moves: Any) -> None:
    left = np.argwhere(np.ones((5, 4))) + np.array([2, 1])
    cells = np.concatenate([left, left + np.array([0, 15])])
    crowd = gw.Crowd(gw.Map(two_rooms(), device=device), cells, cells[::-1], moves=moves)
    assert set(crowd.states) == {"planning"}
    come_to_rest(crowd, 100, moves=moves)
    assert np.array_equal(crowd.cells, cells[::-1])
    assert np.array_equal(crowd.goals, cells[::-1])
    assert crowd.arrived.all()


def test_orders_and_states() -> None:
    grid = gw.Map(two_rooms(), moves="four")
    crowd = gw.Crowd(grid)
    assert crowd.step().shape == (0, 2)
    assert crowd.add([(0, 0), (1, 0), (2, 0), (3, 0)], (0, 20)).tolist() == [0, 1, 2, 3]
    crowd.hold(0)
    crowd.remove(crowd.cells[:, 0] == 1)
    crowd.send(slice(3, None), (3, 1))
    grid[4, 10] = 0
    assert checked_step(crowd, moves="four").tolist() == [[0, 0], [-1, -1], [2, 0], [3, 1]]
    assert crowd.states.tolist() == ["held", "removed", "cut-off", "arrived"]
    assert (crowd.unit_at((3, 1)), crowd.unit_at((3, 0))) == (3, None)
    assert repr(crowd) == "<gridwave.Crowd: 3 units, 0 under way>"
    assert crowd.add((8, 8)).tolist() == [1]
    crowd.hold([0], 2)
    grid[4, 10], grid[8, 8] = 1, 0
    come_to_rest(crowd, 60, moves="four")
    assert crowd.states.tolist() == ["gathered", "walled-in", "arrived", "arrived"]


def test_a_crowd_follows_a_map_that_turns_to_floats() -> None:
    grid = gw.Map(np.ones((3, 9), np.uint8), moves="four")
    crowd = gw.Crowd(grid, [(0, 0)], [(0, 8)])
    crowd.step()
    grid[:2, 4] = 99.5
    rows = [crowd.step()[0, 0] for _ in range(11)]
    assert (max(rows), crowd.steps, crowd.under_way) == (2, 12, 0)


def test_every_device_and_count_of_threads_gives_the_same_moves(device: str) -> None:
    weights = random_weights(3, (40, 40))
    cells = np.random.default_rng(3).permutation(np.argwhere(weights))[:300]
    goals = np.concatenate([cells[:150][::-1], cells[:3].repeat(50, 0)])
    maps = gw.Map(weights, device="cpu", threads=1), gw.Map(weights, device=device, threads=3)
    first, second = (gw.Crowd(grid, cells, goals, max_paths=40) for grid in maps)
    for row, column in cells[:70]:
        maps[0][row, column] = maps[1][row, column] = row % 3
        assert np.array_equal(checked_step(first), second.step())


def test_bad_input_says_why_and_changes_nothing() -> None:
    grid = gw.Map(two_rooms())
    crowd = gw.Crowd(grid, [(0, 0), (0, 1)])
    refusals: list[tuple[Any, type[Exception], str]] = [
        (lambda: crowd.add([(1, 1), (0, 9)]), ValueError, r"\(0, 9\): that cell is a wall"),
        (lambda: crowd.add([(1, 1), (1, 2)], [(2, 2)] * 3), ValueError, "3 goals for 2 units"),
        (lambda: crowd.send([0, 2], (5, 5)), ValueError, "no unit 2"),
        (lambda: crowd.send(0, (9, 0)), ValueError, "outside"),
        (lambda: crowd.remove(-1), ValueError, "units must be from 0"),
        (lambda: crowd.remove([True]), ValueError, "a mask of units"),
        (lambda: crowd.hold(0, 1.5), TypeError, "steps must be an integer"),
        (lambda: gw.Crowd(grid, agent_size=2), ValueError, "one cell each"),
        (lambda: gw.Crowd(grid, any_angle=True), ValueError, "cell to cell"),
        (lambda: gw.Crowd(grid, max_paths=0), ValueError, "max_paths must be from 1"),
        (lambda: pickle.dumps(crowd), TypeError, "cannot be pickled"),
    ]
    for call, kind, words in refusals:
        with pytest.raises(kind, match=words):
            call()
    assert crowd.step().tolist() == crowd.goals.tolist() == [[0, 0], [0, 1]]
