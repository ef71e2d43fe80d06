"""A cost for each step: reading and editing a map's, and working them out from real ground."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import byref, sizeof
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arrays as arrays
from . import _native as native
from ._arrays import address_of
from ._engines import lock
from ._errors import check
from ._native import library
from ._results import STEPS
from ._storage import Storage, is_basic, split_index


def _as_floats(values: Any, free: bool) -> NDArray[np.float32]:
    return arrays.host_weights(values, free).astype(np.float32, copy=False)


def read_step_costs(costs: Any, shape: arrays.Shape, free: bool) -> NDArray[np.float32]:
    floats = _as_floats(costs, free)
    if floats.shape != (len(STEPS), *shape):
        raise ValueError(f"step_costs must have shape {(len(STEPS), *shape)}, not {floats.shape}")
    return floats


class StepCosts:
    """A map's step costs. Index it as an array of shape (8, H, W), to read or edit them.

    [d, row, column] is the whole cost of the step from that cell in the direction STEPS[d].
    Infinity forbids it. Either takes time for the box round the cells that are named.
    """

    def __init__(self, stored: Callable[[], Storage], shape: arrays.Shape, free: bool) -> None:
        self._stored, self._free = stored, free
        self.shape = (len(STEPS), *shape)

    def _split(self, key: Any) -> tuple[native.Rect, Any]:
        """A rectangle that holds the steps of a NumPy index, and their index within its planes."""
        parts = key if isinstance(key, tuple) else (key,)
        if 0 < len(parts) <= 3 and is_basic(parts) and (parts[0] is not ... or len(parts) != 2):
            rect, inner = split_index(parts[1:], self.shape[1:])
            assert isinstance(rect, native.Rect)
            return rect, (parts[0], *inner)
        key = tuple(arrays.to_host(p, "an index") if hasattr(p, "__dlpack__") else p for p in parts)
        planes, rows, columns = (
            np.broadcast_to(numbers, self.shape)[key]
            for numbers in np.indices(self.shape, np.int32, sparse=True)
        )
        if not rows.size:
            return native.Rect(), (planes, rows, columns)
        left, top = columns.min(), rows.min()
        rect = native.Rect(left, top, columns.max() - left + 1, rows.max() - top + 1)
        return rect, (planes, rows - top, columns - left)

    def __getitem__(self, key: Any) -> Any:
        rect, inner = self._split(key)
        costs = self._stored().read_steps(rect)
        if self._free:
            costs[costs == np.float32(native.FREE)] = 0
        return costs[inner]

    def __setitem__(self, key: Any, value: Any) -> None:
        rect, inner = self._split(key)
        values = _as_floats(value, self._free)
        with lock():
            stored = self._stored()
            costs = stored.read_steps(rect)
            costs[inner] = values
            stored.write_steps(rect, costs)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a map's step costs cannot be read without a copy")
        return np.asarray(self[:], dtype)

    def __repr__(self) -> str:
        return f"<gridwave.StepCosts: {self.shape[1]}x{self.shape[2]}>"


def ground_steps(
    shape: tuple[int, int] | None = None,
    *,
    cell_size: float | tuple[float, float] = 1,
    north: float | None = None,
    heights: Any = None,
    weights: Any = None,
    max_slope: float = 3,
    zero: Literal["wall", "free"] = "wall",
) -> NDArray[np.float32]:
    """Works out step costs for Map, with shape (8, H, W). Each is by default the step's length.

    The cells are rectangles, so the result does not suit hexes.

    shape: The map's (H, W). It is needed only without heights and weights.
    cell_size: A cell's side, or its (height, width). With heights, it is in metres.
    north: The latitude of the map's top edge. Then cell_size is in degrees, and lengths are metres.
    heights: In metres. A step then costs the seconds that it takes on foot, by Tobler's hiking
        function. No step leads to a height that is NaN or masked.
    weights: A step's cost is multiplied by the mean of its two cells' weights.
    max_slope: A step that rises or falls by more than this, over its length, is forbidden.
    zero: What a weight of 0 is. Give Map the same.
    """
    if zero not in ("wall", "free"):
        raise ValueError(f"zero must be one of 'wall', 'free', not {zero!r}")
    ground = native.Ground(sizeof(native.Ground), in_degrees=north is not None, north=north or 0)
    sides = arrays.to_host(cell_size, "cell_size")
    if sides.shape not in ((), (2,)) or not (sides > 0).all():
        raise ValueError(f"cell_size must be a length above 0 or two of them, not {cell_size}")
    if not max_slope > 0:
        raise ValueError(f"max_slope must be above 0, not {max_slope}")
    ground.cell_height, ground.cell_width = np.broadcast_to(sides, 2).tolist()
    ground.max_slope = max_slope
    rasters: dict[str, NDArray[np.float32]] = {}
    if heights is not None:
        floats = arrays.to_host(heights, "heights").astype(np.float32)
        rasters["heights"] = arrays.packed(np.ma.filled(floats, np.nan))
    if weights is not None:
        floats = arrays.zero_for_walls(arrays.host_weights(weights, zero == "free"))
        rasters["weights"] = arrays.packed(floats)
    for name, raster in rasters.items():
        if raster.ndim != 2:
            raise ValueError(f"{name} must have shape (H, W), not {raster.shape}")
        setattr(ground, name, raster.ctypes.data)
    shapes = {raster.shape for raster in rasters.values()}
    if shape is not None:
        sizes = arrays.to_host(shape, "shape")
        if sizes.shape != (2,) or sizes.dtype.kind not in "iu":
            raise TypeError("shape must be two integers: give an array as heights= or weights=")
        shapes.add(tuple(sizes.tolist()))
    if len(shapes) != 1:
        given = " and ".join(map(str, sorted(shapes))) or "none"
        raise ValueError(f"shape, heights and weights must give one shape, but give {given}")
    height, width = arrays.check_shape(shapes.pop(), stacked=False)
    costs = np.empty((len(STEPS), height, width), np.float32)
    check(library.gw_ground_steps(byref(ground), width, height, address_of(costs)))
    if zero == "free":
        costs[costs == np.float32(native.FREE)] = 0
    return costs
