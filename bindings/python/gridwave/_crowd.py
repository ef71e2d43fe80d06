"""A crowd: units that walk to their goals on a map, and never share a cell."""

from __future__ import annotations

import threading
from ctypes import byref, c_size_t, sizeof
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from . import _native as native
from ._arrays import address_of
from ._engines import Handle
from ._errors import check
from ._map import Map
from ._native import library
from ._options import Options, names_of, whole_number
from ._results import _placed, _rows_and_columns, view_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

_STATES = np.array(names_of(library.gw_unit_state_name))


def _limit(name: str, value: int | None) -> int:
    return 0 if value is None else whole_number(name, value, 1, 1 << 31)


def _whole_numbers(values: Any, what: str) -> NDArray[np.uint32]:
    array = arrays.to_host(values, what)
    if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
        raise TypeError(f"{what} must be an integer or a list of them")
    if array.size and not 0 <= array.min() <= array.max() < 1 << 32:
        raise ValueError(f"{what} must be from 0 to {(1 << 32) - 1}")
    return array.astype(np.uint32).ravel()


def _for_each(values: NDArray[Any], count: int, what: str) -> NDArray[Any]:
    """A single value serves every unit."""
    if len(values) not in (1, count):
        raise ValueError(f"there are {len(values)} {what} for {count} units")
    return values if len(values) == count else values.repeat(count, 0)


class Crowd:
    """Units that stand on a map's cells, each with a goal. A step moves each by at most one cell.

    No two ever share a cell, swap through each other or cross diagonals. The map may be edited
    between steps. The same calls give the same moves on every machine.

    cells, goals: As for add().
    max_paths, max_fields: The most paths to find, and fields to build or update, in one step.
    max_shared_goals: The most goals that have a field, which eight or more units share.
    ignore_congestion: Every path is a cheapest one, even through a jam.
    options: The rules by which they move: see gridwave.Options.

    Each unit has a number, which is its row in every array. `units` may be one number, a list, a
    slice or a mask.
    """

    __slots__ = ("_handle", "_lock", "_storage", "_strategy", "_view", "map")

    def __init__(
        self,
        map: Map,
        cells: Any = (),
        goals: Any = None,
        *,
        max_paths: int | None = None,
        max_fields: int | None = None,
        max_shared_goals: int | None = None,
        ignore_congestion: bool = False,
        **options: Unpack[Options],
    ) -> None:
        if not isinstance(map, Map):
            raise TypeError(f"a crowd needs a gridwave.Map, not {type(map).__name__}")
        settings = native.CrowdOptions(
            sizeof(native.CrowdOptions),
            _limit("max_paths", max_paths),
            _limit("max_fields", max_fields),
            _limit("max_shared_goals", max_shared_goals),
            bool(ignore_congestion),
        )
        rules = map._new_query(options)
        self.map = map
        self._strategy: bytes | None = rules.strategy
        self._storage = map._stored(0, self._strategy)
        self._lock = threading.Lock()
        self._handle = Handle(library.gw_crowd_destroy)
        made = byref(self._handle.pointer)
        check(library.gw_crowd_create(self._storage.pointer, byref(rules), byref(settings), made))
        self._view: native.CrowdView = library.gw_crowd_units(self._handle.pointer).contents
        self.add(cells, goals)

    def _call(self, function: Any, *arguments: Any, work: int = 0) -> None:
        """Makes a call, after following the map if that has moved to floats or to a GPU."""
        if self._handle.inherited:
            raise RuntimeError("a forked child cannot use its parent's crowd: make a new one")
        with self._lock:
            storage = self.map._stored(work, self._strategy)
            if storage is not self._storage:
                check(library.gw_crowd_set_map(self._handle.pointer, storage.pointer, None))
                self._storage = storage
            check(function(self._handle.pointer, *arguments))

    def _numbers(self, units: Any) -> NDArray[np.uint32]:
        if isinstance(units, slice):
            return np.arange(len(self), dtype=np.uint32)[units].copy()
        array = arrays.to_host(units, "units")
        if array.dtype.kind != "b":
            return _whole_numbers(array, "units")
        if array.shape != (len(self),):
            raise ValueError(f"a mask of units must have shape ({len(self)},), not {array.shape}")
        return np.flatnonzero(array).astype(np.uint32)

    def step(self) -> Any:
        """Moves the units once, and returns where each now is: shape (N, 2)."""
        self._call(library.gw_crowd_step)
        return self.cells

    # ---- Orders

    def add(self, cells: Any, goals: Any = None) -> NDArray[np.int64]:
        """Puts a unit on each cell, and returns their numbers, which are the lowest that are free.

        cells: One point or many. They must be open, and have no unit.
        goals: One for each, or one for all. By default each stays where it is.
        """
        starts = arrays.point_list(cells, "cells", self.map.shape)
        ends = starts if goals is None else arrays.point_list(goals, "goals", self.map.shape)
        count = len(starts)
        numbers = np.empty(count, np.uint32)
        lists = address_of(starts), address_of(_for_each(ends, count, "goals"))
        work = count * self.map._cells // 4
        self._call(library.gw_crowd_add, *lists, c_size_t(count), address_of(numbers), work=work)
        return numbers.astype(np.int64)

    def remove(self, units: Any) -> None:
        """Takes units off the map. Their rows read (-1, -1) until their numbers are used again."""
        numbers = self._numbers(units)
        self._call(library.gw_crowd_remove, address_of(numbers), c_size_t(len(numbers)))

    def send(self, units: Any, goals: Any) -> None:
        """Gives units new goals: one for each, or one for all."""
        numbers = self._numbers(units)
        ends = _for_each(arrays.point_list(goals, "goals", self.map.shape), len(numbers), "goals")
        lists = address_of(numbers), address_of(ends), c_size_t(len(numbers))
        self._call(library.gw_crowd_send, *lists)

    def hold(self, units: Any, steps: Any = None) -> None:
        """Keeps units where they are, in place of any earlier hold. Nobody can push them.

        steps: One number for each, or one for all. 0 releases a unit, and None holds it until then.
        """
        numbers = self._numbers(units)
        given = _whole_numbers(native.HOLD_FOREVER if steps is None else steps, "steps")
        lengths = _for_each(given, len(numbers), "steps")
        lists = address_of(numbers), address_of(lengths), c_size_t(len(numbers))
        self._call(library.gw_crowd_hold, *lists)

    # ---- Reading

    def _points(self, name: str) -> Any:
        with self._lock:
            points = _rows_and_columns(getattr(self._view, name), len(self))
        return _placed(points, self.map._gpu)

    def _states(self) -> NDArray[np.uint8]:
        with self._lock:
            if not len(self):
                return np.empty(0, np.uint8)
            return view_of(self, self._view.states, (len(self),), np.uint8).copy()

    @property
    def cells(self) -> Any:
        """Where each unit is: shape (N, 2)."""
        return self._points("cells")

    @property
    def goals(self) -> Any:
        """Each unit's goal: shape (N, 2)."""
        return self._points("goals")

    @property
    def states(self) -> NDArray[np.str_]:
        """For each unit: "moving", "waiting", "arrived", "gathered" (it rests among others that
        have its goal), "held", "planning", "cut-off", "walled-in" or "removed".
        """
        names: NDArray[np.str_] = _STATES[self._states()]
        return names

    @property
    def arrived(self) -> Any:
        """A bool for each unit: whether its state is "arrived"."""
        return _placed(self._states() == native.UNIT_ARRIVED, self.map._gpu)

    @property
    def under_way(self) -> int:
        """How many units are moving, waiting or planning. At 0, all are at rest."""
        return int(self._view.under_way)

    @property
    def steps(self) -> int:
        """How many steps it has taken."""
        return int(self._view.steps)

    def unit_at(self, cell: Any) -> int | None:
        """The number of the unit that stands on a cell, if any does."""
        point = native.Point(*arrays.point(cell, "cell", self.map.shape))
        with self._lock:
            number: int = library.gw_crowd_unit_at(self._handle.pointer, point)
        return None if number == native.NO_UNIT else number

    def __len__(self) -> int:
        """The rows of its arrays, those of removed units among them."""
        return int(self._view.count)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a crowd cannot be pickled or copied: keep its map, cells and goals")

    def __repr__(self) -> str:
        living = np.count_nonzero(self._states() != native.UNIT_REMOVED)
        return f"<gridwave.Crowd: {living} units, {self.under_way} under way>"
