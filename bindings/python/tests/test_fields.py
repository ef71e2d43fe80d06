"""Fields that are updated, against fresh ones and SciPy's, and the headings down them."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
from reference import assert_close, costs_to, random_weights

import gridwave as gw

SHAPE = (190, 210)
GOALS = [(0, 0), (189, 209)]


def assert_same(field: gw.Field, fresh: gw.Field) -> None:
    for name in "costs", "directions", "nearest", "cells", "cell_costs":
        assert np.array_equal(getattr(field, name), getattr(fresh, name)), name
    cell = fresh.cells[len(fresh.cells) // 2]
    assert np.array_equal(field.path(cell).cells, fresh.path(cell).cells)
    points = fresh.cells[::37] + 0.3
    assert np.array_equal(field.heading(points), fresh.heading(points))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dtype": np.float64, "outward": True, "wrap": "x"},
        {"any_angle": True},
        {"moves": "hex-odd-rows", "goal_costs": [3.5, -2]},
        {"max_cost": 150},
        {"stops": [(60, 60)], "avoid": [(3, 3)]},
    ],
)
def test_an_updated_field_equals_a_fresh_one(options: dict[str, Any], device: str) -> None:
    grid = gw.Map(np.ones(SHAPE, np.uint8), device=device)
    field, dice = grid.field(GOALS, **options), np.random.default_rng(0)
    # The fraction turns the map into floats, and the last edit is too large to repair.
    for side, weight in (3, 0), (3, 5), (9, 0), (3, 1), (3, 2.5), (3, 0), (100, 7):
        row, column = dice.integers(5, 80, 2)
        grid[row : row + side, column : column + side] = weight
        grid.add_edges(links=[(row - 1, column, 1, 1, 9)], thin_walls=[(1, row, 2, row)])
        field.update()
        assert_same(field, grid.field(GOALS, **options))


def test_an_update_is_in_place_and_right() -> None:
    weights = random_weights(3, (40, 50))
    grid = gw.Map(weights)
    field = grid.field((0, 0))
    costs = field.costs
    weights[10:30, 20] = grid[10:30, 20] = 0
    del grid
    gc.collect()
    assert not np.allclose(costs, costs_to(weights, (0, 0)))
    field.update()
    assert_close(costs, costs_to(weights, (0, 0)), weights)
    assert np.shares_memory(costs, field.costs)
    for array in costs, field.costs:
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 1


def test_an_update_follows_step_costs() -> None:
    grid = gw.Map(np.ones((1, 4)))
    field = grid.field((0, 0))
    grid.step_costs = np.full((8, 1, 4), 2.0)
    field.update()
    assert field.costs.tolist() == [[0, 2, 4, 6]]
    assert grid.step_costs is not None
    grid.step_costs[6, 0, 2] = 5
    field.update()
    assert field.costs.tolist() == [[0, 2, 7, 9]]


def test_a_range_may_outgrow_its_window() -> None:
    grid = gw.Map(np.full((200, 200), 9, np.uint8))
    field = grid.field((100, 100), max_cost=90)
    before = field.costs
    grid[100, :] = 1
    field.update()
    assert field.costs[100, 10] == 90 and before[100, 10] == np.inf


def test_a_goal_that_is_built_on_moves_again() -> None:
    grid = gw.Map(np.ones((1, 5)))
    field = grid.field((0, 0), move_start=True)
    for weight, right in (0, [np.inf, 0, 1, 2, 3]), (1, [0, 1, 2, 3, 4]):
        grid[0, 0] = weight
        field.update()
        assert field.costs[0].tolist() == right


def test_threads_may_steer_while_one_updates() -> None:
    grid = gw.Map(np.ones(SHAPE, np.uint8))
    field, points = grid.field((0, 0)), np.full((500, 2), 5.0)

    def work(turn: int) -> bool:
        if turn % 2:
            grid[100, turn] = 0.5 + turn % 3
            field.update()
        return bool((field.heading(points) < 0).all())

    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(work, range(40)))


# ---- Headings


def test_headings_point_at_the_goal_over_open_ground(device: str) -> None:
    goal = np.array([60, 150])
    field = gw.Map(np.ones(SHAPE, np.uint8), any_angle=True, device=device).field(goal)
    points = np.random.default_rng(1).random((5000, 2)) * np.subtract(SHAPE, 1)
    points = points[np.hypot(*(goal - points).T) > 20]
    headings, ways = field.heading(points), goal - points
    assert headings.shape == points.shape and headings.dtype == np.float32
    assert ((headings * ways).sum(1) / np.hypot(*ways.T) > np.cos(np.radians(1))).all()


def test_units_that_follow_headings_arrive_and_meet_no_wall() -> None:
    weights = random_weights(5, (40, 60))
    field = gw.Map(weights, any_angle=True).field((0, 0))
    units = field.cells + np.random.default_rng(2).uniform(-0.4, 0.4, field.cells.shape)
    assert len(units) > 1000
    for _ in range(600):
        units += 0.4 * field.heading(units)
        assert weights[tuple(np.round(units).astype(int).T)].all()
    assert (abs(units) <= 0.5).all()


def test_headings_take_points_as_other_calls_do() -> None:
    field = gw.Map(np.ones((3, 2)), moves="four").field((0, 0))
    mask = np.array([[False, True], [False, False], [True, False]])
    for points in (mask, np.where(mask), [(0, 1), (2, 0)]):
        assert field.heading(points).tolist() == [[0, -1], [-1, 0]]
    assert field.heading({(1.25, 0)}).tolist() == [[-1, 0]]
    assert field.heading((np.array([1.25, 2, 1]), np.zeros(3))).tolist() == [[-1, 0]] * 3
    with pytest.raises(ValueError, match="could be two points"):
        field.heading((np.array([0, 2]), np.array([1, 0])))


def test_points_may_have_any_shape_and_lie_anywhere() -> None:
    field = gw.Map([[1, 1, 1, 0]]).field((0, 0))
    assert field.heading((0, 2)).tolist() == [0, -1]
    assert field.heading(np.ones((3, 0, 2))).shape == (3, 0, 2)
    assert field.heading([]).shape == (0, 2)
    assert not field.heading([(0, 0), (0, 3), (-1, 1), (0, np.nan), (1e300, 0)]).any()
    with pytest.raises(ValueError, match=r"pairs, but have shape \(2, 3\)"):
        field.heading(np.ones((2, 3)))
    with pytest.raises(TypeError, match="points must be"):
        field.heading([("a", "b")])


def test_a_pickled_field_says_that_it_has_no_map() -> None:
    field = gw.Map([[1, 1]]).field((0, 0))
    field.update()
    copy = pickle.loads(pickle.dumps(field))
    assert copy.costs.tolist() == [[0, 1]] and copy.path((0, 1)).cost == 1
    with pytest.raises(ValueError, match="unpickled has no map, and so cannot be updated"):
        copy.update()
    with pytest.raises(ValueError, match="cannot give headings"):
        copy.heading((0, 1))
