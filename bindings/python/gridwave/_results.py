"""What queries return. Arrays are NumPy's, unless the weights were on a GPU."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from ctypes import byref, c_size_t, sizeof, string_at
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native as native
from ._arrays import point
from ._engines import Handle
from ._errors import check
from ._gpu import Gpu
from ._native import library
from ._options import names_of

#: The (row, column) offset of each of a field's directions, clockwise from north.
STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
#: In a field: the way on is a link.
LINK_DIRECTION = 8
#: In a field: a goal, or a cell with no way to one.
NO_DIRECTION = 255

_OUTCOMES = names_of(library.gw_outcome_name)
_POINT_SIZE = sizeof(native.Point)
_INT32 = np.dtype(np.int32)


class _Block:
    """Part of a result's memory. An array that is made of it keeps the result alive."""

    def __init__(
        self, owner: Handle, address: int, shape: tuple[int, ...], dtype: DTypeLike
    ) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": shape,
            "typestr": np.dtype(dtype).str,
        }


def _view(owner: Handle, address: int, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    return np.asarray(_Block(owner, address, shape, dtype))


def _placed(array: NDArray[Any], gpu: Gpu | None) -> Any:
    return gpu.upload(array) if gpu else array


def _rows_and_columns(address: int, count: int) -> NDArray[np.int32]:
    if not count:
        return np.empty((0, 2), _INT32)
    # Each row of this view starts at a point's y, and steps back to its x.
    return np.ndarray((count, 2), _INT32, string_at(address, count * 8), 4, (8, -4)).copy()


class _Result:
    """What the library made, which lasts as long as the handle does."""

    _handle: Handle
    _gpu: Gpu | None
    _report: int

    @cached_property
    def strategy(self) -> str:
        """The strategy that answered."""
        return str(native.Report.from_address(self._report).strategy.decode())

    @cached_property
    def device(self) -> str:
        """The name of the GPU that answered, or "cpu"."""
        return str(native.Report.from_address(self._report).device.decode())


class Path(_Result):
    """One path. It is true if it reaches a goal.

    outcome: "found", "partial", "no-path", "start-blocked" or "goal-blocked".
    cost: Infinite without a path.
    cells: Every cell, with both ends: int32, with shape (N, 2). It is empty without a path.
    goal_index: Which of several goals it ends at.
    """

    def __init__(self, handle: Handle, gpu: Gpu | None, path: native.Path | None = None) -> None:
        self._handle, self._gpu = handle, gpu
        self._path = path = path or native.Path.from_address(handle.pointer.value or 0)
        self._report = path.report
        self.outcome: str = _OUTCOMES[path.outcome]
        self.cost: float = path.cost
        self.goal_index: int = path.goal_index
        cells = _rows_and_columns(path.cells, path.cell_count)
        self.cells: Any = gpu.upload(cells) if gpu else cells

    @cached_property
    def waypoints(self) -> Any:
        """Both ends and each turn, with shape (M, 2). With `smooth`, the any-angle path."""
        return _placed(
            _rows_and_columns(self._path.waypoints, self._path.waypoint_count), self._gpu
        )

    @cached_property
    def jumps(self) -> Any:
        """For each waypoint, whether a link or a step that wraps leads to it."""
        count = self._path.waypoint_count
        flags = string_at(self._path.jumps, count) if self._path.jumps else bytes(count)
        return _placed(np.frombuffer(flags, np.uint8) != 0, self._gpu)

    def __getstate__(self) -> dict[str, Any]:
        names = "outcome cost goal_index cells waypoints jumps strategy device"
        return {name: getattr(self, name) for name in names.split()}

    def __bool__(self) -> bool:
        return self.outcome == "found"

    def __repr__(self) -> str:
        return f"<gridwave.Path: {self.outcome}, cost {self.cost:g}, {len(self.cells)} cells>"


def make_path(gpu: Gpu | None, function: Any, *arguments: Any) -> Path:
    """Calls a function whose last argument gets a gw_path."""
    handle = Handle(library.gw_path_free)
    if status := function(*arguments, byref(handle.pointer)):
        check(status)
    return Path(handle, gpu)


class Paths(_Result):
    """Many paths. Index it, or iterate over it, for each Path.

    costs: float64, with shape (K,). Infinite without a path.
    """

    def __init__(self, handle: Handle, gpu: Gpu | None, *, smoothed: bool) -> None:
        self._handle, self._gpu, self._smoothed = handle, gpu, smoothed
        self._batch = batch = native.Batch.from_address(handle.address)
        self._costs = _view(handle, batch.costs, (batch.count,), np.float64)
        self._codes = _view(handle, batch.outcomes, (batch.count,), np.uint8)
        self.costs: Any = _placed(self._costs, gpu)
        self._report = batch.report

    @cached_property
    def outcomes(self) -> NDArray[np.str_]:
        """Each path's outcome, as in Path."""
        return np.array(_OUTCOMES).take(self._codes)

    @cached_property
    def found(self) -> Any:
        """For each path, whether it reaches its goal."""
        return _placed(self._codes == 0, self._gpu)

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, index: int) -> Path:
        """One path. A smoothed one has waypoints, but no cells."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no path {index} among {len(self)}")
        row = operator.index(index) % len(self)
        if not self._batch.offsets:
            raise ValueError("with cells=False, paths have only their costs and outcomes")
        if self._smoothed:
            return self._waypoints_alone(row)
        return make_path(self._gpu, library.gw_batch_path, self._handle.pointer, c_size_t(row))

    def _waypoints_alone(self, row: int) -> Path:
        batch = self._batch
        offsets = _view(self._handle, batch.offsets, (len(self) + 1,), np.uintp)
        first, end = offsets[row : row + 2].tolist()
        path = native.Path(int(self._codes[row]), self._costs[row], report=batch.report)
        path.waypoints, path.waypoint_count = batch.waypoints + first * _POINT_SIZE, end - first
        path.jumps = batch.jumps and batch.jumps + first
        return Path(self._handle, self._gpu, path)

    def __iter__(self) -> Iterator[Path]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<gridwave.Paths: {np.count_nonzero(self._codes == 0)} of {len(self)} found>"


class Field(_Result):
    """The way from every cell to the nearest goal.

    costs: Shape (H, W). Infinite where there is no way.
    """

    def __init__(self, handle: Handle, gpu: Gpu | None, goal_count: int) -> None:
        self._handle, self._gpu, self._goal_count = handle, gpu, goal_count
        self._field = field = native.Field.from_address(handle.address)
        self._shape: tuple[int, int] = (field.height, field.width)
        dtype = np.float64 if field.costs else np.float32
        self._costs = _view(handle, field.costs or field.float_costs, self._shape, dtype)
        self.costs: Any = _placed(self._costs, gpu)
        self._report = field.report

    @cached_property
    def directions(self) -> Any:
        """The first step from each cell: an index of STEPS, LINK_DIRECTION or NO_DIRECTION."""
        if not self._field.directions:
            raise ValueError("this field was made with directions=False")
        directions = _view(self._handle, self._field.directions, self._shape, np.uint8)
        directions.flags.writeable = False  # path() follows them.
        return _placed(directions, self._gpu)

    @cached_property
    def nearest(self) -> Any:
        """The index of the goal that each cell's way ends at, as int32; -1 where there is none."""
        if self._field.nearest:
            return _placed(
                _view(self._handle, self._field.nearest, self._shape, np.int32), self._gpu
            )
        if self._goal_count > 1:
            raise ValueError("this field was made with nearest=False")
        return _placed(np.isfinite(self._costs).astype(np.int32) - 1, self._gpu)

    def path(self, cell: Any) -> Path:
        """The way from a cell to its goal or, in an outward field, from the goal to the cell."""
        at = native.Point(*point(cell, "cell", self._shape))
        return make_path(self._gpu, library.gw_field_path, self._handle.pointer, at)

    def __repr__(self) -> str:
        return f"<gridwave.Field: {self._shape[0]}x{self._shape[1]}>"
