"""The tests' judge: a grid spelt out as a graph, for SciPy's Dijkstra."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import gridwave as gw

SQUARE_MOVES = ("no-corners", "one-corner", "all", "four")


def random_weights(seed: int, shape: tuple[int, ...], kind: str = "bytes") -> NDArray[Any]:
    """A fifth of the cells are walls, but never the first or the last of a map."""
    dice = np.random.default_rng(seed)
    weights: NDArray[Any] = {
        "flat": np.ones(shape, np.uint8),
        "bytes": dice.integers(1, 10, shape, np.uint8),
        "floats": np.exp(dice.uniform(-2, 3, shape)).astype(np.float32),
    }[kind]
    walls = dice.random(shape) < 0.2
    walls[..., :2, :2] = walls[..., -2:, -2:] = False
    weights[walls] = 0
    return weights


def random_points(seed: int, count: int, shape: tuple[int, ...]) -> NDArray[np.int64]:
    return np.random.default_rng(seed).integers(0, shape[-2:], (count, 2))


def graph_of(weights: NDArray[Any], moves: str = "no-corners", mean_step: bool = False) -> Any:
    height, width = weights.shape
    padded = np.pad(weights.astype(float), 1)

    def beside(down: int, across: int) -> NDArray[np.float64]:
        return padded[1 + down : 1 + down + height, 1 + across : 1 + across + width]

    sources, targets, costs = [], [], []
    for down, across in gw.STEPS:
        legal = (beside(0, 0) > 0) & (beside(down, across) > 0)
        if down and across:
            sides = (beside(down, 0) > 0).astype(int) + (beside(0, across) > 0)
            legal &= sides >= {"no-corners": 2, "one-corner": 1, "all": 0, "four": 3}[moves]
        paid = (beside(0, 0) + beside(down, across)) / 2 if mean_step else beside(down, across)
        sources.append(np.flatnonzero(legal))
        targets.append(np.flatnonzero(legal) + down * width + across)
        costs.append(paid[legal] * math.hypot(down, across))
    ends = np.concatenate(sources).astype(np.int32), np.concatenate(targets).astype(np.int32)
    return csr_array((np.concatenate(costs), ends), shape=(weights.size, weights.size))


def costs_to(weights: NDArray[Any], goal: Any, **rules: Any) -> NDArray[np.float64]:
    """From every cell to one goal."""
    if not weights[tuple(goal)]:
        return np.full(weights.shape, np.inf)
    index = goal[0] * weights.shape[1] + goal[1]
    return np.reshape(dijkstra(graph_of(weights, **rules).T, indices=index), weights.shape)


def walked_cost(weights: NDArray[Any], cells: NDArray[Any], **rules: Any) -> float:
    """What a path's cells cost, each of which must be a legal step from the last."""
    indexes = cells[:, 0] * weights.shape[1] + cells[:, 1]
    if len(indexes) == 1:
        return 0
    steps = graph_of(weights, **rules)[indexes[:-1], indexes[1:]]
    assert (steps > 0).all()
    return float(steps.sum())


def assert_close(found: Any, right: Any, weights: NDArray[Any]) -> None:
    """To the precision that is promised for such weights."""
    np.testing.assert_allclose(found, right, rtol=1e-4 if weights.dtype.kind == "f" else 2e-6)
