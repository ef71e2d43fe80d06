"""Step costs, against SciPy's Dijkstra, and those of real ground against their formulas."""

import math
import pickle
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from reference import SQUARE_MOVES, graph_of, random_points, random_weights
from scipy.sparse.csgraph import dijkstra

import gridwave as gw

SHAPE = (29, 41)
WEIGHTS = random_weights(1, SHAPE)
LENGTHS = np.hypot(*np.transpose(gw.STEPS))


def random_steps(seed: int) -> NDArray[np.float32]:
    dice = np.random.default_rng(seed)
    costs = np.exp(dice.uniform(-2, 3, (8, *SHAPE))).astype(np.float32)
    return np.where(dice.random(costs.shape) < 0.15, np.float32(np.inf), costs)


def step_graph(weights: NDArray[Any], costs: NDArray[Any], moves: str = "no-corners") -> Any:
    graph = graph_of(weights, moves).tocoo()
    tails, heads = (np.column_stack(np.divmod(end, SHAPE[1])) for end in (graph.row, graph.col))
    directions = [gw.STEPS.index(tuple(step)) for step in (heads - tails).tolist()]
    graph.data = costs[directions, tails[:, 0], tails[:, 1]].astype(float)
    return graph.tocsr()


def assert_right(grid: gw.Map, graph: Any) -> None:
    out, back = (dijkstra(each, indices=0).reshape(SHAPE) for each in (graph, graph.T))
    assert np.isfinite(out).mean() > 0.5 and not np.allclose(out, back)
    ends = random_points(2, 15, SHAPE)
    for found, right in (
        (grid.field((0, 0), outward=True).costs, out),
        (grid.field((0, 0)).costs, back),
        (grid.fields([(0, 0)])[0], back),
        (grid.paths(ends, (0, 0)).costs, back[tuple(ends.T)]),
        (grid.distances((0, 0), ends)[0], out[tuple(ends.T)]),
        ([grid.path((0, 0), end).cost for end in ends], out[tuple(ends.T)]),
    ):
        np.testing.assert_allclose(found, right, rtol=1e-4, atol=1e-6)
    assert np.array_equal(grid.reachable(ends, (0, 0)), np.isfinite(back[tuple(ends.T)]))
    cells = grid.path((0, 0), np.argwhere(np.isfinite(out))[-1]).cells @ (SHAPE[1], 1)
    assert graph[cells[:-1], cells[1:]].sum() == pytest.approx(out.flat[cells[-1]], 1e-4)


@pytest.mark.parametrize("moves", SQUARE_MOVES)
def test_step_costs_agree_with_dijkstra(moves: Any, device: str) -> None:
    costs = random_steps(3)
    grid = gw.Map(WEIGHTS, step_costs=costs, moves=moves, device=device)
    assert_right(grid, step_graph(WEIGHTS, costs, moves))
    grid.prepare()
    assert_right(grid, step_graph(WEIGHTS, costs, moves))
    plain = gw.path(WEIGHTS, (0, 0), (1, 1), moves=moves).cost
    assert grid.path((0, 0), (1, 1), ignore_step_costs=True).cost == pytest.approx(plain)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        (np.s_[2, 5, 6], 0.01),
        (np.s_[:, 10:20, 5:9], np.inf),
        (np.s_[1::2], 2),
        (np.s_[..., 7], np.nan),
        (np.s_[..., 3, 4], np.arange(1, 9)),
        (np.s_[4, ..., -2], 0.5),
        (np.s_[[0, 6], [3, 20], [30, 2]], [0.25, 40]),
        (np.s_[:, np.eye(*SHAPE, 3, dtype=bool)], 9),
        (np.s_[[], [], []], 1),
    ],
)
def test_step_costs_are_edited_as_an_array_is(key: Any, value: Any) -> None:
    costs = random_steps(4)
    grid = gw.Map(WEIGHTS, step_costs=costs)
    grid.field((0, 0))
    assert grid.step_costs is not None
    grid.step_costs[key] = costs[key] = value
    costs[np.isnan(costs)] = np.inf
    assert np.array_equal(grid.step_costs, costs)
    np.testing.assert_array_equal(grid.step_costs[key], costs[key], strict=True)
    right = dijkstra(step_graph(WEIGHTS, costs).T, indices=0).reshape(SHAPE)
    np.testing.assert_allclose(grid.field((0, 0)).costs, right, rtol=1e-4)


def test_step_costs_last_through_pickles_and_edits() -> None:
    costs, grid = random_steps(5), gw.Map(WEIGHTS)
    assert grid.step_costs is None
    grid.step_costs = costs
    grid[0, 1] = 0.5  # This makes a new map, of floats.
    for other in grid, pickle.loads(pickle.dumps(grid)):
        assert_right(other, step_graph(WEIGHTS, costs))
    grid.step_costs = None
    assert grid.step_costs is None and grid.path((0, 0), (0, 1)).cost == 0.5
    assert gw.path(WEIGHTS, (0, 0), (0, 1), step_costs=np.full(costs.shape, 7)).cost == 7


def test_steps_may_be_free() -> None:
    costs = random_steps(6)
    costs[costs < 0.5] = 0
    grid = gw.Map(np.where(WEIGHTS > 0, 1, np.inf), step_costs=costs, zero="free")
    assert np.array_equal(np.asarray(grid.step_costs), costs)
    assert_right(pickle.loads(pickle.dumps(grid)), step_graph(WEIGHTS, np.maximum(costs, 1e-12)))


def test_bad_step_costs_name_their_cause() -> None:
    grid = gw.Map(WEIGHTS, step_costs=random_steps(7))
    assert grid.step_costs is not None
    with pytest.raises(ValueError, match=r"shape \(8, 29, 41\), not \(29, 41, 8\)"):
        gw.Map(WEIGHTS, step_costs=np.ones((*SHAPE, 8)))
    with pytest.raises(ValueError, match=r"\(3, 9\)"):
        grid.step_costs[2, 3, 9] = -1
    with pytest.raises(ValueError, match="a cost for each step"):
        grid.path((0, 0), (1, 1), smooth=True)
    assert np.array_equal(grid.step_costs, random_steps(7))
    with pytest.raises(TypeError, match=r"step_costs is part of a map.*give it to Map"):
        grid.path((0, 0), (1, 1), step_costs=random_steps(7))  # type: ignore[call-arg]
    for shape in (5, (2.5, 3), (2, 3, 4), np.ones((2, 2), int)):
        with pytest.raises(TypeError, match="shape must be two integers"):
            gw.ground_steps(shape)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match=r"heights must have shape \(H, W\), not \(4,\)"):
        gw.ground_steps(heights=np.ones(4))
    with pytest.raises(ValueError, match="zero must be"):
        gw.ground_steps((3, 4), zero="open")  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="one shape"):
        gw.ground_steps((3, 4), heights=np.ones((4, 3)))
    with pytest.raises(ValueError, match="cell_size"):
        gw.ground_steps((3, 4), cell_size=(30, -30))


def test_real_ground_gives_step_costs() -> None:
    assert gw.ground_steps((2, 3))[:, 1, 1] == pytest.approx(LENGTHS)
    assert gw.ground_steps((3, 3), cell_size=(3, 4))[:3, 1, 1].tolist() == [3, 5, 4]
    assert gw.ground_steps(weights=[[1, 3, np.nan]])[2, 0, :2].tolist() == [2, math.inf]
    # At 60 degrees north, a degree of latitude is 111,412 metres and one of longitude 55,800.
    polar = gw.ground_steps((3, 3), cell_size=0.001, north=60.0015)
    assert polar[[0, 2], 1, 1] == pytest.approx([111.412, 55.8], rel=1e-4)
    heights = np.ma.masked_equal([[0, 6, -9999]], -9999)
    walk = gw.ground_steps(heights=heights, cell_size=30)
    seconds = [30 / (6 / 3.6 * math.exp(-3.5 * abs(slope + 0.05))) for slope in (0.2, -0.2)]
    assert [walk[2, 0, 0], walk[6, 0, 1], walk[2, 0, 1]] == pytest.approx([*seconds, math.inf])
    assert gw.ground_steps(heights=heights, cell_size=30, max_slope=0.1)[2, 0, 0] == math.inf


def test_ground_may_have_free_cells() -> None:
    weights = [[0, 0, 3, np.inf]]
    steps = gw.ground_steps(weights=weights, cell_size=2, zero="free")
    assert steps[2, 0, :3].tolist() == [0, 3, math.inf]
    assert gw.Map(weights, step_costs=steps, zero="free").path((0, 0), (0, 2)).cost == 3


def test_walking_times_over_heights_agree_with_dijkstra(device: str) -> None:
    rows, columns = np.indices(SHAPE)
    heights = 40 * np.sin(rows / 3) * np.cos(columns / 4) + 2 * columns
    graph = graph_of(np.ones(SHAPE)).tocoo()
    metres = 20 * graph.data
    slopes = (heights.flat[graph.col] - heights.flat[graph.row]) / metres
    graph.data = metres / (6 / 3.6 * np.exp(-3.5 * abs(slopes + 0.05)))
    assert 0.01 < (abs(slopes) > 0.55).mean() < 0.5
    graph.data[abs(slopes) > 0.55] = 0
    graph.eliminate_zeros()
    steps = gw.ground_steps(heights=heights, cell_size=20, max_slope=0.55)
    assert_right(gw.Map(np.ones(SHAPE), step_costs=steps, device=device), graph.tocsr())
