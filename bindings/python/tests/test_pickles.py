"""Every result comes back whole from a pickle, and so does what earlier releases pickled."""

import copy
import math
import pickle
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pytest
from reference import random_points, random_weights

import gridwave as gw

RELEASES = Path(__file__).parents[3] / "tests/release"
WALL = [[1, 1, 0, 1, 1, 1], [1, 1, 0, 1, 1, 1], [1, 1, 5, 1, 1, 1]]
SHAPE = (190, 200)
Thing = TypeVar("Thing")


def revived(thing: Thing) -> Thing:
    again: Thing = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(thing))))
    return again


def assert_same(first: Any, second: Any, names: str) -> None:
    for name in (*names.split(), "strategy", "device"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name), strict=True)


def assert_same_path(first: gw.Path, second: gw.Path) -> None:
    assert_same(first, second, "outcome cost goal_index cells waypoints jumps")


@pytest.fixture
def grid() -> gw.Map:
    ends = random_points(1, 60, SHAPE).reshape(-1, 4)
    links = np.column_stack([ends, np.full(len(ends), 2.5)])
    return gw.Map(random_weights(2, SHAPE), links=links, wrap="xy")


@pytest.mark.parametrize("smooth", [False, True])
def test_paths_come_back_whole(grid: gw.Map, smooth: bool) -> None:
    paths = grid.paths(random_points(3, 30, SHAPE), random_points(4, 30, SHAPE), smooth=smooth)
    for other in revived(paths), copy.deepcopy(paths):
        assert_same(paths, other, "costs outcomes found cells offsets next")
        for path, again in zip(paths, other, strict=True):
            assert_same_path(path, revived(again))
    assert any(path.jumps.any() for path in paths) and not paths.found.all()
    bare = revived(grid.paths((0, 0), (1, 1), cells=False))
    assert bare.costs[0] == pytest.approx(grid.path((0, 0), (1, 1)).cost, rel=1e-4)
    with pytest.raises(ValueError, match="cells=False"):
        bare[0]


@pytest.mark.parametrize("outward", [False, True])
@pytest.mark.parametrize("max_cost", [None, 90])
def test_a_field_comes_back_whole(grid: gw.Map, outward: bool, max_cost: float | None) -> None:
    field = grid.field([(0, 0), (189, 199)], outward=outward, max_cost=max_cost)
    other = revived(field)
    assert_same(field, other, "costs directions nearest cells cell_costs")
    cells = [(0, 0), *random_points(5, 20, SHAPE), *field.cells[:: len(field.cells) // 60]]
    for cell in cells:
        assert_same_path(field.path(cell), other.path(cell))
    assert any(field.path(cell).jumps.any() for cell in cells)
    with pytest.raises(ValueError, match="directions=False"):
        revived(grid.field((0, 0), directions=False)).path((1, 1))


def test_a_range_is_pickled_without_the_rest_of_its_map() -> None:
    field = gw.Map(np.ones((1000, 1000), bool)).field((500, 500), max_cost=5)
    assert len(pickle.dumps(field)) < 100_000


def test_what_release_1_1_pickled_opens_whole() -> None:
    stored = pickle.loads((RELEASES / "1.1/python.pickle").read_bytes())
    grid = stored["bytes"]
    assert grid.weights.tolist() == WALL and grid.weights.dtype == np.uint8
    assert {name: rows.tolist() for name, rows in grid.edges.items()} == {
        "links": [[0, 1, 0, 3, 9.5]],
        "block": [[0, 4, 0, 3]],
        "thin_walls": [[0, 0, 1, 0]],
    }
    assert grid.path((0, 0), (0, 5)).cost == 9.5
    assert grid.path((0, 0), (1, 4)).outcome == "goal-blocked"
    assert (stored["real"].weights * 4).tolist() == WALL
    assert stored["real"].path((0, 0), (0, 5)).cost == pytest.approx(1.75 + 0.75 * math.sqrt(2))
    # That release let an edit put a fraction in a map that has a cost table.
    assert stored["widened"][0, 0] == 0.5
    assert stored["widened"].path((0, 1), (0, 0), costs=None).cost == 0.5

    path = stored["path"]
    assert (path.outcome, path.cost, path.goal_index, path.device) == ("found", 3.5, 1, "cpu")
    assert path.cells.tolist() == [[0, 0], [0, 1], [0, 3], [0, 4], [0, 5]]
    assert path.waypoints[path.jumps].tolist() == [[0, 3]] and path.strategy in gw.strategies()
    assert not stored["no path"] and stored["no path"].cells.shape == (0, 2)
    assert stored["smoothed"].waypoints.tolist() == [[0, 0], [3, 8]]
    assert_same_path(path, revived(path))
