"""The caller's weights and points, in the forms that the C library takes."""

from __future__ import annotations

import math
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._gpu import Gpu, gpu_of, is_torch, torch_to_numpy
from ._native import MAX_SIDE

Shape = tuple[int, int]

_BYTES, _FLOATS = np.dtype(np.uint8), np.dtype(np.float32)
_SEQUENCES, _NUMBERS = (tuple, list), (int, float, np.number)
_OUT_OF_RANGE = "a weight must be from 1e-20 to 1e+20, or 0 or infinity for a wall"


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
            array = np.asarray(values)
        except ValueError as error:
            raise ValueError(f"{what} must form an array: {error}") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "V" and "float" in array.dtype.name:  # Such as JAX's bfloat16.
        return array.astype(np.float32)
    given = type(values).__name__ if array.dtype.kind == "O" and not array.ndim else array.dtype
    raise TypeError(f"{what} must be bools, integers or floats, not {given}")


def host_weights(weights: Any) -> NDArray[Any]:
    """Bytes if they are bools or integers that fit, and else float32. They may have gaps."""
    array = weights if type(weights) is np.ndarray else to_host(weights, "weights")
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
        raise ValueError(_OUT_OF_RANGE) from None


def gpu_weights(gpu: Gpu, weights: Any) -> Any:
    """As host_weights(), but on the GPU and with no gaps."""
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


def check_shape(shape: tuple[int, ...], *, stacked: bool) -> Shape:
    """The height and width of a map, or of each in a stack."""
    if len(shape) != 2 + stacked:
        wanted = "maps must have shape (B, H, W)" if stacked else "weights must have shape (H, W)"
        raise ValueError(f"{wanted}, not {tuple(shape)}")
    height, width = shape[-2:]
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        raise ValueError(f"a map's sides must be from 1 to {MAX_SIDE}, not {height}x{width}")
    return height, width


def whole_numbers(values: Any, what: str) -> NDArray[np.int32]:
    """Coordinates. Floats will do if they are whole, as they are when read from a table."""
    array = to_host(values, what)
    if array.dtype.kind == "b":
        raise TypeError(f"{what} must be integers, not bools; np.argwhere() lists a mask's cells")
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int32)
    if not np.can_cast(array.dtype, np.int32) and not (same := whole == array).all():
        raise ValueError(f"{what} must be whole numbers within the map, not {array[~same][0]}")
    return whole


def points(values: Any, what: str, shape: Shape | None) -> NDArray[np.int32]:
    """An array of (row, column) as one of (x, y). With a shape, they must lie within it."""
    array = whole_numbers(values, what)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.shape[-1:] != (2,):
        raise ValueError(f"{what} must be (row, column) pairs, but have shape {array.shape}")
    flipped = np.empty(array.shape, np.int32)
    for axis in (0, 1):
        flipped[..., 1 - axis] = array[..., axis]
        if shape and array.size and array[..., axis].view(np.uint32).max() >= shape[axis]:
            outside = (array.view(np.uint32) >= shape).any(-1)
            first = tuple(np.argwhere(outside)[0].tolist())
            name = what + "".join(f"[{i}]" for i in first)
            raise ValueError(_outside(name, *array[first].tolist(), shape=shape))
    return flipped


def point_list(values: Any, what: str, shape: Shape | None) -> NDArray[np.int32]:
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
        if array.shape != (2,):
            raise ValueError(f"{what} must be one (row, column), not shape {array.shape}") from None
        return int(array[0]), int(array[1])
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
