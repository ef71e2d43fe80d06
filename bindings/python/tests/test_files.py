"""Files as people have them, and points in metres."""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import gridwave as gw

REPORTS = Path(__file__).parents[3] / "tests/cli/reports"


def test_a_robot_map_has_points_in_metres() -> None:
    loaded = gw.load(REPORTS / "nan-yaw.yaml")
    for robot in loaded, pickle.loads(pickle.dumps(loaded)):
        assert (robot.resolution, robot.origin) == (0.05, (-3.2, -1.5, 0))
        assert robot.to_cells([(-3.2, -1.5), (-2.46, -0.91)]).tolist() == [[11, 0], [0, 14]]
        path = robot.path(robot.to_cells((-3.19, -0.91)), robot.to_cells((-2.46, -0.91)))
        assert path.cost == pytest.approx(24.970563)
        ends = robot.to_metres(path.cells)[[0, -1]]
        assert ends == pytest.approx(np.array([[-3.175, -0.925], [-2.475, -0.925]]))
    with pytest.raises(ValueError, match=r"\(0, 0\) is outside .* from \(-3.175, -1.475\) to"):
        loaded.to_cells((0, 0))
    with pytest.raises(ValueError, match="not finite"):
        loaded.to_cells((math.nan, 0))


def test_only_some_files_have_a_frame() -> None:
    assert gw.load(REPORTS / "gdal.asc").to_metres((2, 0)).tolist() == [402012.5, 5120012.5]
    plain = gw.load("open:4")
    assert plain.resolution is None and plain.origin is None
    with pytest.raises(ValueError, match="no frame"):
        plain.to_cells((0, 0))


@pytest.mark.parametrize(
    ("name", "words", "cost"),
    [("unknown.pgm", "`threshold` 128 opens it", 24.970563), ("unknown.yaml", "free_thresh", 14)],
)
def test_unknown_space_is_warned_of(name: str, words: str, cost: float) -> None:
    with pytest.warns(UserWarning, match=words):
        assert gw.load(REPORTS / name).path((0, 0), (0, 14)).cost == pytest.approx(cost)


def test_a_first_column_that_counts_can_be_read_as_weights() -> None:
    with pytest.raises(gw.FileError, match="`labels=False`"):
        gw.load(REPORTS / "index-column.csv")
    assert gw.load(REPORTS / "index-column.csv", labels=False)[:, 0].tolist() == [0, 1, 2, 3]


def test_a_grid_that_is_inside_out_can_be_inverted() -> None:
    with pytest.warns(UserWarning, match="`invert`"):
        gw.load(REPORTS / "zero-floor.csv")
    inverted = gw.load(REPORTS / "zero-floor.csv", invert=True)
    assert inverted.path((1, 1), (3, 6)).cost == pytest.approx(10.414214)


@pytest.mark.parametrize("name", ["free.png", "free.csv"])
def test_free_cells_load_and_save(tmp_path: Path, name: str) -> None:
    channel = gw.load(REPORTS / "free-channel.csv", zero="free", moves="all", mean_step=True)
    assert channel.path((0, 0), (8, 8)).cost == pytest.approx(700)
    weights = [[5, 0, 0, 7], [9, math.inf, math.inf, 1e9]]
    gw.Map(weights, zero="free").save(tmp_path / name)
    assert gw.load(tmp_path / name, zero="free").weights.tolist() == weights
    assert gw.load(tmp_path / name).path((1, 0), (0, 3)).cost == pytest.approx(12)


def test_a_files_walls_are_never_free() -> None:
    walled = gw.load(REPORTS / "sized.txt", zero="free")
    assert walled.weights[1].tolist() == [math.inf, 1, 1, math.inf, 1, math.inf]
    with pytest.raises(ValueError, match="costs must list"):
        gw.load(REPORTS / "sized.txt", zero="free", costs={1: 0})


def test_step_costs_are_saved_in_a_png(tmp_path: Path) -> None:
    costs = np.random.default_rng(1).uniform(1, 9, (8, 5, 7)).astype(np.float32)
    costs[2, 1, 1] = math.inf
    grid = gw.Map(np.ones((5, 7), np.uint8), step_costs=costs)
    grid.save(tmp_path / "steps.png")
    reopened = gw.load(tmp_path / "steps.png").step_costs
    assert reopened is not None and (reopened[:] == costs).all()
    with pytest.raises(ValueError, match="cannot hold step costs"):
        grid.save(tmp_path / "steps.csv")
