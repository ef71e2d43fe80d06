"""Arrays of every type and layout, and input that must be refused with its cause."""

import gc
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from reference import assert_close, costs_to, random_weights

import gridwave as gw

WEIGHTS = random_weights(1, (20, 30))
ONES = np.ones((4, 6))


class OnlyDlpack:
    """A tensor of some other library."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.array = array

    def __dlpack__(self, **options: Any) -> Any:
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()


class OnRocm(OnlyDlpack):
    """A tensor on a device that is neither the host nor CUDA's."""

    def __dlpack_device__(self) -> Any:
        return 10, 0


def unaligned(weights: NDArray[Any]) -> NDArray[Any]:
    packed = b"\0" + weights.astype(np.float32).tobytes()
    return np.frombuffer(packed, np.float32, offset=1).reshape(weights.shape)


FORMS: dict[str, Callable[[NDArray[Any]], Any]] = {
    "fortran": np.asfortranarray,
    "reversed": lambda weights: weights[..., ::-1].copy()[..., ::-1],
    "strided": lambda weights: weights.astype(np.float32).repeat(3, -1)[..., ::3],
    "unaligned": unaligned,
    "lists": lambda weights: weights.tolist(),
    "infinite walls": lambda weights: np.where(weights > 0, weights, np.inf),
    "NaN walls": lambda weights: np.where(weights > 0, weights, np.nan),
    "masked": lambda weights: np.ma.masked_invalid(np.where(weights > 0, weights, np.nan)),
    "dlpack": lambda weights: OnlyDlpack(weights.astype(np.int16)),
}


@pytest.mark.parametrize(
    "form", [*FORMS, *["i1", "u2", ">u2", "i4", "i8", "u8", "f2", "f4", ">f4", "f8", "g"]]
)
def test_any_type_and_layout_gives_the_same(form: str) -> None:
    def convert(weights: NDArray[Any]) -> Any:
        return FORMS[form](weights) if form in FORMS else weights.astype(form)

    right = costs_to(WEIGHTS, (19, 29))
    assert_close(gw.Map(convert(WEIGHTS)).field((19, 29)).costs, right, ONES)
    assert_close(gw.path(convert(WEIGHTS), (0, 0), (19, 29)).cost, right[0, 0], ONES)
    assert_close(gw.fields(convert(np.stack([WEIGHTS] * 2)), (19, 29)), [right] * 2, ONES)


def test_bools_and_large_integers_keep_their_meaning() -> None:
    assert gw.path(np.array([[2, 255, 1]], np.uint8).view(bool), (0, 0), (0, 2)).cost == 2
    assert gw.path([[True, False, True]], (0, 0), (0, 2)).outcome == "no-path"
    assert gw.path([[1, 256, 1000]], (0, 0), (0, 2)).cost == 1256
    assert gw.path(ONES, np.array([0.0, 0.0]), [np.uint8(0), np.int64(5)]).cost == 5


def test_nothing_in_gives_nothing_out() -> None:
    grid = gw.Map(ONES)
    assert grid.paths([], []).costs.shape == gw.paths(ONES[None][:0], [], []).costs.shape == (0,)
    assert grid.fields([]).shape == gw.fields(ONES[None][:0], []).shape == (0, 4, 6)
    assert grid.distances([], [(0, 0)]).shape == (0, 1)


def test_results_outlive_all_else() -> None:
    grid = gw.Map(WEIGHTS)
    arrays = (
        grid.field((0, 0)).costs[3:],
        grid.field((0, 0)).directions,
        grid.paths((0, 0), (1, 1)).costs,
    )
    copies = [array.copy() for array in arrays]
    del grid
    gc.collect()
    for _ in range(5):
        gw.Map(WEIGHTS).field((19, 29))
    assert all(map(np.array_equal, arrays, copies))


def test_fields_go_where_they_are_asked_to() -> None:
    out = np.zeros((2, 20, 30), np.float32)
    assert gw.Map(WEIGHTS).fields([(0, 0), (19, 29)], out=out) is out
    gw.fields(WEIGHTS[None], (1, 1), out=OnlyDlpack(out[:1]))
    assert_close(out, [costs_to(WEIGHTS, (1, 1)), costs_to(WEIGHTS, (19, 29))], WEIGHTS)


def with_weight(weight: float, shape: tuple[int, ...] = (4, 6)) -> NDArray[Any]:
    weights = np.ones(shape)
    weights[..., 1, 2] = weight
    return weights


GRID = gw.Map(ONES)
STACK = np.ones((3, 4, 6), np.uint8)
OUT = np.empty((3, 4, 6), np.float32)
ANY: Any = gw


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: gw.Map(with_weight(-9999)), ValueError, r"at \(1, 2\) is -9999.*masked_less"),
        (lambda: gw.Map(with_weight(-1e308)), ValueError, "masked_less"),
        (lambda: gw.Map([[np.nan, -1]]), ValueError, r"at \(0, 1\) is -1"),
        (lambda: gw.Map(with_weight(0.5), costs={1: 2}), ValueError, "has `costs`"),
        (lambda: gw.Map(with_weight(np.nan), costs={0: 2}), ValueError, "0 is not a wall"),
        (lambda: ANY.Map(ONES, zero="cheap"), ValueError, "'wall', 'free'"),
        (lambda: GRID.path((0, 0), (1, 1), zero="free"), ValueError, "give it to Map"),
        (lambda: GRID.reachable([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "do not match"),
        (lambda: GRID.regions([(0, 0), (4, 0)]), ValueError, r"cells\[1\] \(4, 0\)"),
        (lambda: GRID.__setitem__(([0, 1], [0, 2]), [2, -3]), ValueError, r"\(1, 2\) is -3"),
        (lambda: GRID.__setitem__(([0, 4], [0, 2]), 2), IndexError, "out of bounds"),
        (lambda: gw.fields(STACK, (0, 0), out=OnRocm(OUT)), ValueError, "device type is 10"),
        (lambda: GRID.fields([(0, 0)] * 3, directions=OnRocm(STACK)), ValueError, "CUDA device"),
        (lambda: gw.Map(with_weight(-1).astype(int)), ValueError, r"at \(1, 2\) is -1"),
        (lambda: gw.Map(with_weight(1e-60)), ValueError, "from 1e-20"),
        (lambda: gw.Map(with_weight(1e60)), ValueError, "from 1e-20"),
        (lambda: gw.path(with_weight(1e10), (0, 0), (0, 1)), ValueError, "2000000000 times"),
        (lambda: gw.fields(with_weight(-1, (3, 4, 6)), (0, 0)), ValueError, r"map 0.*\(1, 2\)"),
        (lambda: gw.Map(np.ones(5)), ValueError, r"\(H, W\), not \(5,\)"),
        (lambda: gw.Map(np.ones((0, 5))), ValueError, "0x5"),
        (lambda: gw.Map([[1, 2], [3]]), ValueError, "must form an array"),
        (lambda: gw.Map("level.png"), TypeError, "weights must be bools"),
        (lambda: gw.Map(None), TypeError, "not NoneType"),
        (lambda: gw.Map(ONES + 1j), TypeError, "complex"),
        (lambda: ANY.Map(ONES, moves="five"), ValueError, "'four'.*not 'five'"),
        (lambda: ANY.Map(ONES, move="four"), TypeError, "try 'moves'"),
        (lambda: ANY.Map(ONES, smooth="no"), TypeError, "True or False"),
        (lambda: gw.Map(ONES, device="tpu"), ValueError, "'tpu'"),
        (lambda: gw.Map(ONES, device=99), gw.DeviceError, "GPU"),
        (lambda: gw.Map(ONES, threads=0), ValueError, "threads"),
        (lambda: gw.Map(ONES, agent_size=2**32 + 1), ValueError, "agent_size"),
        (lambda: gw.Map(ONES, costs={256: 1}), ValueError, "from 0 to 255"),
        (lambda: gw.Map(ONES, costs={2: 1e-60}), ValueError, "1e-20"),
        (lambda: gw.Map(ONES, links=[(0, 0, 1, 1)]), ValueError, "cost"),
        (lambda: gw.Map(ONES, block=[(0, 0, 2, 3)]), ValueError, r"\(2, 3\)"),
        (lambda: GRID.path((0, 0), (5, 3)), ValueError, r"goal \(5, 3\) is outside the 4x6"),
        (lambda: GRID.path((-1, 0), (0, 0)), ValueError, r"start \(-1, 0\) is outside"),
        (lambda: GRID.path((0, 2**32), (0, 0)), ValueError, "outside"),
        (lambda: GRID.path((0, 0.5), (0, 0)), ValueError, "whole numbers"),
        (lambda: GRID.path((0, 0, 0), (0, 0)), ValueError, "start must be"),
        (lambda: GRID.path("ab", (0, 0)), TypeError, "start must be"),
        (lambda: GRID.path((0, 0), []), ValueError, "at least one goal"),
        (lambda: GRID.path((0, 0), (1, 1), avoid=[(4, 1)]), ValueError, r"\(4, 1\).*4x6"),
        (lambda: GRID.path((0, 0), (1, 1), strategy="best"), ValueError, "best"),
        (lambda: GRID.path((0, 0), (1, 1), max_cost=-1), ValueError, "0 or more"),
        (lambda: GRID.paths([(0, 0), (0, 6)], (0, 0)), ValueError, r"starts\[1\] \(0, 6\)"),
        (lambda: GRID.paths([(0, 2**32)], (0, 0)), ValueError, "within the map"),
        (lambda: GRID.paths([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "2 starts and 3 goals"),
        (lambda: GRID.paths((0, 0), (1, 1), cells=False)[0], ValueError, "cells=False"),
        (lambda: GRID.field(ONES.T > 0), ValueError, r"mask of goals must have shape \(4, 6\)"),
        (lambda: GRID.field([(0, 0)], goal_costs=[1, 2]), ValueError, "2 goal_costs for 1"),
        (lambda: GRID.field((0, 0), dtype=int), TypeError, "float32 or float64"),
        (lambda: GRID.__setitem__((1, 2), -3), ValueError, r"\(1, 2\) is -3"),
        (lambda: GRID[4, 0], IndexError, "outside"),
        (lambda: gw.paths(ONES, (0, 0), (1, 1)), ValueError, r"\(B, H, W\)"),
        (lambda: gw.fields(STACK, [(0, 0)] * 2), ValueError, "2 goals for 3 maps"),
        (lambda: gw.fields(STACK, (0, 0), out=OUT[:2]), ValueError, r"shape \(3, 4, 6\)"),
        (lambda: gw.fields(STACK, (0, 0), out=STACK), TypeError, "float32"),
        (lambda: gw.fields(STACK, (0, 0), out=OUT[::-1]), ValueError, "contiguous"),
        (lambda: gw.fields(STACK, (0, 0), out=OnlyDlpack(OUT[::-1])), ValueError, "contiguous"),
        (
            lambda: gw.fields(STACK, (0, 0), out=np.broadcast_to(OUT, OUT.shape)),
            ValueError,
            "read-only",
        ),
        (lambda: gw.load("a.png", threshold=1, weights=2), ValueError, "only one"),
    ],
)
def test_bad_input_names_its_cause(
    call: Callable[[], object], kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind, match=words):
        call()
    assert (GRID.weights == 1).all()


def test_masks_hold_in_lists_and_stacks() -> None:
    masked = np.ma.masked_equal([[1, 5, 1]], 5)
    assert gw.paths([masked], (0, 0), (0, 2)).costs[0] == np.inf
    with pytest.raises(ValueError, match="0 is not a wall"):
        gw.paths(masked[None], (0, 0), (0, 2), zero="free", costs={1: 2})


def test_edits_that_the_table_cannot_serve_are_taken_back() -> None:
    grid = gw.Map(np.array([[1, 2, 1]], "u1"), costs={2: 1e9, 3: 0.01})
    with pytest.raises(ValueError, match="weights run from"):
        grid[0, 0] = 3
    assert grid.path((0, 0), (0, 2)).cost == 1e9 + 1
    grid = gw.Map(np.array([[1, 0, 3]], "u1"), zero="free", costs={}, links=[(0, 0, 0, 2, 2)])
    with pytest.raises(ValueError, match="a link costs"):
        grid.add_edges(links=[(0, 0, 0, 2, 1e9)])
    assert grid.path((0, 0), (0, 2)).cost == 2


def test_a_free_byte_is_not_saved_as_a_wall(tmp_path: Any) -> None:
    grid = gw.Map(np.array([[1, 0, 1]], "u1"), zero="free", costs={1: 2})
    with pytest.raises(ValueError, match="byte 0 is free"):
        grid.save(tmp_path / "free.png")


def test_a_limit_admits_free_steps_beside_the_heaviest_weights() -> None:
    weights = np.zeros((1, 1002))
    weights[0, -2:] = 1, 1e9
    grid = gw.Map(weights, zero="free")
    assert grid.path((0, 0), (0, 999), max_cost=0).cost == 0
    assert len(grid.field((0, 0), outward=True, max_cost=0).cells) == 1000
    absent = gw.Map(np.array([[1, *[0] * 9000, 3]], "u1"), zero="free", costs={2: 1e9})
    assert absent.path((0, 0), (0, 9000), max_cost=0).cost == 0


def test_later_paths_read_their_ends_as_the_first_does() -> None:
    grid = gw.Map(np.ones((5, 700), np.uint8), moves="four")
    for _ in range(3):
        assert grid.path((4, 0), np.array([4, 699])).cells.tolist() == [[4, x] for x in range(700)]
        assert grid.path((1, 2), [1, 3]).cells.tolist() == [[1, 2], [1, 3]]
        assert grid.path((1.0, 2.0), [(4, 9), (0, 2)]).goal_index == 1
        with pytest.raises(ValueError, match=r"goal \(5, 0\) is outside"):
            grid.path((0, 0), (5, 0))
        with pytest.raises(ValueError, match="outside"):
            grid.path((0, 2**40), (0, 0))
    grid[:, 1] = 0.5
    assert grid.path((0, 0), (0, 2)).cost == grid.path((0, 0), (0, 2)).cost == 1.5
