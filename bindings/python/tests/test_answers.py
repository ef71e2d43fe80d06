"""Every kind of query against SciPy's Dijkstra, and against the libraries that users come from."""

from typing import Any

import numpy as np
import pytest
from reference import (
    SQUARE_MOVES,
    assert_close,
    costs_to,
    random_points,
    random_weights,
    walked_cost,
)

import gridwave as gw

# Random goals are often walls.
pytestmark = pytest.mark.filterwarnings("ignore:.*blocked")

SHAPE = (37, 53)
END = (36, 52)


@pytest.fixture(params=["flat", "bytes", "floats"])
def kind(request: pytest.FixtureRequest) -> Any:
    return request.param


@pytest.fixture(params=[(moves, mean) for moves in SQUARE_MOVES for mean in (False, True)], ids=str)
def rules(request: pytest.FixtureRequest) -> dict[str, Any]:
    return {"moves": request.param[0], "mean_step": request.param[1]}


def test_a_map_answers_as_dijkstra_does(kind: str, rules: dict[str, Any], device: str) -> None:
    weights = random_weights(1, SHAPE, kind)
    grid = gw.Map(weights, device=device, **rules)
    starts, goals = random_points(2, 20, SHAPE), random_points(3, 20, SHAPE)
    right = np.stack([costs_to(weights, goal, **rules) for goal in goals])
    table = right[:, starts[:, 0], starts[:, 1]].T
    for start, goal, cost in zip(starts, goals, table.diagonal(), strict=True):
        for path in grid.path(start, goal), gw.path(weights, start, goal, **rules):
            assert_close(path.cost, cost, weights)
            assert bool(path) == np.isfinite(cost) == bool(len(path.cells))
            if path:
                assert_close(walked_cost(weights, path.cells, **rules), cost, weights)
                assert (path.cells[[0, -1]] == [start, goal]).all()
    assert_close(grid.paths(starts, goals).costs, table.diagonal(), weights)
    assert_close(grid.fields(goals), right, weights)
    assert_close(grid.field(goals).costs, right.min(0), weights)
    assert_close(
        grid.fields([goals[:3], goals[3:6]]), [right[:3].min(0), right[3:6].min(0)], weights
    )
    assert_close(grid.distances(starts, goals), table, weights)
    assert_close(grid.distances(starts[:2], goals), table[:2], weights)
    assert_close(grid.distances(starts[:3], goals[:2]), table[:3, :2], weights)


def test_a_stack_answers_as_dijkstra_does(kind: str, rules: dict[str, Any], device: str) -> None:
    maps = random_weights(4, (20, *SHAPE), kind)
    starts, goals = random_points(5, 20, SHAPE), random_points(6, 20, SHAPE)
    right = np.stack([costs_to(*item, **rules) for item in zip(maps, goals, strict=True)])
    assert_close(gw.fields(maps, goals, device=device, **rules), right, maps)
    paths = gw.paths(maps, starts, goals, device=device, **rules)
    assert_close(paths.costs, right[range(20), starts[:, 0], starts[:, 1]], maps)
    assert paths.found.any() and not paths.found.all()
    for weights, path, outcome in zip(maps, paths, paths.outcomes, strict=True):
        assert path.outcome == outcome
        if path:
            assert_close(walked_cost(weights, path.cells, **rules), path.cost, maps)


@pytest.mark.parametrize("spread", [0.5, 3])
def test_short_paths_on_a_large_array_are_optimal(rules: dict[str, Any], spread: float) -> None:
    """A long wall and a far road make some of the best ways leave the ground near their ends."""
    dice = np.random.default_rng(13)
    weights = np.exp(dice.uniform(-spread, spread, (150, 140))) * (dice.random((150, 140)) > 0.1)
    weights[70, 40:100], weights[:, 85], weights[60, 50:70] = 0, np.exp(-spread - 2), 99999
    goal = 72, 66
    weights[goal] = 1
    right = costs_to(weights, goal, **rules)
    for start in goal + dice.integers(-14, 15, (12, 2)):
        for dtype in np.float32, np.float64:
            path = gw.path(weights.astype(dtype), start, goal, **rules)
            assert_close(path.cost, right[tuple(start)], weights)
        assert_close(
            walked_cost(weights, path.cells, **rules) if path else np.inf, path.cost, weights
        )


def test_a_short_path_with_equal_diagonals_keeps_to_its_line() -> None:
    path = gw.path(np.ones((90, 90)), (40, 30), (40, 50), moves="all", equal_diagonals=True)
    assert path.waypoints.tolist() == [[40, 30], [40, 50]]


@pytest.mark.parametrize("weight", [-1, -np.inf, 1e-30, 1e30, 1e12])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_short_path_checks_weights_far_from_it(weight: float, dtype: Any) -> None:
    weights = np.ones((301, 299), dtype)
    weights[-1, -1] = weight
    with pytest.raises(ValueError, match="weight"):
        gw.path(weights, (0, 0), (1, 1))


def test_directions_lead_to_the_nearest_goal(device: str) -> None:
    weights, goals = random_weights(7, SHAPE), [(0, 0), END]
    grid = gw.Map(weights, device=device)
    field = grid.field(goals, dtype=np.float64)
    assert ((field.nearest == -1) == np.isinf(field.costs)).all()
    for cell in np.argwhere(np.isfinite(field.costs))[::50]:
        cells = [cell]
        while (direction := field.directions[tuple(cells[-1])]) != gw.NO_DIRECTION:
            cells.append(cells[-1] + gw.STEPS[direction])
        assert tuple(cells[-1]) == goals[field.nearest[tuple(cell)]]
        assert_close(walked_cost(weights, np.array(cells)), field.costs[tuple(cell)], weights)
        assert (field.path(cell).cells == cells).all()
    directions = np.empty((1, *SHAPE), np.uint8)
    gw.fields(weights[None], [goals], directions=directions, device=device)
    assert (directions[0] == field.directions).all()
    assert set(np.unique(grid.field(END).nearest)) == {-1, 0}


def test_a_named_strategy_runs_as_named(device: str) -> None:
    weights = random_weights(8, SHAPE, "flat")
    right = gw.path(weights, (0, 0), END, reproducible=True, device="cpu")
    assert right
    for name in gw.strategies().keys() - {"auto"}:
        if device == "gpu" or name.endswith("cpu") or name == "sequential":
            canonical = "corners" not in name
            path = gw.path(weights, (0, 0), END, reproducible=canonical, strategy=name)
            assert path.strategy == name and path.cost == pytest.approx(right.cost)
            assert not canonical or (path.cells == right.cells).all()


def test_pyastar2d_agrees() -> None:
    pyastar2d = pytest.importorskip("pyastar2d")
    weights = np.random.default_rng(9).uniform(1, 9, SHAPE).astype(np.float32)
    weights[5:30, 20] = np.inf
    for diagonal, moves in (False, "four"), (True, "all"):
        cells = pyastar2d.astar_path(weights, (0, 0), END, allow_diagonal=diagonal)
        rules: dict[str, Any] = {"moves": moves, "equal_diagonals": True}
        cost = weights[tuple(cells[1:].T)].sum()
        assert_close(gw.path(weights, (0, 0), END, **rules).cost, cost, weights)


def test_dijkstra3d_agrees() -> None:
    dijkstra3d = pytest.importorskip("dijkstra3d")
    weights = np.random.default_rng(10).uniform(1, 9, SHAPE).astype(np.float32)
    right = dijkstra3d.distance_field(weights, (3, 4), connectivity=4)
    assert_close(gw.Map(weights, moves="four").field((3, 4), outward=True).costs, right, weights)


def test_tcod_agrees() -> None:
    tcod = pytest.importorskip("tcod")
    weights = random_weights(11, SHAPE)
    costs = tcod.path.maxarray(SHAPE)
    costs[0, 0] = 0
    tcod.path.dijkstra2d(costs, weights, 1, None, out=costs)
    right = np.where(costs == np.iinfo(costs.dtype).max, np.inf, costs)
    assert_close(gw.Map(weights, moves="four").field((0, 0), outward=True).costs, right, weights)


def test_scikit_image_agrees() -> None:
    graph = pytest.importorskip("skimage.graph")
    weights = random_weights(12, SHAPE, "floats")
    right, _ = graph.MCP_Geometric(np.where(weights > 0, weights, np.inf)).find_costs([(0, 0)])
    assert_close(gw.Map(weights, moves="all", mean_step=True).field((0, 0)).costs, right, weights)


def test_any_angle_gives_true_distances() -> None:
    weights, goal = np.full((90, 120), 2.0), (20, 30)
    m = gw.Map(weights, any_angle=True)
    right = 2 * np.hypot(*(np.indices(weights.shape) - np.reshape(goal, (2, 1, 1))))
    np.testing.assert_allclose(m.field(goal).costs, right, rtol=0.003)
    np.testing.assert_allclose(
        gw.fields(weights[None], [goal], any_angle=True)[0], right, rtol=0.003
    )
    for path in m.path((80, 110), goal), gw.path(weights, (80, 110), goal, any_angle=True):
        assert path.cost == pytest.approx(200)
        assert path.waypoints.tolist() == [[80, 110], [20, 30]]
    assert m.paths([(80, 110)], [goal]).costs == pytest.approx([200])
    with pytest.raises(Exception, match="any_angle.*four moves"):
        m.path((0, 0), goal, moves="four")


@pytest.mark.parametrize("radius", [0.5, 1.2, 2.5])
def test_a_round_unit_goes_where_the_walls_leave_room(radius: float) -> None:
    walls = np.random.default_rng(13).random(SHAPE) < 0.02
    gaps = np.abs(np.indices(SHAPE)[..., None] - np.argwhere(walls).T[:, None, None]) - 0.5
    right = np.hypot(*np.maximum(gaps, 0)).min(axis=-1)
    m = gw.Map(~walls)
    np.testing.assert_allclose(m.wall_distances(), right, rtol=1e-6)
    goal = np.unravel_index(right.argmax(), SHAPE)
    costs = gw.Map(right >= radius).field(goal).costs
    np.testing.assert_array_equal(m.field(goal, radius=radius).costs, costs)
    for start in random_points(14, 20, SHAPE):
        assert gw.path(~walls, start, goal, radius=radius).cost == pytest.approx(
            costs[tuple(start)], rel=1e-5
        )
