"""What queries return. Arrays are NumPy's, unless the weights were on a GPU."""

from __future__ import annotations

import math
import operator
import struct
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from ctypes import byref, c_char, c_size_t, c_void_p, string_at
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _engines
from . import _native as native
from ._arrays import address_of, flipped, listed, point
from ._engines import Handle
from ._errors import check
from ._gpu import Gpu
from ._native import library
from ._options import names_of

#: The (row, column) offset of each of a field's directions, clockwise from north.
STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
#: In a field: the way on is a link.
LINK_DIRECTION = native.LINK_DIRECTION
#: In a field: a goal, or a cell with no way to one.
NO_DIRECTION = native.NO_DIRECTION

_OUTCOMES = names_of(library.gw_outcome_name)
_INT32 = np.dtype(np.int32)
_SWAPPED = np.arange(1024).reshape(-1, 2) ^ 1  # For few points, an index is the quickest swap.
_free_path = library.gw_path_free
_read_path = struct.Struct(
    "".join(kind._type_ for _, kind in native.Path._fields_[:-1])
).unpack_from
# The bytes from an address on, with no copy. Only a result's own are read.
_memory_at: Callable[[int], Any] = (c_char * (sys.maxsize >> 1)).from_address


class _Block:
    """Part of a result's memory. An array that is made of it keeps the result alive."""

    def __init__(
        self, owner: object, address: int, shape: tuple[int, ...], dtype: DTypeLike
    ) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": shape,
            "typestr": np.dtype(dtype).str,
        }


def view_of(owner: object, address: int, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    return np.asarray(_Block(owner, address, shape, dtype))


def _placed(array: NDArray[Any], gpu: Gpu | None) -> Any:
    return gpu.upload(array) if gpu else array


def _rows_and_columns(address: int, count: int) -> NDArray[np.int32]:
    if not count:
        return np.empty((0, 2), _INT32)
    if count <= len(_SWAPPED):
        numbers = np.frombuffer(_memory_at(address), _INT32, 2 * count)
        swapped: NDArray[np.int32] = numbers[_SWAPPED[:count]]
        return swapped
    # Each row of this view starts at a point's y, and steps back to its x.
    return np.ndarray((count, 2), _INT32, _memory_at(address), 4, (8, -4)).copy()


def warn_of_blocked_goals(goals: NDArray[np.int32], blocked: NDArray[np.bool_]) -> None:
    """Warns the caller of a public function, if its fields have left out any of its goals."""
    if count := np.count_nonzero(blocked):
        x, y, *sides = goals[blocked][0].tolist()
        which = f"{count} of the {blocked.size} goals are blocked, such as the one"
        which = which if count > 1 else "a goal is blocked,"
        cure = "" if sides else "; move_start=True moves such a goal to the nearest open cell"
        warnings.warn(f"{which} at ({y}, {x}), and no way leads there{cure}", stacklevel=3)


class _Result:
    """What the library made, which lasts as long as the handle does.

    A result that was unpickled has no handle. It has the values of the cached properties instead,
    and its arrays are on the host. Stored pickles depend on the names in each __getstate__().
    """

    _handle: Handle | None = None
    _gpu: Gpu | None = None
    _report: int

    @cached_property
    def strategy(self) -> str:
        """The strategy that answered."""
        return str(native.Report.from_address(self._report).strategy.decode())

    @cached_property
    def device(self) -> str:
        """The name of the GPU that answered, or "cpu"."""
        return str(native.Report.from_address(self._report).device.decode())

    def _state(self, names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*names.split(), "strategy", "device")}

    def _path_of(self, **parts: Any) -> Path:
        """A path of this result's, which is made from arrays and not by the library."""
        path = Path.__new__(Path)
        for name, part in parts.items():
            setattr(path, name, _placed(part, self._gpu) if isinstance(part, np.ndarray) else part)
        vars(path).update(self._state(""))
        return path


class Path(_Result):
    """One path. It is true if it reaches a goal.

    outcome: "found", "partial", "no-path", "start-blocked" or "goal-blocked".
    cost: Infinite without a path.
    cells: Every cell, with both ends: int32, with shape (N, 2). It is empty without a path.
    goal_index: Which of several goals it ends at.
    """

    cost: float
    goal_index: int
    # It frees its gw_path itself, since a Handle would be a good part of a quick path's time.
    _pointer: c_void_p | None = None

    def __init__(self, pointer: c_void_p, gpu: Gpu | None) -> None:
        self._process = _engines.process
        self._pointer = pointer
        memory = _memory_at(pointer.value or 0)
        outcome, self.cost, cells, count, _, _, self.goal_index, self._report = _read_path(memory)
        self.outcome: str = _OUTCOMES[outcome]
        self.cells: Any = _rows_and_columns(cells, count)
        if gpu:
            self._gpu, self.cells = gpu, gpu.upload(self.cells)

    def __del__(self, free: Callable[[c_void_p], None] = _free_path) -> None:
        if self._pointer is not None and self._process.is_ours:
            free(self._pointer)

    @property
    def _path(self) -> native.Path:
        assert self._pointer
        return native.Path.from_address(self._pointer.value or 0)

    @cached_property
    def waypoints(self) -> Any:
        """Both ends and each turn, with shape (M, 2). With `smooth`, the ends of its lines."""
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
        return self._state("outcome cost goal_index cells waypoints jumps")

    def __bool__(self) -> bool:
        return self.outcome == "found"

    def __repr__(self) -> str:
        return f"<gridwave.Path: {self.outcome}, cost {self.cost:g}, {len(self.cells)} cells>"


def make_path(gpu: Gpu | None, function: Any, *arguments: Any) -> Path:
    """Calls a function whose last argument gets a gw_path."""
    pointer = c_void_p()
    if status := function(*arguments, byref(pointer)):
        check(status)
    return Path(pointer, gpu)


class Paths(_Result):
    """Many paths, as arrays. Index it, or iterate over it, for each Path.

    costs: float64, with shape (K,). Infinite without a path.
    """

    def __init__(
        self, handle: Handle, gpu: Gpu | None, starts: NDArray[np.int32], *, smoothed: bool
    ) -> None:
        self._handle, self._gpu, self._starts, self._smoothed = handle, gpu, starts, smoothed
        self._batch = batch = native.Batch.from_address(handle.address)
        self._costs = view_of(handle, batch.costs, (batch.count,), np.float64)
        self.costs: Any = _placed(self._costs, gpu)
        self._report = batch.report

    @cached_property
    def _codes(self) -> NDArray[np.uint8]:
        return view_of(self._handle, self._batch.outcomes, (len(self),), np.uint8)

    @cached_property
    def _turns(self) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.bool_]] | None:
        """The waypoints as (x, y), where each path's begin, and which of them jumps lead to."""
        handle, batch = self._handle, self._batch
        if not batch.offsets:
            return None
        offsets = view_of(handle, batch.offsets, (len(self) + 1,), np.intp)
        count = int(offsets[-1])
        jumps = view_of(handle, batch.jumps, (count,), bool) if batch.jumps else None
        waypoints = view_of(handle, batch.waypoints, (count, 2), np.int32)
        return waypoints, offsets, np.zeros(count, bool) if jumps is None else jumps

    def _need_turns(self) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.bool_]]:
        if self._turns is None:
            raise ValueError("with cells=False, paths have only their costs and outcomes")
        return self._turns

    def _expand(self, first: int, end: int) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """The cells of some of the paths, and where each one's begin."""
        waypoints, offsets, jumps = self._need_turns()
        cells, starts = np.empty((0, 2), np.int32), np.zeros(end - first + 1, np.intp)
        if self._smoothed:
            return cells, starts
        # Runs are the same with the axes swapped, and there are fewer waypoints to swap than cells.
        part = slice(offsets[first], offsets[end])
        given = flipped(waypoints[part]), jumps[part], offsets[first : end + 1] - offsets[first]
        arguments = *map(address_of, given), c_size_t(end - first), address_of(starts)
        check(library.gw_expand_waypoints(*arguments, None, c_size_t(0)))
        cells = np.empty((starts[-1], 2), np.int32)
        check(library.gw_expand_waypoints(*arguments, address_of(cells), c_size_t(len(cells))))
        return cells, starts

    @cached_property
    def _expanded(self) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        return self._expand(0, len(self))

    @cached_property
    def outcomes(self) -> NDArray[np.str_]:
        """Each path's outcome, as in Path."""
        return np.array(_OUTCOMES).take(self._codes)

    @cached_property
    def found(self) -> Any:
        """For each path, whether it reaches its goal."""
        return _placed(self._codes == 0, self._gpu)

    @cached_property
    def cells(self) -> Any:
        """The cells of every path, one after another: shape (N, 2). Smoothed paths have none."""
        return _placed(self._expanded[0], self._gpu)

    @cached_property
    def offsets(self) -> Any:
        """Path i has cells[offsets[i] : offsets[i + 1]]. The shape is (K + 1,)."""
        return _placed(self._expanded[1], self._gpu)

    @cached_property
    def next(self) -> Any:
        """Where each path goes first, or its start if it goes nowhere: shape (K, 2).

        That is its second cell or, if it is smoothed, its second waypoint.
        """
        waypoints, offsets, jumps = self._need_turns()
        if not len(waypoints):
            return _placed(flipped(self._starts), self._gpu)
        second = np.minimum(offsets[:-1] + 1, offsets[1:] - 1)
        here, there = (waypoints.take(at, 0, mode="clip") for at in (offsets[:-1], second))
        if not self._smoothed:
            there = np.where(jumps[second, None], there, here + np.sign(there - here))
        there = np.where((offsets[1:] > offsets[:-1])[:, None], there, self._starts)
        return _placed(flipped(there), self._gpu)

    def __len__(self) -> int:
        return len(self._costs)

    def __getitem__(self, index: int) -> Path:
        """One path. A smoothed one has waypoints, but no cells."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no path {index} among {len(self)}")
        row = operator.index(index) % len(self)
        if self._handle and self._batch.offsets and not self._smoothed:
            return make_path(self._gpu, library.gw_batch_path, self._handle.pointer, c_size_t(row))
        waypoints, offsets, jumps = self._need_turns()
        part = slice(offsets[row], offsets[row + 1])
        return self._path_of(
            outcome=_OUTCOMES[self._codes[row]],
            cost=float(self._costs[row]),
            goal_index=0,
            cells=self._expand(row, row + 1)[0],
            waypoints=flipped(waypoints[part]),
            jumps=jumps[part].copy(),
        )

    def __iter__(self) -> Iterator[Path]:
        return (self[row] for row in range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {"costs": self._costs, **self._state("_costs _codes _starts _smoothed _turns")}

    def __repr__(self) -> str:
        return f"<gridwave.Paths: {np.count_nonzero(self._codes == 0)} of {len(self)} found>"


class Field(_Result):
    """The way from every cell to the nearest goal. It keeps its map, so that it can be updated.

    A field with `max_cost` or `stops` may hold only a window of the map, outside which no cell has
    a way. Its arrays of shape (H, W) are then made when first read, and nothing else needs them.
    """

    # Brings a handle up to date with the map, and returns it or another. No pickle has it.
    _renew: Callable[[Handle], Handle] | None = None
    _may_move = False  # An update may free its arrays, so the caller gets only copies.
    _writeable = True

    def __init__(
        self,
        handle: Handle,
        gpu: Gpu | None,
        goal_count: int,
        flags: int,
        renew: Callable[[Handle], Handle],
    ) -> None:
        self._gpu, self._goal_count, self._renew = gpu, goal_count, renew
        self._outward = bool(flags & native.OUTWARD)
        self._may_move = bool(flags & native.CROP_FIELD)
        self._updating = threading.RLock()
        self._look_at(handle)

    def _look_at(self, handle: Handle) -> None:
        self._handle = handle
        self._field = field = native.Field.from_address(handle.address)
        window = field.window
        self._shape: tuple[int, int] = (field.height, field.width)
        self._origin: tuple[int, int] = (window.y, window.x)
        dtype = np.float64 if field.costs else np.float32
        size = window.height, window.width
        self._costs = view_of(handle, field.costs or field.float_costs, size, dtype)
        self._report = field.report

    def _live_handle(self, purpose: str) -> Handle:
        if not self._handle:
            raise ValueError(f"a field that was unpickled has no map, and so cannot {purpose}")
        if self._handle.inherited:
            raise ValueError(f"a field that was made before this process forked cannot {purpose}")
        return self._handle

    def update(self) -> None:
        """Brings it up to date with its map, in place, and in time for what edits have changed.

        It then equals a fresh field. An update starts from the field's own arrays, so do not write
        to `costs` or `nearest` before it; afterwards they are read-only. No other thread may read
        those arrays meanwhile.
        """
        self._live_handle("be updated")  # A fork may have left the lock held.
        assert self._renew
        with self._updating:
            handle = self._live_handle("be updated")
            self._writeable = False
            for name in _WORKED_OUT:
                if isinstance(array := vars(self).pop(name, None), np.ndarray):
                    array.flags.writeable = False
            try:
                handle = self._renew(handle)
            finally:
                if self._may_move or handle is not self._handle:
                    self._look_at(handle)

    def heading(self, points: Any) -> Any:
        """Unit vectors (row, column) down the field, for units that move freely: float32.

        points: Shape (N, 2), any shape that ends in 2, a mask or what np.where() gives. They may be
            fractional, and a cell's centre is whole.

        A heading is zero where the way ends, where there is none, and where it goes on by a link.
        A unit that follows them by at most half a cell at a time meets no wall.
        """
        self._live_handle("give headings")
        given = np.asarray(listed(points, "points", self._shape))
        given = given.reshape(0, 2) if given.shape == (0,) else given
        if given.shape[-1:] != (2,):
            raise ValueError(f"points must be (row, column) pairs, but have shape {given.shape}")
        vectors = np.empty(given.shape, np.float32)
        with np.errstate(over="ignore"):
            vectors[..., 0], vectors[..., 1] = given[..., 1], given[..., 0]
        lists = address_of(vectors), c_size_t(vectors.size // 2), address_of(vectors)
        with self._updating:
            check(library.gw_field_headings(self._live_handle("give headings").pointer, *lists))
        headings = np.empty_like(vectors)
        headings[..., 0], headings[..., 1] = vectors[..., 1], vectors[..., 0]
        return _placed(headings, self._gpu)

    def _window(self, address: int | None, dtype: DTypeLike) -> NDArray[Any] | None:
        return view_of(self._handle, address, self._costs.shape, dtype) if address else None

    def _whole(self, window: NDArray[Any], outside: float) -> NDArray[Any]:
        if window.shape == self._shape:
            whole = window.copy() if self._may_move else window
        else:
            (top, left), (height, width) = self._origin, window.shape
            whole = np.full(self._shape, outside, window.dtype)
            whole[top : top + height, left : left + width] = window
        if not self._writeable:
            whole.flags.writeable = False
        return whole

    @cached_property
    def _directions(self) -> NDArray[np.uint8] | None:
        return self._window(self._field.directions, np.uint8)

    @cached_property
    def _nearest(self) -> NDArray[np.int32] | None:
        return self._window(self._field.nearest, np.int32)

    @cached_property
    def _links(self) -> dict[tuple[int, int], tuple[int, int]]:
        """Where the way goes from each cell whose direction is a link."""
        links = {}
        if self._handle and self._directions is not None:
            for y, x in (np.argwhere(self._directions == LINK_DIRECTION) + self._origin).tolist():
                end = library.gw_field_next(self._handle.pointer, native.Point(x, y))
                links[y, x] = end.y, end.x
        return links

    def _need_directions(self) -> NDArray[np.uint8]:
        if self._directions is None:
            raise ValueError("this field was made with directions=False")
        return self._directions

    @cached_property
    def costs(self) -> Any:
        """Shape (H, W). Infinite where there is no way."""
        return _placed(self._whole(self._costs, math.inf), self._gpu)

    @cached_property
    def directions(self) -> Any:
        """The first step from each cell: an index of STEPS, LINK_DIRECTION or NO_DIRECTION."""
        directions = self._whole(self._need_directions(), NO_DIRECTION)
        directions.flags.writeable = False  # path() follows them.
        return _placed(directions, self._gpu)

    @cached_property
    def nearest(self) -> Any:
        """The index of the goal that each cell's way ends at, as int32; -1 where there is none."""
        nearest = self._nearest
        if nearest is None:
            if self._goal_count > 1:
                raise ValueError("this field was made with nearest=False")
            nearest = np.isfinite(self._costs).astype(np.int32) - 1
        return _placed(self._whole(nearest, -1), self._gpu)

    @cached_property
    def _reached(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.isfinite(self._costs))

    @cached_property
    def cells(self) -> Any:
        """The cells that have a way, row by row: int32, with shape (N, 2)."""
        cells = np.empty((len(self._reached), 2), np.int32)
        rows, columns = np.divmod(self._reached, self._costs.shape[1])
        cells[:, 0], cells[:, 1] = rows + self._origin[0], columns + self._origin[1]
        return _placed(cells, self._gpu)

    @cached_property
    def cell_costs(self) -> Any:
        """The cost of each of those cells: shape (N,)."""
        return _placed(self._costs.take(self._reached), self._gpu)

    def _cost_at(self, row: int, column: int) -> float:
        row, column = row - self._origin[0], column - self._origin[1]
        height, width = self._costs.shape
        return (
            self._costs.item(row, column) if 0 <= row < height and 0 <= column < width else math.inf
        )

    def _lacks(self, goals: NDArray[np.int32]) -> NDArray[np.bool_]:
        """For each gw_point or gw_rect, whether none of its cells has a way."""
        top, left = self._origin
        if goals.shape[1] == 4:
            corners = goals[:, :2] - (left, top)
            boxes = np.hstack([corners, corners + goals[:, 2:]]).clip(0).tolist()
            return np.array([np.isinf(self._costs[y:b, x:r]).all() for x, y, r, b in boxes])
        rows, columns = goals[:, 1], goals[:, 0]
        if self._costs.shape == self._shape:
            return np.asarray(self._costs[rows, columns] == math.inf)
        rows, columns = rows - top, columns - left
        height, width = self._costs.shape
        lacks = (rows < 0) | (rows >= height) | (columns < 0) | (columns >= width)
        lacks[~lacks] = self._costs[rows[~lacks], columns[~lacks]] == math.inf
        return np.asarray(lacks)

    def path(self, cell: Any) -> Path:
        """The way from a cell to its goal or, in an outward field, from the goal to the cell."""
        x, y = point(cell, "cell", self._shape)
        if self._handle:
            at = native.Point(x, y)
            with nullcontext() if self._handle.inherited else self._updating:
                return make_path(self._gpu, library.gw_field_path, self._handle.pointer, at)
        return self._follow(y, x)

    def _follow(self, row: int, column: int) -> Path:
        """What gw_field_path() gives, for a field that was unpickled."""
        directions, (top, left) = self._need_directions(), self._origin
        cost, goal_index = self._cost_at(row, column), 0
        cells, headings = [(row, column)] if cost < math.inf else [], []
        if cells and self._nearest is not None:
            goal_index = self._nearest.item(row - top, column - left)
        while cells and (heading := directions.item(row - top, column - left)) != NO_DIRECTION:
            if heading == LINK_DIRECTION:
                stepped = self._links[row, column]
            else:
                stepped = row + STEPS[heading][0], column + STEPS[heading][1]
            row, column = stepped[0] % self._shape[0], stepped[1] % self._shape[1]
            cells.append((row, column))
            headings.append(heading if stepped == (row, column) else LINK_DIRECTION)
        order = -1 if self._outward else 1
        walked = np.array(cells[::order], np.int32).reshape(-1, 2)
        steps = np.array([NO_DIRECTION, *headings[::order], NO_DIRECTION])
        into, out_of = steps[: len(cells)], steps[1 : len(cells) + 1]
        turns = (into != out_of) | (into >= LINK_DIRECTION)
        return self._path_of(
            outcome="found" if cells else "no-path",
            cost=cost,
            goal_index=goal_index,
            cells=walked,
            waypoints=walked[turns],
            jumps=into[turns] == LINK_DIRECTION,
        )

    def __getstate__(self) -> dict[str, Any]:
        return self._state("_shape _origin _costs _directions _nearest _links _goal_count _outward")

    def __repr__(self) -> str:
        return f"<gridwave.Field: {self._shape[0]}x{self._shape[1]}>"


# What a field has worked out from its arrays, which an update outdates.
_WORKED_OUT = [
    name
    for kind in (Field, _Result)
    for name, member in vars(kind).items()
    if isinstance(member, cached_property)
]
