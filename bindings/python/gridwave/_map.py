"""A map, which keeps what it learns from one query to the next."""

from __future__ import annotations

import math
import os
import struct
import weakref
from collections.abc import Callable
from ctypes import byref, c_bool, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arrays as arrays
from . import _native as native
from . import _stacks as stacks
from ._arrays import address_of
from ._engines import ANYWHERE, WORK_THAT_STARTS_GPU, Handle, Placement, lock
from ._errors import check
from ._gpu import Gpu, gpu_of
from ._native import library
from ._options import (
    Options,
    check_walls,
    has_extreme_table,
    has_free_floats,
    has_walls_of_zero,
    make_query,
    read_goals,
    set_goals,
    shared_query,
)
from ._results import Field, Path, Paths, make_path, warn_of_blocked_goals
from ._stacks import ONE, pack_pair, pack_query
from ._steps import StepCosts, read_step_costs
from ._storage import Part, Storage, list_edges, read_edges, split_index
from ._tensors import GpuField, copy_on_gpu, stays_on_gpu
from ._waiting import LONG_WORK, is_long, run_job, run_stack

if TYPE_CHECKING:
    from typing_extensions import Unpack

_ANY: Options = {"strategy": "auto"}
_NEED_A_MAP = frozenset(("zero", "links", "block", "thin_walls"))

# On a smaller map, a whole field is as quick as a window of it.
_FEWEST_CELLS_CROPPED = 1 << 15

# Ctrl-C is heard between slices of this many questions.
_PAIRS_PER_CALL = 1 << 16

_find_path = library.gw_find_path

# The maps that have a copy of their weights on a GPU.
_maps_on_gpus: weakref.WeakSet[Map] = weakref.WeakSet()


def _before_fork() -> None:
    """A child cannot read its parent's GPU."""
    for grid in list(_maps_on_gpus):
        grid._download()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)


class Map:
    """A grid of weights, each the cost of entering its cell.

    0, False, infinity, NaN and masked cells are walls.

    weights: Shape (H, W): a NumPy array of any real type, a tensor on the host or the GPU, or
        nested lists. They are copied.
    step_costs: Shape (8, H, W). [d, row, column] is the whole cost of the step from that cell in
        the direction STEPS[d], and infinity forbids it. The weights then say only what is wall.
    links: One-way jumps, as rows of (from_row, from_column, to_row, to_column, cost).
    block: Steps that are forbidden one way, as rows of (from_row, from_column, to_row, to_column).
    thin_walls: Walls between two cells, as the same rows.
    device: "cpu", "gpu" or a GPU's number. "auto" starts a GPU only for large work.
    threads: The most CPU threads to use. The default is one for each processor.
    options: The defaults for its queries: see gridwave.Options.

    Index it as an array to read or edit its weights. Any number of threads may use it at once.
    """

    __slots__ = (
        "__weakref__",
        "_given_gpu",
        "_gpu_fields",
        "_gpu_weights",
        "_options",
        "_placement",
        "_put_off",
        "_query",
        "_storage",
        "shape",
    )

    shape: tuple[int, int]
    # While a Storage is put off, this is the weights and whether they are real, or None if they are
    # only on the GPU.
    _storage: Storage | tuple[bytes, bool] | None
    # Until the first edit: weights that were given on a GPU, and the fields that were made there.
    _gpu_weights: Any
    _gpu_fields: weakref.WeakSet[GpuField]

    def __init__(
        self,
        weights: Any,
        *,
        step_costs: Any = None,
        links: Any = None,
        block: Any = None,
        thin_walls: Any = None,
        device: object = "auto",
        threads: int | None = None,
        **options: Unpack[Options],
    ) -> None:
        gpu = None if type(weights) is np.ndarray else gpu_of(weights)
        free = "zero" in options and has_free_floats(options)
        plain = step_costs is None and links is None and block is None and thin_walls is None
        if gpu and plain and options.get("costs") is None:
            shape = arrays.check_shape(gpu.adopt(weights).shape, stacked=False)
            self._set_up(shape, gpu, device, threads, options)
            if self._placement.gpu == gpu.index:
                self._gpu_weights = copy_on_gpu(gpu, weights, free)
            if self._gpu_weights is not None:
                self._storage, self._gpu_fields = None, weakref.WeakSet()
                _maps_on_gpus.add(self)
                return
        cells = arrays.host_weights(weights, free)
        self._set_up(arrays.check_shape(cells.shape, stacked=False), gpu, device, threads, options)
        if "costs" in options and options["costs"] is not None:
            check_walls(options, weights, cells)
            cells = cells if cells.itemsize == 1 else self._as_bytes(arrays.zero_for_walls(cells))
        real = cells.itemsize > 1
        if (
            plain
            and cells.size <= stacks.MOST_CELLS_PUT_OFF
            and self._placement.gpu is None
            and (not real or cells.min() >= 0)
        ):
            self._storage = cells.tobytes(), real
            self._put_off = True
            return
        edges = None if plain else read_edges(links, block, thin_walls, self.shape, adding=True)
        engine = self._placement.engine(
            min(cells.size, WORK_THAT_STARTS_GPU - 1), self._query.strategy
        )
        self._storage = Storage.of(engine, cells, edges)
        if step_costs is not None:
            self.step_costs = step_costs

    def _set_up(
        self,
        shape: arrays.Shape,
        gpu: Gpu | None,
        device: object,
        threads: int | None,
        options: Options,
    ) -> None:
        self.shape = shape
        self._given_gpu = gpu
        self._options = options
        self._query = shared_query(options, shape)
        usual = device == "auto" and threads is None and gpu is None
        self._placement = ANYWHERE if usual else Placement(device, threads, stacks.index_of(gpu))
        self._put_off = False
        self._gpu_weights = None

    def _new_query(self, options: Options) -> native.Query:
        if not options:
            return native.Query.from_buffer_copy(self._query)
        if "zero" in options and options["zero"] != self._options.get("zero", "wall"):
            raise ValueError("zero says how a map's weights are read: give it to Map")
        return make_query({**self._options, **options}, self.shape)

    def _download(self) -> Storage | tuple[bytes, bool]:
        """Its storage, once any weights that are only on the GPU have been brought to the host."""
        with lock():
            if self._storage is None:
                assert self._given_gpu
                cells = self._given_gpu.download(self._gpu_weights)
                self._storage = cells.tobytes(), cells.itemsize > 1
            return self._storage

    def _to_edit(self) -> Storage:
        """The gw_map, with nothing left that depends on its first weights. Hold the lock."""
        stored = self._stored()
        if self._gpu_weights is not None:
            for field in list(self._gpu_fields):
                GpuField.complete(field)
            self._gpu_weights = None
            _maps_on_gpus.discard(self)
        return stored

    def _stored(
        self, work: int = 0, strategy: bytes | None = None, gpu: Gpu | None = None
    ) -> Storage:
        """The gw_map, moved if need be to the engine for that work, or for that GPU's memory."""
        storage, placement = self._storage, self._placement
        if gpu:
            device = (
                "auto" if placement.automatic else "cpu" if placement.gpu is None else placement.gpu
            )
            placement = stacks.place(device, placement.threads or None, gpu)
        engine = placement.engine(
            work, strategy, storage.engine if isinstance(storage, Storage) else None
        )
        if isinstance(storage, Storage) and storage.engine is engine:
            return storage
        with lock():
            storage = self._download()
            if not isinstance(storage, Storage):
                cells = np.frombuffer(storage[0], np.float32 if storage[1] else np.uint8)
                storage = Storage.of(engine, cells.reshape(self.shape))
            elif storage.engine is not engine:
                storage = storage.copy(engine)
            self._storage = storage
            return storage

    @property
    def _gpu(self) -> Gpu | None:
        """Where its results go."""
        return None if self._given_gpu is None or self._placement.inherited else self._given_gpu

    @property
    def _cells(self) -> int:
        return self.shape[0] * self.shape[1]

    # ---- Queries

    def path(self, start: Any, goal: Any, **options: Unpack[Options]) -> Path:
        """Finds the cheapest path. "No path" is an outcome, and not an error.

        goal: A point, or a rectangle as (row, column, height, width). Given a list of either, a
            mask or what np.where() gives, the path goes to the cheapest.
        """
        # A prepared path takes less time than checking its arguments would. So the library is
        # asked at once, and whatever fails is asked again the long way, which gives the reason.
        storage: Any = self._storage
        if not options and (plain := getattr(storage, "plain_query", None)):
            try:
                (y, x), (row, column), found = start, goal, c_void_p()
                query = pack_query(plain[0], x, y, column, row, plain[1])
            except (TypeError, ValueError, struct.error):
                pass
            else:
                ours = storage.engine.process.is_ours
                if ours and not _find_path(storage.pointer, query, byref(found)):
                    return Path(found, self._given_gpu)
        return self._checked_path(start, goal, options)

    def _checked_path(self, start: Any, goal: Any, options: Options) -> Path:
        shape, storage = self.shape, self._storage
        x, y = arrays.point(start, "start", shape)
        single = arrays.is_point(goal)
        if single and self._put_off and isinstance(storage, tuple):
            self._put_off = False
            query = self._new_query(options) if options else self._query
            if not query.flags & native.SMOOTH:
                engine = self._placement.engine(0, query.strategy)
                ends = x, y, *arrays.point(goal, "goal", shape)
                return stacks.find_one_path(engine, *storage, shape, query, ends, self._gpu)

        query = self._new_query(options)
        query.start = x, y
        work = self._cells
        if single:
            query.goal = end = arrays.point(goal, "goal", shape)
            work = min(work, 4 * max(abs(end[0] - x), abs(end[1] - y)) ** 2)
        else:
            set_goals(query, read_goals(goal, shape))
        stored = self._stored(work, query.strategy)
        if (
            not options
            and self._cells < LONG_WORK
            and self._gpu is self._given_gpu
            and self._placement.is_settled(stored.engine, self._cells)
        ):
            stored.plain_query = stacks.round_ends(self._query)
        if is_long(self._cells):
            job = run_job(lambda job: library.gw_submit_path(stored.pointer, byref(query), job))
            return make_path(self._gpu, library.gw_job_take_path, job.pointer)
        return make_path(self._gpu, library.gw_find_path, stored.pointer, byref(query))

    def paths(
        self, starts: Any, goals: Any, *, cells: bool = True, **options: Unpack[Options]
    ) -> Paths:
        """Finds the path from each start to its goal.

        starts, goals: Shape (K, 2). Either may be one point, for every path.
        cells: If false, only the costs and outcomes are found, which is quicker.
        """
        query, pairs = self._new_query(options), arrays.pairs(starts, goals, self.shape)
        work = len(pairs) * self._cells
        stack = self._stored(work // 4, query.strategy).stack()
        return stacks.find_paths(stack, query, pairs, work, self._gpu, cells=cells)

    def field(
        self,
        goals: Any,
        *,
        goal_costs: Any = None,
        stops: Any = None,
        dtype: DTypeLike = np.float32,
        directions: bool = True,
        nearest: bool = True,
        **options: Unpack[Options],
    ) -> Field:
        """Finds the way from every cell to the nearest goal.

        goals: As for path(). Blocked ones are left out with a warning, unless move_start is set.
        goal_costs: What each goal starts at, of either sign.
        stops: Cells after which it stops. Cells that cost more than them all are left with no way.
        dtype: Of the costs: float32 or float64.
        directions, nearest: Leaving these out saves time.
        """
        query = self._new_query(options)
        sources, dtype = read_goals(goals, self.shape), np.dtype(dtype)
        count, cells = len(sources), self._cells
        if dtype not in (np.float32, np.float64):
            raise TypeError(f"dtype must be float32 or float64, not {dtype}")
        flags = query.flags | (native.FLOAT_COSTS if dtype.itemsize == 4 else 0)
        flags |= 0 if directions else native.NO_DIRECTIONS
        flags |= native.NEAREST_GOALS if nearest and count > 1 else 0
        limited = stops is not None or flags & native.LIMIT_COST
        query.flags = flags | (
            native.CROP_FIELD if limited and cells >= _FEWEST_CELLS_CROPPED else 0
        )
        if goal_costs is not None:
            starting = arrays.to_host(goal_costs, "goal_costs").astype(np.float64).ravel()
            if len(starting) != count:
                raise ValueError(f"there are {len(starting)} goal_costs for {count} goals")
            query.goal_costs = starting.tobytes()
        if stops is not None:
            listed = arrays.point_list(stops, "stops", self.shape)
            query.stops, query.stop_count = listed.tobytes(), len(listed)
        movable = sources.shape[1] == 2 and not query.within
        asked = sources if movable and flags & native.MOVE_BLOCKED_START else None
        if asked is not None:
            sources = self._stored(cells, query.strategy).nearest_open(query, asked)
        set_goals(query, sources)
        weights, gpu = self._gpu_weights, self._gpu
        usual = movable and goal_costs is None and stops is None and dtype.itemsize == 4
        if gpu and weights is not None and usual and stays_on_gpu(query):
            made = GpuField(lambda: self._build_field(query, count))
            self._gpu_fields.add(made)
            engine = self._placement.engine(cells)
            left_out = made.fill(engine, gpu, weights, query, sources, directions=directions)
            warn_of_blocked_goals(sources, left_out)
            return made
        field = self._build_field(query, count, None if asked is None else (asked, sources))
        if query.within or (
            count == 1 and field._cost_at(sources.item(1), sources.item(0)) < math.inf
        ):
            return field
        blocked = field._lacks(sources)
        if limited and goal_costs is not None:  # An open goal may start above the limit.
            corners = sources[:, :2]
            blocked &= movable and (self._stored().nearest_open(query, corners) != corners).any(1)
        warn_of_blocked_goals(sources, blocked)
        return field

    def _flood(self, query: native.Query) -> Handle:
        stored, handle = self._stored(self._cells, query.strategy), Handle(library.gw_field_free)
        if is_long(self._cells):
            job = run_job(lambda job: library.gw_submit_field(stored.pointer, byref(query), job))
            check(library.gw_job_take_field(job.pointer, byref(handle.pointer)))
        else:
            check(library.gw_build_field(stored.pointer, byref(query), byref(handle.pointer)))
        return handle

    def _build_field(
        self,
        query: native.Query,
        count: int,
        moves: tuple[NDArray[np.int32], NDArray[np.int32]] | None = None,
    ) -> Field:
        """moves: If blocked goals are moved, those that were asked for and where they now are."""

        # A job that is cancelled would free arrays that the caller holds, so this is never one.
        def renew(handle: Handle) -> Handle:
            nonlocal moves
            stored = self._stored(0, query.strategy)
            if (
                moves
                and (moved := stored.nearest_open(query, moves[0])).tobytes() != moves[1].tobytes()
            ):
                set_goals(query, moved)
                handle = self._flood(query)
                moves = moves[0], moved
            else:
                check(library.gw_update_field(stored.pointer, byref(handle.pointer)))
            return handle

        return Field(self._flood(query), self._gpu, count, query.flags, renew)

    def fields(
        self, goals: Any, *, out: Any = None, directions: Any = None, **options: Unpack[Options]
    ) -> Any:
        """Returns each cell's cost to each goal: float32, with shape (K, H, W).

        goals: Shape (K, 2), or (K, G, 2) for the nearest of several in each field.
        out: A contiguous array to write the costs to, on the host or the GPU.
        directions: A uint8 array of the same shape, to be filled as Field.directions is.
        """
        query, sets = self._new_query(options), stacks.read_goal_sets(goals, self.shape)
        outputs = stacks.FieldArrays(out, directions, (len(sets), *self.shape), self._gpu)
        work = len(sets) * self._cells
        stored = self._stored(work, query.strategy, outputs.gpu)
        if query.flags & native.MOVE_BLOCKED_START and not query.within:
            sets = stored.nearest_open(query, sets)
        costs = outputs.fill(stored.stack(), query, sets, work)
        warn_of_blocked_goals(sets, outputs.blocked(query, sets))
        return costs

    def distances(self, starts: Any, goals: Any, **options: Unpack[Options]) -> Any:
        """Returns the cost from each start to each goal: float64, with shape (S, G)."""
        query = self._new_query(options)
        ends = (
            arrays.point_list(starts, "starts", self.shape),
            arrays.point_list(goals, "goals", self.shape),
        )
        costs = np.empty((len(ends[0]), len(ends[1])))
        stack = self._stored(min(costs.shape) * self._cells, query.strategy).stack()
        lists = [part for end in ends for part in (address_of(end), c_size_t(len(end)))]
        arguments = byref(stack), byref(query), *lists, address_of(costs)
        run_stack(stack, costs.size * self._cells, lambda: library.gw_stack_distances(*arguments))
        return self._gpu.upload(costs) if self._gpu else costs

    def reachable(self, start: Any, goal: Any, **options: Unpack[Options]) -> Any:
        """Whether any path leads from one cell to another. Later calls need no search.

        start, goal: Points, or arrays of them, which are broadcast to give an array of bools.
        """
        return self._ask(library.gw_map_reachable_pairs, start, goal, options)

    def line_of_sight(self, start: Any, goal: Any, **options: Unpack[Options]) -> Any:
        """Whether the straight line between the centres of two cells is clear.

        start, goal: As for reachable().
        """
        return self._ask(library.gw_map_lines_of_sight, start, goal, options)

    def _ask(self, question: Any, start: Any, goal: Any, options: Options) -> Any:
        stored, query, shape = self._stored(), self._new_query(options), self.shape
        if arrays.is_point(start) and arrays.is_point(goal):
            ends = *arrays.point(start, "start", shape), *arrays.point(goal, "goal", shape)
            answer = c_bool()
            check(question(stored.pointer, byref(query), pack_pair(*ends), ONE, byref(answer)))
            return answer.value
        starts, goals = arrays.points(start, "start", shape), arrays.points(goal, "goal", shape)
        try:
            answers = np.empty(np.broadcast_shapes(starts.shape, goals.shape)[:-1], bool)
        except ValueError:
            raise ValueError(
                f"starts of shape {starts.shape} do not match goals of shape {goals.shape}"
            ) from None
        # As one item each, points are copied several times faster.
        pairs = np.empty((*answers.shape, 2), np.int64)
        pairs[..., :1], pairs[..., 1:] = starts.view(np.int64), goals.view(np.int64)
        for first in range(0, answers.size, _PAIRS_PER_CALL):
            asked = pairs.reshape(-1, 2)[first : first + _PAIRS_PER_CALL]
            lists = address_of(asked), c_size_t(len(asked)), address_of(answers.ravel()[first:])
            check(question(stored.pointer, byref(query), *lists))
        return self._gpu.upload(answers) if self._gpu else answers

    def regions(self, cells: Any = None, **options: Unpack[Options]) -> Any:
        """A number for each cell, which those share that can all reach each other. Walls have -1.

        cells: A point, or an array of them. The default is every cell, with shape (H, W).
        """
        listed = None if cells is None else arrays.points(cells, "cells", self.shape)
        numbers = np.empty(self.shape if listed is None else listed.shape[:-1], np.int32)
        stored, query = self._stored(), self._new_query(options)
        lists = None if listed is None else address_of(listed), c_size_t(numbers.size)
        check(library.gw_map_regions(stored.pointer, byref(query), *lists, address_of(numbers)))
        if not numbers.ndim:
            return int(numbers)
        return self._gpu.upload(numbers) if self._gpu else numbers

    def wall_distances(self, **options: Unpack[Options]) -> Any:
        """The distance from each cell's centre to the nearest wall's square, with shape (H, W).

        It is 0.5 beside a wall, and 0 in one. The map's border is no wall.
        """
        distances = np.empty(self.shape, np.float32)
        stored, query = self._stored(), self._new_query(options)
        cells = stored.whole, address_of(distances)
        check(library.gw_map_wall_distances(stored.pointer, byref(query), *cells))
        return self._gpu.upload(distances) if self._gpu else distances

    def prepare(self, **options: Unpack[Options]) -> None:
        """Builds now the indexes that make many queries with these options quicker."""
        query = self._new_query(options)
        stored = self._stored(WORK_THAT_STARTS_GPU, query.strategy)
        run_job(lambda job: library.gw_submit_prepare(stored.pointer, byref(query), job))

    # ---- Weights and edges

    def _read(self, part: Part | None = None) -> NDArray[Any]:
        weights = self._stored().read(part)
        if has_free_floats(self._options):
            weights[weights == 0] = math.inf
            weights[weights == np.float32(native.FREE)] = 0
        return weights

    def _check_table(self, undo: Callable[[], None]) -> None:
        """Takes back an edit that the map's cost table could not serve, and says why."""
        try:
            check(library.gw_map_supports(self._stored().pointer, byref(self._new_query(_ANY))))
        except ValueError:
            undo()
            raise

    @staticmethod
    def _as_bytes(weights: NDArray[Any]) -> NDArray[np.uint8]:
        small = arrays.as_bytes(weights)
        if small is None:
            raise ValueError(
                "a map that has `costs` holds only whole numbers from 0 to 255: put other weights "
                "in the table"
            )
        return small

    @property
    def weights(self) -> NDArray[Any]:
        """A read-only copy of the weights on the host, as uint8 or float32.

        A wall is 0 or, if 0 is free, infinity.
        """
        weights = self._read()
        weights.flags.writeable = False  # To write to it would look like an edit, and do nothing.
        return weights

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a map's weights cannot be read without a copy")
        return np.asarray(self._read(), dtype)

    def __getitem__(self, key: Any) -> Any:
        part, inner = split_index(key, self.shape)
        return self._read(part)[inner]

    def __setitem__(self, key: Any, value: Any) -> None:
        """Edits weights. A map of bytes becomes one of floats if they cannot hold the new ones."""
        part, inner = split_index(key, self.shape)
        values = arrays.host_weights(value, has_free_floats(self._options))
        tabled = self._options.get("costs") is not None
        if tabled:
            check_walls(self._options, value, values)
        with lock():
            stored = self._to_edit()
            cells = stored.read(part)
            before = cells.copy() if tabled and has_extreme_table(self._options) else None
            if values.itemsize > 1:
                cells, values = cells.astype(np.float32), arrays.zero_for_walls(values)
            cells[inner] = values
            if cells.itemsize == 1 or stored.real:
                stored.write(part, cells)
            elif (small := self._as_bytes(cells) if tabled else arrays.as_bytes(cells)) is not None:
                stored.write(part, small)
            else:
                widened = stored.copy(stored.engine, real=True)
                widened.write(part, cells)
                self._storage = widened
            if before is not None:
                self._check_table(lambda: stored.write(part, before))

    @property
    def step_costs(self) -> StepCosts | None:
        """Its step costs, to read or edit by index, or None. Assign an array or None to set all."""
        free = self._options.get("zero") == "free"
        return StepCosts(self._stored, self.shape, free) if self._stored().has_steps else None

    @step_costs.setter
    def step_costs(self, costs: Any) -> None:
        free = self._options.get("zero") == "free"
        floats = None if costs is None else read_step_costs(costs, self.shape, free)
        with lock():
            stored = self._to_edit()
            if floats is not None:
                stored.write_steps(stored.whole, floats)
            elif stored.has_steps:
                self._storage = stored.copy(stored.engine, steps=False)

    @property
    def edges(self) -> dict[str, NDArray[Any]]:
        """The map's "links", "block" and "thin_walls", as Map takes them."""
        with lock():
            return list_edges(self._stored().edges())

    def add_edges(self, *, links: Any = None, block: Any = None, thin_walls: Any = None) -> None:
        """Adds edges, as Map takes them. A link replaces one with the same ends."""
        edges = read_edges(links, block, thin_walls, self.shape, adding=True)
        with lock():
            stored = self._to_edit()
            before = stored.edges() if has_extreme_table(self._options) else None
            stored.change_edges(edges, adding=True)
            if before is not None:
                self._check_table(lambda: stored.restore_edges(edges, before))

    def remove_edges(self, *, links: Any = None, block: Any = None, thin_walls: Any = None) -> None:
        """Removes edges, if they are there. Links need no costs."""
        edges = read_edges(links, block, thin_walls, self.shape, adding=False)
        with lock():
            self._stored().change_edges(edges, adding=False)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes a file that load() reopens, in the format that its name ends with."""
        stored = self._stored()
        if (
            self._options.get("zero") == "free"
            and not has_walls_of_zero(self._options)
            and not stored.read().all()
        ):
            raise ValueError(
                "a file cannot say that the byte 0 is free, and would open with walls there: "
                "pickle this map, or give those cells another byte"
            )
        check(library.gw_map_save(stored.pointer, encode_name(file)))

    def __getstate__(self) -> dict[str, Any]:
        # A copy may be for another process, so its results are on the host.
        placement = self._placement
        device = (
            "auto"
            if placement.automatic or self._gpu
            else "cpu"
            if placement.gpu is None
            else placement.gpu
        )
        settings = {"device": device, "threads": placement.threads or None, **self._options}
        if steps := self.step_costs:
            settings["step_costs"] = steps[:]
        return {"weights": self.weights, **self.edges, **settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Floats with a cost table can be stored, though Map would refuse them.
        table = state.get("costs") if state["weights"].itemsize > 1 else None
        Map.__init__(self, **(state if table is None else {**state, "costs": None}))
        if table is not None:
            self._options["costs"] = table
            self._query = make_query(self._options, self.shape)

    def __repr__(self) -> str:
        return f"<gridwave.Map: {self.shape[0]}x{self.shape[1]}>"


def path(
    weights: Any,
    start: Any,
    goal: Any,
    *,
    step_costs: Any = None,
    device: object = "auto",
    threads: int | None = None,
    **options: Unpack[Options],
) -> Path:
    """Finds one path on an array of weights, as Map(weights).path(start, goal) does.

    A short one takes only one look at each weight, and no copy of them.
    """
    if type(weights) is np.ndarray and weights.ndim == 2 and arrays.is_point(goal):
        usual = device == "auto" and threads is None
        placement = ANYWHERE if usual else Placement(device, threads, None)
        if placement.gpu is None and step_costs is None and _NEED_A_MAP.isdisjoint(options):
            found = stacks.path_on_array(placement, weights, start, goal, options)
            if found is not None:
                return found
    return Map(weights, step_costs=step_costs, device=device, threads=threads, **options).path(
        start, goal
    )


def encode_name(file: str | os.PathLike[str]) -> bytes:
    name = os.fsencode(file)
    if b"\0" in name:
        raise ValueError("a file's name cannot hold a null character")
    return name
