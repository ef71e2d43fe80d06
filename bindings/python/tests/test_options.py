"""Each option, edit and file, on a map that is small enough to work out by eye."""

import copy
import math
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from reference import assert_close, costs_to, random_weights

import gridwave as gw

# A wall with a gap in its last row, and a cell of weight 5 in the gap.
WALL = np.array([[1, 1, 0, 1, 1, 1], [1, 1, 0, 1, 1, 1], [1, 1, 5, 1, 1, 1]], np.uint8)
ROOT_TWO = math.sqrt(2)


@pytest.mark.parametrize(
    ("options", "outcome", "cost", "end"),
    [
        ({}, "found", 13, (0, 5)),
        ({"moves": "no-corners"}, "found", 7 + 3 * ROOT_TWO, (0, 5)),
        ({"moves": "all", "equal_diagonals": True}, "found", 9, (0, 5)),
        ({"moves": "hex-odd-rows"}, "found", 11, (0, 5)),
        ({"costs": {5: 1.5}}, "found", 9.5, (0, 5)),
        ({"costs": {0: 2}}, "found", 6, (0, 5)),
        ({"costs": {5: "wall"}}, "no-path", math.inf, None),
        ({"wrap": "x"}, "found", 1, (0, 5)),
        ({"wrap": "y"}, "found", 11, (0, 5)),
        ({"avoid": [(2, 3)]}, "no-path", math.inf, None),
        ({"avoid": {(2, 3)}, "partial": True}, "partial", 8, (2, 2)),
        ({"within": 2}, "found", 11, None),
        ({"max_cost": 12.9}, "no-path", math.inf, None),
        ({"max_cost": 13}, "found", 13, (0, 5)),
        ({"agent_size": 2}, "goal-blocked", math.inf, None),
    ],
)
@pytest.mark.filterwarnings("ignore:.*blocked")
def test_an_option_holds_in_every_call(
    options: dict[str, Any], outcome: str, cost: float, end: Any, device: str
) -> None:
    grid = gw.Map(WALL, moves="four", device=device)
    every: dict[str, Any] = {"moves": "four", "device": device, **options}
    for path in (
        grid.path((0, 0), (0, 5), **options),
        grid.path((0, 0), (0, 5), **options),
        grid.paths((0, 0), [(0, 5)], **options)[0],
        gw.Map(WALL, **every).path((0, 0), (0, 5)),
        gw.paths(WALL[None], (0, 0), (0, 5), **every)[-1],
    ):
        assert path.outcome == outcome and path.cost == pytest.approx(cost, rel=2e-6)
        assert end is None or tuple(path.cells[-1]) == end
    assert grid.distances((0, 0), (0, 5), **options) == pytest.approx(cost, rel=2e-6)
    if outcome != "partial":
        for costs in (
            grid.field((0, 5), **options).costs,
            grid.fields([(0, 5)], **options)[0],
            gw.fields(WALL[None], (0, 5), **every)[0],
        ):
            assert costs[0, 0] == pytest.approx(cost, rel=2e-6)


def test_blocked_starts_are_outcomes_or_are_moved() -> None:
    grid = gw.Map(WALL, moves="four")
    assert grid.path((0, 2), (0, 5)).outcome == "start-blocked"
    assert grid.path((0, 2), (0, 5)).cells.shape == (0, 2)
    assert grid.path((0, 2), (0, 5), move_start=True).cells[0].tolist() == [0, 1]
    assert grid.path((0, 2), (0, 5), walk_out=True).cells[0].tolist() == [0, 3]


def test_smoothing_gives_waypoints() -> None:
    weights = np.ones((10, 20), bool)
    for path in (
        gw.path(weights, (0, 0), (9, 19), smooth=True),
        gw.paths(weights[None], (0, 0), (9, 19), smooth=True)[0],
    ):
        assert path.waypoints.tolist() == [[0, 0], [9, 19]]
        assert path.cost == pytest.approx(math.hypot(9, 19))


def test_goals_may_be_several_or_rectangles() -> None:
    grid = gw.Map(WALL, moves="four")
    path = grid.path((0, 0), [(0, 5), (2, 1)])
    assert (path.goal_index, path.cost) == (1, 3)
    assert grid.path((0, 0), (0, 4, 3, 2)).cells[-1].tolist() == [2, 4]
    field = grid.field([(0, 0), (0, 5)], goal_costs=[100, -1])
    assert (field.costs[0, 0], field.nearest[0, 0]) == (12, 1)
    near = grid.field((0, 0), stops=[(0, 1)])
    assert np.argwhere(np.isfinite(near.costs)).tolist() == [[0, 0], [0, 1], [1, 0]]
    assert grid.field((2, 2), outward=True).costs[2, 3] == 1
    assert grid.field((2, 2)).costs[2, 3] == 5


def test_edges_come_and_go() -> None:
    grid = gw.Map(WALL, moves="four", links=[(0, 1, 0, 3, 0.5)])
    path = grid.path((0, 0), (0, 5))
    assert (path.cost, path.waypoints[path.jumps].tolist()) == (3.5, [[0, 3]])
    assert grid.field((0, 5)).directions[0, 1] == gw.LINK_DIRECTION
    assert grid.edges["links"].tolist() == [[0, 1, 0, 3, 0.5]]
    grid.remove_edges(links=[(0, 1, 0, 3)])
    grid.add_edges(block=[(2, 2, 2, 3)])
    assert not grid.reachable((0, 0), (0, 5)) and grid.reachable((0, 5), (0, 0))
    grid.add_edges(thin_walls=[(2, 1, 2, 2)])
    assert not grid.path((0, 5), (0, 0))
    assert grid.line_of_sight((2, 2), (2, 5)) and not grid.line_of_sight((2, 0), (2, 5))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        (np.s_[10:20, 5:9], 0),
        (np.s_[3, -4], 7),
        (np.s_[5], np.arange(40)),
        (np.s_[25:2:-3, ::2], True),
        (np.s_[4:4, 3:], 9),
        (np.s_[..., 7], np.inf),
        (np.s_[[1, 2], [8, 9]], [2.5, 300]),
        (np.eye(30, 40, dtype=bool), 0.25),
        (np.tri(30, 40, -9, dtype=bool), 3),
        (np.s_[[-1, 20, 20], [3, -7, -7]], [2, 3, 4]),
        (np.s_[[[3], [17]], [5, 6, 30]], [[0], [255]]),
        (np.s_[[4, 22]], np.arange(40)),
        (np.s_[2:9, np.arange(40) % 9 == 3], 2),
        (np.s_[None, 6, ...], 8),
        (np.s_[[], []], 0.5),
    ],
)
@pytest.mark.parametrize("kind", ["bytes", "floats"])
def test_edits_index_as_numpy_does(key: Any, value: Any, kind: str) -> None:
    weights = random_weights(1, (30, 40), kind)
    grid = gw.Map(weights, links=[(0, 0, 0, 1, 1000)])
    before = grid.field((29, 39)).costs
    kept = before.copy()
    grid[key] = value
    right = weights.astype(np.float32)
    right[key] = value
    right[np.isinf(right)] = 0
    assert (grid.weights == right).all() and np.array_equal(grid[key], right[key])
    assert len(grid.edges["links"]) == 1
    grid.remove_edges(links=grid.edges["links"])
    assert_close(grid.field((29, 39)).costs, costs_to(right, (29, 39)), right)
    assert (before == kept).all()


@pytest.mark.parametrize("key", [(2, 2), np.s_[2, 2:4], ([2], [2]), WALL == 5])
def test_a_map_with_costs_refuses_what_bytes_cannot_hold(key: Any) -> None:
    grid = gw.Map(WALL.astype(float), moves="four", costs={5: 1.5})
    for weight in 2.5, 256:
        with pytest.raises(ValueError, match="has `costs`"):
            grid[key] = weight
    assert grid.path((0, 0), (0, 5)).cost == 9.5
    grid[key] = 1.0
    assert grid.path((0, 0), (0, 5)).cost == 9
    grid[key] = np.nan
    assert not grid.path((0, 0), (0, 5))


def test_a_map_copies_its_weights_and_can_be_pickled() -> None:
    weights = WALL.copy()
    grid = gw.Map(weights, moves="four")
    weights[:] = 0
    assert grid.path((0, 0), (0, 5)).cost == 13
    grid.add_edges(links=[(0, 0, 0, 4, 2)])
    for other in pickle.loads(pickle.dumps(grid)), copy.copy(grid):
        assert pickle.loads(pickle.dumps(other.path((0, 0), (0, 5)))).cost == 3
        other[:] = 0
    assert (np.asarray(grid) == WALL).all()


def test_maps_are_saved_loaded_and_generated(tmp_path: Path) -> None:
    file = tmp_path / "lével 1,2.png"
    gw.Map(WALL).save(file)
    loaded = gw.load(file, moves="four")
    loaded.prepare()
    assert (loaded.weights == WALL).all() and loaded.path((0, 0), (0, 5)).cost == 13
    assert gw.load("terrain:64").shape == (64, 64)
    picture = tmp_path / "greys.pgm"
    picture.write_bytes(b"P5 3 1 255\n\x00\x64\xff")
    assert gw.load(picture, threshold=50).weights.tolist() == [[0, 1, 1]]
    assert gw.load(picture, threshold=50, invert=True).weights.tolist() == [[1, 1, 0]]
    assert gw.load(picture, weights=9).weights.tolist() == [[0, 6, 1]]
    legend = {"#000000": 4, (100, 100, 100): "wall", "ffffff": 2}
    assert gw.load(picture, legend=legend).weights.tolist() == [[4, 0, 2]]
    with pytest.raises(gw.FileError, match="missing 1,2"):
        gw.load(tmp_path / "missing 1,2.png")
    with pytest.raises(gw.FileError, match="nowhere"):
        loaded.save(tmp_path / "nowhere" / "level.png")


def test_files_keep_real_weights_and_edges(tmp_path: Path) -> None:
    text, picture = tmp_path / "level.txt", tmp_path / "level.png"
    text.write_text(".~T\n...\n")
    grid = gw.load(text, symbols={".": 1, "~": 2.5, "T": "wall"})
    grid.add_edges(links=[(0, 0, 1, 2, 0.5)])
    grid.save(picture)
    loaded = gw.load(picture)
    assert loaded.weights.tolist() == [[1, 2.5, 0], [1, 1, 1]]
    assert loaded.path((0, 0), (1, 2)).cost == 0.5


def test_a_doubtful_image_warns(tmp_path: Path) -> None:
    picture = tmp_path / "dark.pgm"
    picture.write_bytes(b"P5 20 20 255\n" + b"\x00" * 200 + b"\x64" * 200)
    with pytest.warns(UserWarning, match="wall|`threshold`"):
        gw.load(picture)
