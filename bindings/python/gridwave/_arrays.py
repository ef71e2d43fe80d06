"""The caller's weights and points, in the forms that the C library takes."""

from __future__ import annotations

import math
from collections.abc import Callable
from ctypes import c_char, c_void_p
from operator import index
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._gpu import Gpu, gpu_of, is_torch, torch_to_numpy
from ._native import FREE, MAX_SIDE

Shape = tuple[int, int]
_Made = TypeVar("_Made")

_BYTES, _FLOATS = np.dtype(np.uint8), np.dtype(np.float32)
_SEQUENCES, _NUMBERS = (tuple, list), (int, float, np.number)
_OUT_OF_RANGE = "a weight must be from 1e-20 to 1e+20, or 0 or infinity for a wall"
_HOW_TO_MASK = "To make walls of negative cells, pass np.ma.masked_less(weights, 0)"
_view_of: Callable[[Any], object] = (c_char * 0).from_buffer


def address_of(array: NDArray[Any]) -> object:
    """A contiguous array's address, as an argument that keeps the array alive."""
    return _view_of(array) if array.flags.writeable else array.ctypes.data_as(c_void_p)


def packed(array: NDArray[Any]) -> NDArray[Any]:
    """The array with no gaps. It is not copied if C can read it as it is."""
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned else array.copy()


def to_host(values: Any, what: str) -> NDArray[Any]:
    """Anything like an array of real numbers as a NumPy array, with no copy if it can."""
    if isinstance(values, np.ndarray):
        array = values
    elif gpu := gpu_of(values):
        array = gpu.download(values)
    elif is_torch(values):
        array = torch_to_numpy(values)
    elif hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        array = np.from_dlpack(values)
    else:
        try:
            masked = isinstance(values, (list, tuple)) and np.ma.MaskedArray in map(type, values)
            array = np.ma.stack(values) if masked else np.asarray(values)
        except ValueError as error:
            raise ValueError(f"{what} must form an array: {error}") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "V" and "float" in array.dtype.name:  # Such as JAX's bfloat16.
        return array.astype(np.float32)
    given = type(values).__name__ if array.dtype.kind == "O" and not array.ndim else array.dtype
    raise TypeError(f"{what} must be bools, integers or floats, not {given}")


# ---- Weights


def host_weights(weights: Any, free: bool = False) -> NDArray[Any]:
    """Bytes if they are bools or integers that fit, and else float32. They may have gaps or NaN.

    free: 0 costs nothing. That takes floats, since a byte of 0 is a wall.
    """
    array = weights if type(weights) is np.ndarray else to_host(weights, "weights")
    if free:
        floats = host_weights(array).astype(np.float32)
        floats[(floats == 0) & ~np.ma.getmaskarray(array)] = FREE
        return floats
    if type(array) is not np.ndarray:
        array = np.asarray(np.ma.filled(array, 0))
    dtype = array.dtype
    if dtype is _BYTES or dtype is _FLOATS:
        return array
    if dtype.kind == "b":
        return array.astype(np.uint8)
    array = to_host(array, "weights")
    if dtype.kind in "iu" and (not array.size or 0 <= np.bitwise_or.reduce(array, None) <= 255):
        return array.astype(np.uint8)
    # Rounding must not turn an open cell into a wall.
    try:
        with np.errstate(over="raise", under="raise"):
            return array.astype(np.float32)
    except FloatingPointError:
        hint = f". {_HOW_TO_MASK}" if (array < 0).any() else ""
        raise ValueError(_OUT_OF_RANGE + hint) from None


def gpu_weights(gpu: Gpu, weights: Any, free: bool = False) -> Any:
    """As host_weights(), but on the GPU and with no gaps."""
    if free:
        floats = gpu.convert(gpu_weights(gpu, weights), "float32")
        with gpu.scope():
            return gpu.replace(floats, floats == 0, FREE)
    array = gpu.adopt(weights)
    dtype = str(array.dtype).rpartition(".")[2]
    if dtype.startswith("complex"):
        raise TypeError(f"weights must be bools, integers or floats, not {dtype}")
    if dtype in ("bool", "uint8") or 0 in array.shape:
        return gpu.convert(array, "uint8")
    floats = gpu.convert(array, "float32")
    with gpu.scope():
        if "int" in dtype and floats.min() >= 0 and floats.max() <= 255:
            return gpu.convert(floats, "uint8")
        if dtype == "float64" and (_are_walls(floats) != _are_walls(array)).any():
            raise ValueError(_OUT_OF_RANGE)
    return floats


def _are_walls(weights: Any) -> Any:
    return (weights == 0) | (weights == math.inf)


def with_nan_as_wall(use: Callable[[Any], _Made], weights: Any, gpu: Gpu | None = None) -> _Made:
    """Gives the library some weights, and if it refuses NaN, gives them again with walls there.

    Looking for NaN beforehand would cost every caller a pass over the array.
    """
    try:
        return use(weights)
    except ValueError as error:
        refusal = error
    with gpu.scope() if gpu else np.errstate(invalid="ignore"):
        missing, negative = weights != weights, (weights < 0).any()  # noqa: PLR0124
        if not missing.any():
            raise ValueError(f"{refusal}. {_HOW_TO_MASK}") if negative else refusal
    walled = gpu.replace(weights, missing, 0) if gpu else np.where(missing, np.float32(0), weights)
    return with_nan_as_wall(use, walled, gpu)


def as_bytes(weights: NDArray[Any]) -> NDArray[np.uint8] | None:
    """Floats whose walls are 0 as bytes, if those can hold them."""
    fit = ((weights >= 0) & (weights <= 255) & (weights == weights.round())).all()
    return weights.astype(np.uint8) if fit else None


def zero_for_walls(weights: NDArray[Any]) -> NDArray[np.float32]:
    """Weights as floats, in which every wall is 0."""
    return np.where(weights < math.inf, weights, np.float32(0)).astype(np.float32, copy=False)


def check_shape(shape: tuple[int, ...], *, stacked: bool) -> Shape:
    """The height and width of a map, or of each in a stack."""
    if len(shape) != 2 + stacked:
        wanted = "maps must have shape (B, H, W)" if stacked else "weights must have shape (H, W)"
        raise ValueError(f"{wanted}, not {tuple(shape)}")
    height, width = shape[-2:]
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        raise ValueError(f"a map's sides must be from 1 to {MAX_SIDE}, not {height}x{width}")
    return height, width


# ---- Points


def _are_index_arrays(values: tuple[Any, ...], what: str, rectangles: bool) -> bool:
    """Whether a tuple holds rows and then columns, as np.where() gives them."""
    if len(values) != 2 or any(getattr(part, "ndim", 0) != 1 for part in values):
        return False
    rows, columns = values
    if len(rows) != len(columns):
        raise ValueError(f"{what} have {len(rows)} rows but {len(columns)} columns")
    kind = "points" if len(rows) == 2 else "rectangles" if len(rows) == 4 and rectangles else None
    if kind and not _are_from_nonzero(rows, columns):
        raise ValueError(
            f"{what} could be two {kind}, or the rows and columns of {len(rows)} cells: put "
            f"{kind} in a list, and join rows and columns with np.column_stack()"
        )
    return True


def _are_from_nonzero(rows: Any, columns: Any) -> bool:
    """np.where() and np.nonzero() give the two columns of one table, whose cells are in order."""
    table = getattr(rows, "base", None)
    if not isinstance(table, np.ndarray) or table.shape != (len(rows), 2):
        return False
    given = [getattr(part, "__array_interface__", None) for part in (rows, columns)]
    cells = table.tolist()
    return given == [part.__array_interface__ for part in table.T] and cells == sorted(cells)


def cells_of_mask(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Each true cell's (x, y), row by row."""
    (places,) = mask.ravel().nonzero()
    cells = np.empty((len(places), 2), np.int32)
    cells[:, 1], cells[:, 0] = np.divmod(places, mask.shape[1])
    return cells


def listed(values: Any, what: str, shape: Shape, *, rectangles: bool = False) -> NDArray[Any]:
    """Points or rectangles as an array. A mask, a set or a pair of index arrays becomes a list."""
    if type(values) is not np.ndarray:
        if isinstance(values, set | frozenset):
            values = list(values)
        elif isinstance(values, tuple) and _are_index_arrays(values, what, rectangles):
            values = np.column_stack([to_host(part, what) for part in values])
        values = to_host(values, what)
    array: NDArray[Any] = values if values.dtype.kind in "iu" else to_host(values, what)
    if array.dtype.kind != "b":
        return array
    if array.shape != shape:
        raise ValueError(f"a mask of {what} must have shape {shape}, not {array.shape}")
    return flipped(cells_of_mask(np.ma.filled(array, False)))


def coordinates(
    values: Any, what: str, shape: Shape, *, rectangles: bool = False
) -> NDArray[np.int32]:
    """As listed(), in whole numbers. Floats will do if they are whole, as those of a table are."""
    array = listed(values, what, shape, rectangles=rectangles)
    if array.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            whole = array.astype(np.int32)
    else:
        whole = array.astype(np.int32)
    if array.dtype != np.int32 and not (same := whole == array).all():
        raise ValueError(f"{what} must be whole numbers within the map, not {array[~same][0]}")
    return whole


def flipped(array: NDArray[np.int32]) -> NDArray[np.int32]:
    """Turns (row, column) into (x, y), or back."""
    turned = np.empty(array.shape, np.int32)
    turned[..., 0], turned[..., 1] = array[..., 1], array[..., 0]
    return turned


def points(values: Any, what: str, shape: Shape) -> NDArray[np.int32]:
    """An array of (row, column) within a map, as one of (x, y)."""
    array = coordinates(values, what, shape)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.shape[-1:] != (2,):
        raise ValueError(
            f"{what} must be (row, column) pairs or a mask of bools, but have shape {array.shape}"
        )
    unsigned = array.view(np.uint32)
    if (
        array.size
        and unsigned.max() >= min(shape)
        and (unsigned[..., 0].max() >= shape[0] or unsigned[..., 1].max() >= shape[1])
    ):
        first = tuple(np.argwhere((unsigned >= shape).any(-1))[0].tolist())
        name = what + "".join(f"[{i}]" for i in first)
        raise ValueError(_outside(name, *array[first].tolist(), shape=shape))
    return flipped(array)


def point_list(values: Any, what: str, shape: Shape) -> NDArray[np.int32]:
    """One point or a list of them, with shape (N, 2)."""
    array = points(values, what, shape)
    if array.ndim > 2:
        raise ValueError(f"{what} must have shape (N, 2), not {array.shape}")
    return array.reshape(-1, 2)


def is_point(value: Any) -> bool:
    """Whether it has the form of one point, and not of a rectangle or a list."""
    if isinstance(value, _SEQUENCES):
        return len(value) == 2 and isinstance(value[0], _NUMBERS)
    return bool(getattr(value, "shape", None) == (2,))


def point(value: Any, what: str, shape: Shape) -> tuple[int, int]:
    """One (row, column) as (x, y)."""
    try:
        row, column = value
        x, y = index(column), index(row)
    except (TypeError, ValueError):
        array = points(value, what, shape)
        if array.size != 2:
            raise ValueError(f"{what} must be one (row, column), not shape {array.shape}") from None
        return array.item(0), array.item(1)
    if not (0 <= y < shape[0] and 0 <= x < shape[1]):
        raise ValueError(_outside(what, y, x, shape=shape))
    return x, y


def _outside(name: str, row: int, column: int, *, shape: Shape) -> str:
    return f"{name} ({row}, {column}) is outside the {shape[0]}x{shape[1]} map"


def pairs(starts: Any, goals: Any, shape: Shape, count: int | None = None) -> NDArray[np.int32]:
    """Rows of gw_pair. A single start or goal serves every row."""
    ends = point_list(starts, "starts", shape), point_list(goals, "goals", shape)
    lengths = len(ends[0]), len(ends[1])
    rows = count if count is not None else lengths[1] if lengths[0] == 1 else lengths[0]
    if any(length not in (1, rows) for length in lengths):
        maps = "" if count is None else f" for {count} maps"
        raise ValueError(f"there are {lengths[0]} starts and {lengths[1]} goals{maps}")
    array = np.empty((rows, 4), np.int32)
    array[:, :2], array[:, 2:] = ends
    return array
