"""Calls that take and give arrays of cells: masks, batches, questions, ranges and rasters."""

import math
import pickle
import warnings
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from reference import assert_close, costs_to, graph_of, random_points, random_weights
from scipy.sparse.csgraph import connected_components, dijkstra

import gridwave as gw

SHAPE = (23, 31)
OPEN = np.ones(SHAPE, np.uint8)
RASTER: dict[str, Any] = {"moves": "all", "mean_step": True}


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 40])
def test_a_mask_and_its_index_arrays_name_its_cells(count: int) -> None:
    mask = np.zeros(SHAPE, bool)
    mask.flat[np.random.default_rng(count).choice(mask.size - 1, count, replace=False) + 1] = True
    grid, cells = gw.Map(OPEN), np.argwhere(mask)
    fields = np.stack([costs_to(OPEN, cell) for cell in cells])
    for given in mask, np.where(mask), mask.nonzero(), mask.tolist(), {*map(tuple, cells)}:
        assert_close(grid.field(given).costs, fields.min(0), OPEN)
        assert_close(grid.path((0, 0), given).cost, fields[:, 0, 0].min(), OPEN)
        assert_close(grid.field((0, 0), avoid=given).costs, costs_to(OPEN * ~mask, (0, 0)), OPEN)
    for given in mask, np.where(mask):
        assert_close(grid.fields(given), fields, OPEN)
        assert_close(grid.paths(given, (0, 0)).costs, fields[:, 0, 0], OPEN)
        assert_close(grid.distances((0, 0), given)[0], fields[:, 0, 0], OPEN)
        assert np.isfinite(grid.field((0, 0), stops=given).costs[mask]).all()


def test_two_arrays_that_could_mean_either_are_refused() -> None:
    grid, first, second = gw.Map(OPEN), np.array([1, 2]), np.array([3, 4])
    rows = np.array([[1, 2], [3, 4]])
    for given in (first, second), tuple(rows), (np.arange(1, 5), np.arange(2, 6)):
        with pytest.raises(ValueError, match="could be two"):
            grid.field(given)
    for listed in [first, second], ((1, 2), (3, 4)), ([1, 2], [3, 4]), rows:
        assert np.argwhere(grid.field(listed).costs == 0).tolist() == rows.tolist()
    costs = grid.field((np.array([5, 1, 3]), np.array([0, 2, 4]))).costs
    assert np.argwhere(costs == 0).tolist() == [[1, 2], [3, 4], [5, 0]]


@pytest.mark.parametrize(
    "options",
    [{}, {"wrap": "xy"}, {"moves": "hex-odd-rows"}, {"move_start": True, "partial": True}],
)
def test_a_batch_has_flat_arrays(options: dict[str, Any], device: str) -> None:
    weights = random_weights(1, SHAPE)
    grid = gw.Map(weights, links=[(0, 0, 22, 30, 1)], device=device, **options)
    starts, goals = random_points(2, 200, SHAPE), random_points(3, 200, SHAPE)
    starts[:2], goals[:2] = [(0, 0), (1, 1)], [(22, 29), (1, 1)]
    paths = grid.paths(starts, goals)
    assert paths.offsets[0] == 0 and paths.offsets[-1] == len(paths.cells)
    for i, path in enumerate(paths):
        assert np.array_equal(paths.cells[paths.offsets[i] : paths.offsets[i + 1]], path.cells)
        assert (paths.next[i] == [starts[i], *path.cells[:2]][-1]).all()
    assert paths.next[:2].tolist() == [[22, 30], [1, 1]] or "wrap" in options


def test_a_batch_with_no_cells_has_empty_arrays() -> None:
    grid = gw.Map([[1, 1, 1, 0], [1, 1, 1, 0]])
    none, blocked = grid.paths([], []), grid.paths((0, 1), (0, 3))
    assert none.cells.shape == none.next.shape == blocked.cells.shape == (0, 2)
    assert blocked.next.tolist() == [[0, 1]] and blocked.offsets.tolist() == [0, 0]
    assert grid.paths((0, 0), (1, 2), smooth=True).next.tolist() == [[1, 2]]
    with pytest.raises(ValueError, match="cells=False"):
        _ = grid.paths((0, 0), (1, 2), cells=False).next


def test_questions_take_many_points() -> None:
    weights = random_weights(4, SHAPE) * random_weights(5, SHAPE, "flat")
    grid = gw.Map(weights)
    _, parts = connected_components(graph_of(weights))
    _, firsts = np.unique(parts, return_index=True)
    right = np.where(weights > 0, firsts[parts].reshape(SHAPE), -1)
    assert len(np.unique(right)) > 5 and np.array_equal(grid.regions(), right)
    starts, goals = random_points(6, 300, SHAPE), random_points(7, 300, SHAPE)
    own, theirs = right[tuple(starts.T)], right[tuple(goals.T)]
    assert np.array_equal(grid.regions(starts), own) and grid.regions((0, 0)) == 0
    table = grid.reachable(starts[:, None], goals)
    assert np.array_equal(table, (own[:, None] == theirs) & (theirs >= 0))
    assert np.array_equal(grid.reachable(starts, goals), table.diagonal())
    near = np.clip(starts + random_points(8, 300, (7, 7)) - 3, 0, np.array(SHAPE) - 1)
    for ask in grid.reachable, grid.line_of_sight:
        each = [
            ask(start, goal, avoid=starts[::9]) for start, goal in zip(starts, near, strict=True)
        ]
        assert ask(starts, near, avoid=starts[::9]).tolist() == each and 0 < sum(each) < 300
        assert ask([], (0, 0)).shape == (0,) and ask((0, 0), (0, 1)) is True


@pytest.mark.parametrize("goals", [[(0, 0)], [(299, 399)], [(0, 1), (299, 398)]])
def test_a_range_lists_its_cells(goals: Any, device: str) -> None:
    weights = random_weights(9, (300, 400))
    right = np.min([costs_to(weights, goal) for goal in goals], 0)
    right[right > 40.3] = np.inf
    grid = gw.Map(weights, device=device)
    field, whole = grid.field(goals, max_cost=40.3), grid.field(goals)
    within = np.isfinite(right)
    assert np.array_equal(field.cells, np.argwhere(within)) and within.sum() > 30
    assert_close(field.cell_costs, right[within], weights)
    assert_close(field.costs, right, weights)
    assert np.array_equal(field.directions, np.where(within, whole.directions, gw.NO_DIRECTION))
    assert np.array_equal(field.nearest, np.where(within, whole.nearest, -1))
    assert np.array_equal(field.path(field.cells[-9]).cells, whole.path(field.cells[-9]).cells)
    assert field.path((150, 200)).outcome == "no-path"


@pytest.mark.parametrize("side", [7, 300])
def test_a_blocked_goal_warns_or_is_moved(side: int, device: str) -> None:
    weights = np.ones((side, side), np.uint8)
    weights[2:5, 3:] = 0
    grid, goals = gw.Map(weights, device=device), [(0, 0), (4, 5)]
    calls: list[Any] = [
        lambda **options: grid.field(goals, **options).costs,
        lambda **options: grid.field(goals, max_cost=30, goal_costs=[0, 0], **options).costs,
        lambda **options: grid.fields([goals], **options)[0],
        lambda **options: gw.fields(weights[None], [goals], device=device, **options)[0],
    ]
    for call in calls:
        with pytest.warns(UserWarning, match=r"at \(4, 5\).*move_start") as heard:
            assert np.argwhere(call() == 0).tolist() == [[0, 0]]
        assert [warning.filename for warning in heard] == [__file__]
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            assert np.argwhere(call(move_start=True) == 0).tolist() == [[0, 0], [5, 5]]
            assert call(within=1)[5, 5] == 0
    with pytest.warns(UserWarning, match=r"at \(2, 3\)"):
        grid.field([(0, 0, 4, 4), (2, 3, 2, 2)], max_cost=1)
    with pytest.warns(UserWarning, match=r"at \(3, 4\)"):
        assert not len(grid.field((3, 4), max_cost=1).cells)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        grid.field([(0, 0), (6, 6)], goal_costs=[0, 9], max_cost=2)


def with_barrier(weight: float) -> NDArray[np.float64]:
    weights = np.ones((7, 7))
    weights[3, :6] = weight
    return weights


@pytest.mark.parametrize("weight", [math.nan, 99999])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_raster_may_have_gaps_and_barriers(weight: float, dtype: Any, device: str) -> None:
    weights = with_barrier(min(weight, 60000) if dtype is np.float16 else weight).astype(dtype)
    rules = {"device": device, **RASTER}
    edited = gw.Map(np.ones((7, 7), np.uint8), **rules)
    edited[3, :6] = weights[3, :6]
    costs = [
        gw.path(weights, (0, 0), (6, 0), **rules).cost,
        gw.Map(weights, **rules).field((6, 0)).costs[0, 0],
        gw.paths(weights[None], (0, 0), (6, 0), **rules).costs[0],
        gw.fields(weights[None], (6, 0), **rules)[0, 0, 0],
        edited.path((0, 0), (6, 0)).cost,
    ]
    assert costs == pytest.approx([14.485281] * 5, rel=1e-4)
    assert np.isnan(weights).any() == math.isnan(weight)


def test_zero_may_be_free(device: str) -> None:
    weights = np.full((9, 9), 100)
    weights[:, 4] = 0
    rules = {"zero": "free", "device": device, **RASTER}
    grid = gw.Map(weights, **rules)
    costs = [
        gw.path(weights, (0, 0), (8, 8), **rules).cost,
        gw.paths(weights[None], (0, 0), (8, 8), **rules).costs[0],
        gw.fields(weights[None], (8, 8), **rules)[0, 0, 0],
        pickle.loads(pickle.dumps(grid)).path((0, 0), (8, 8)).cost,
        gw.path(weights // 100, (0, 0), (8, 8), costs={1: 100}, **rules).cost,
        gw.path(weights + 1, (0, 0), (8, 8), costs={101: 100, 1: 0}, **rules).cost,
    ]
    assert costs == pytest.approx([700] * 6, rel=1e-4)
    assert np.array_equal(grid.weights, weights)
    grid[4] = np.nan
    grid[[0, 0], [0, 1]] = 0
    assert grid[0, :3].tolist() == [0, 0, 100] and np.isinf(grid[4]).all()
    assert not grid.reachable((0, 0), (8, 8)) and grid.path((0, 0), (0, 1)).cost < 1e-6
    masked = np.ma.masked_array(weights, np.indices((9, 9))[0] == 4)
    assert not gw.path(masked, (0, 0), (8, 8), **rules)


def test_free_cells_agree_with_dijkstra() -> None:
    weights = random_weights(10, SHAPE, "floats")
    right = dijkstra(graph_of(np.maximum(weights, 1e-12)).T, indices=0).reshape(SHAPE)
    found = gw.Map(weights, zero="free").field((0, 0)).costs
    np.testing.assert_allclose(found, right, rtol=1e-4, atol=1e-6)
