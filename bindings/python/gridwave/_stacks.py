"""Queries on plain arrays of weights, with no Map made; and the calls that Map shares with them."""

from __future__ import annotations

import struct
from collections.abc import Callable
from ctypes import byref, c_size_t, c_void_p, sizeof
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from . import _native as native
from ._arrays import address_of
from ._engines import ANYWHERE, Engine, Handle, Placement
from ._errors import check
from ._gpu import Gpu, Memory, gpu_of, is_torch
from ._native import library
from ._options import Options, check_walls, has_free_floats, make_query, shared_query
from ._results import Path, Paths, make_path, view_of, warn_of_blocked_goals
from ._storage import STACK_SIZE, Storage
from ._waiting import run_stack

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Made = TypeVar("_Made")

# A small map often serves one path and no more, which takes less time than making a gw_map does.
# So up to this size, that is put off until the second query.
MOST_CELLS_PUT_OFF = 1 << 16

_ZERO, ONE = c_size_t(0), c_size_t(1)
_SIZES = {size: c_size_t(size) for size in (1, 4, 8)}
_IN_PLACE = frozenset(map(np.dtype, (np.uint8, np.float32, np.float64)))
_START_OFFSET = native.Query.start.offset
pack_pair, _pack_pair_into = struct.Struct("4i").pack, struct.Struct("4i").pack_into
_AFTER_ENDS = _START_OFFSET + 16
#: Gives a query's bytes, from those before its ends, the ends' x and y, and those after them.
pack_query = struct.Struct(f"{_START_OFFSET}s4i{sizeof(native.Query) - _AFTER_ENDS}s").pack


def round_ends(query: native.Query) -> tuple[bytes, bytes]:
    """Its bytes before and after its ends. It must outlive them, since they point at its lists."""
    return bytes(query)[:_START_OFFSET], bytes(query)[_AFTER_ENDS:]


def try_short_path(
    engine: Engine, weights: NDArray[Any], query: native.Query, ends: tuple[int, ...]
) -> Path | None:
    """A path on bytes, floats or doubles that have no gaps, or None if it needs a map."""
    aimed = bytearray(query)
    _pack_pair_into(aimed, _START_OFFSET, *ends)
    (height, width), found = weights.shape, c_void_p()
    given = address_of(weights), _SIZES[weights.itemsize], bytes(aimed)
    if status := library.gw_try_short_path(engine.pointer, width, height, *given, byref(found)):
        check(status)
    return Path(found, None) if found else None


def find_one_path(
    engine: Engine,
    weights: bytes,
    real: bool,
    shape: arrays.Shape,
    query: native.Query,
    ends: tuple[int, ...],
    gpu: Gpu | None,
) -> Path:
    """The quickest way to any path on a small map that serves no other. It cannot smooth."""
    stack = native.Stack()
    stack.size, stack.engine, stack.weights, stack.flags = STACK_SIZE, engine.pointer, weights, real
    stack.height, stack.width = shape
    batch, pair = c_void_p(), pack_pair(*ends)
    if status := library.gw_stack_paths(byref(stack), byref(query), pair, ONE, byref(batch)):
        check(status)
    try:
        return make_path(gpu, library.gw_batch_path, batch, _ZERO)
    finally:
        library.gw_batch_free(batch)


def path_on_array(
    placement: Placement, weights: NDArray[Any], start: Any, goal: Any, options: Options
) -> Path | None:
    """One path on the CPU with no Map made, or None if a Map is the better way."""
    shape = arrays.check_shape(weights.shape, stacked=False)
    query, engine = shared_query(options, shape), placement.engine(0)
    ends = arrays.point(start, "start", shape) + arrays.point(goal, "goal", shape)
    cells = arrays.packed(weights if weights.dtype in _IN_PLACE else arrays.host_weights(weights))
    found = try_short_path(engine, cells, query, ends)
    if found is not None or cells.size > MOST_CELLS_PUT_OFF:
        return found
    if query.flags & native.SMOOTH or query.strategy or query.cost_count:
        return None
    if cells.itemsize == 1:
        return find_one_path(engine, cells.tobytes(), False, shape, query, ends, None)
    return arrays.with_nan_as_wall(
        lambda own: find_one_path(
            engine, own.tobytes(), own.itemsize > 1, shape, query, ends, None
        ),
        arrays.host_weights(cells),
    )


def find_paths(
    stack: native.Stack,
    query: native.Query,
    pairs: NDArray[np.int32],
    work: int,
    gpu: Gpu | None,
    *,
    cells: bool,
) -> Paths:
    if not cells:
        query.flags &= ~native.WAYPOINTS
    batch = Handle(library.gw_batch_free)
    arguments = byref(stack), byref(query), address_of(pairs), c_size_t(len(pairs))
    run_stack(stack, work, lambda: library.gw_stack_paths(*arguments, byref(batch.pointer)))
    return Paths(batch, gpu, pairs[:, :2], smoothed=bool(query.flags & native.SMOOTH))


def read_goal_sets(goals: Any, shape: arrays.Shape, count: int | None = None) -> NDArray[np.int32]:
    """The goals of each field, with shape (K, G, 2). A single point serves every map."""
    array = arrays.points(goals, "goals", shape)
    if array.ndim > 3:
        raise ValueError(f"goals must have shape (K, 2) or (K, G, 2), not {array.shape}")
    array = array if array.ndim == 3 else array.reshape(-1, 1, 2)
    if count is None or len(array) == count:
        return array
    if len(array) != 1:
        raise ValueError(f"there are {len(array)} goals for {count} maps")
    return array.repeat(count, 0)


class Output:
    """An array that the library will fill: the caller's, or a new one."""

    gpu: Gpu | None

    def __init__(
        self, given: Any, name: str, shape: tuple[int, ...], dtype: str, gpu: Gpu | None
    ) -> None:
        self.array, self.shape, self._dtype = given, shape, dtype
        if given is None and not gpu:
            self.array, self.gpu = np.empty(shape, dtype), None
            self.address = c_void_p(self.array.ctypes.data)
            return
        if given is None and gpu:
            self.array = gpu.empty(shape, dtype)
        elif not hasattr(given, "__dlpack__"):
            raise TypeError(f"{name} must be an array or a tensor, not {type(given).__name__}")
        elif not (  # JAX's arrays, which cannot be changed, are known by their `at`.
            given.flags.writeable if isinstance(given, np.ndarray) else not hasattr(given, "at")
        ):
            raise ValueError(f"{name} is read-only")
        self.gpu = gpu_of(self.array)
        if isinstance(self.array, np.ndarray):
            own = self.array
            found = own.shape, str(own.dtype), own.flags.c_contiguous and own.flags.aligned
            self.address = c_void_p(own.ctypes.data)
        else:
            own = self.array.detach() if is_torch(self.array) else self.array
            self._memory = self.gpu.memory(own) if self.gpu else Memory(own, on_gpu=False)
            found = self._memory.shape, self._memory.dtype, self._memory.contiguous
            self.address = c_void_p(self._memory.address)
        if found[1] != dtype:
            raise TypeError(f"{name} must be {dtype}, not {found[1]}")
        if found[0] != shape:
            raise ValueError(f"{name} must have shape {shape}, not {found[0]}")
        if not found[2]:
            raise ValueError(f"{name} must be contiguous")

    def at(self, places: NDArray[Any]) -> NDArray[Any]:
        """Some of what has been written, by flat index, on the host."""
        if self.gpu:
            with self.gpu.scope():
                return self.gpu.download(self.gpu.adopt(self.array).reshape(-1)[places])
        own = self.array
        if not isinstance(own, np.ndarray):
            own = view_of(self, self.address.value or 0, self.shape, self._dtype)
        return np.asarray(own.take(places))


class FieldArrays:
    """Where a call's fields go."""

    def __init__(self, out: Any, directions: Any, shape: tuple[int, ...], gpu: Gpu | None) -> None:
        gpu = gpu if directions is None else gpu_of(directions)
        self.costs = Output(out, "out", shape, "float32", gpu)
        self.directions = (
            None if directions is None else Output(directions, "directions", shape, "uint8", gpu)
        )
        self.gpu = self.costs.gpu
        if self.directions and index_of(self.directions.gpu) != index_of(self.gpu):
            raise ValueError("out and directions must be on the same device")

    def fill(
        self, stack: native.Stack, query: native.Query, goals: NDArray[np.int32], work: int
    ) -> Any:
        stack.flags |= native.STACK_FIELDS_ON_DEVICE if self.gpu else 0
        count, each = map(c_size_t, goals.shape[:2])
        arguments = byref(stack), byref(query), address_of(goals), each, count

        def call() -> int:
            directions = self.directions and self.directions.address
            return int(library.gw_stack_fields(*arguments, self.costs.address, directions, None))

        run_stack(stack, work, call)
        return self.costs.array

    def blocked(self, query: native.Query, goals: NDArray[np.int32]) -> NDArray[np.bool_]:
        """For each goal, whether its field had to leave it out."""
        if query.within or not goals.size:
            return np.zeros(goals.shape[:2], bool)
        index = np.arange(len(goals))[:, None], goals[..., 1], goals[..., 0]
        return np.asarray(self.costs.at(np.ravel_multi_index(index, self.costs.shape)) == np.inf)


def index_of(gpu: Gpu | None) -> int | None:
    return gpu.index if gpu else None


def place(device: object, threads: int | None, *gpus: Gpu | None) -> Placement:
    """Where work may run, when it uses the memory of those GPUs."""
    indexes = {gpu.index for gpu in gpus if gpu}
    if device == "auto" and threads is None and not indexes:
        return ANYWHERE
    placement = Placement(device, threads, min(indexes, default=None))
    if indexes - {placement.gpu}:
        where = "the CPU" if placement.gpu is None else f"GPU {placement.gpu}"
        raise ValueError(
            f"an array is on GPU {max(indexes - {placement.gpu})}, but the work is for {where}"
        )
    return placement


def stack_on_gpu(engine: Engine, gpu: Gpu, weights: Any) -> native.Stack:
    """A stack of one map or many, as bytes or floats in a GPU's memory."""
    memory = gpu.memory(weights)
    if not memory.contiguous:
        raise ValueError("these maps must be made contiguous first")
    height, width = memory.shape[-2:]
    flags = native.STACK_ON_DEVICE | (0 if memory.dtype == "uint8" else native.STACK_REAL)
    stack = native.Stack(STACK_SIZE, None, engine.pointer, memory.address, width, height, flags)
    stack.holds = memory
    return stack


class _Weights:
    """A stack's weights, where the library can read them."""

    def __init__(self, maps: Any, options: Options) -> None:
        self.gpu = gpu = gpu_of(maps)
        free = has_free_floats(options)
        self._array = (
            arrays.gpu_weights(gpu, maps, free) if gpu else arrays.host_weights(maps, free)
        )
        if not gpu and options.get("costs") is not None:
            check_walls(options, arrays.to_host(maps, "maps"), self._array)
        self.shape = arrays.check_shape(self._array.shape, stacked=True)
        self.count: int = self._array.shape[0]
        self.work = self.count * self.shape[0] * self.shape[1]

    def solve(self, engine: Engine, call: Callable[[native.Stack], _Made]) -> _Made:
        return arrays.with_nan_as_wall(
            lambda array: call(self._stack(engine, array)), self._array, self.gpu
        )

    def _stack(self, engine: Engine, array: Any) -> native.Stack:
        if self.gpu:
            return stack_on_gpu(engine, self.gpu, array)
        (height, width), packed = self.shape, arrays.packed(array)
        flags = native.STACK_REAL if packed.itemsize > 1 else 0
        stack = native.Stack(
            STACK_SIZE, None, engine.pointer, packed.ctypes.data, width, height, flags
        )
        stack.holds = packed
        return stack

    def map_at(self, index: int) -> Storage:
        return Storage.of(ANYWHERE.engine(0), arrays.to_host(self._array[index], "maps"))


def paths(
    maps: Any,
    starts: Any,
    goals: Any,
    *,
    cells: bool = True,
    device: object = "auto",
    threads: int | None = None,
    **options: Unpack[Options],
) -> Paths:
    """Finds a path on each of many maps of one size.

    maps: Weights with shape (B, H, W), on the host or the GPU.
    starts, goals: Shape (B, 2), or one point for every map.
    cells: If false, only the costs and outcomes are found.
    device, threads, options: As for Map.
    """
    weights = _Weights(maps, options)
    query = make_query(options, weights.shape)
    pairs = arrays.pairs(starts, goals, weights.shape, weights.count)
    engine = place(device, threads, weights.gpu).engine(weights.work, query.strategy)
    return weights.solve(
        engine,
        lambda stack: find_paths(stack, query, pairs, weights.work, weights.gpu, cells=cells),
    )


def fields(
    maps: Any,
    goals: Any,
    *,
    out: Any = None,
    directions: Any = None,
    device: object = "auto",
    threads: int | None = None,
    **options: Unpack[Options],
) -> Any:
    """Returns each cell's cost to the goal, on each of many maps: float32, with shape (B, H, W).

    maps: Weights with shape (B, H, W), on the host or the GPU.
    goals: Shape (B, 2); or (B, G, 2) for the nearest of several; or one point for every map.
    out: A contiguous array to write the costs to, on the host or the GPU.
    directions: A uint8 array of the same shape, to be filled as Field.directions is.
    device, threads, options: As for Map.
    """
    weights = _Weights(maps, options)
    query = make_query(options, weights.shape)
    sets = read_goal_sets(goals, weights.shape, weights.count)
    outputs = FieldArrays(out, directions, (weights.count, *weights.shape), weights.gpu)
    engine = place(device, threads, weights.gpu, outputs.gpu).engine(weights.work, query.strategy)

    def fill(stack: native.Stack) -> Any:
        return outputs.fill(stack, query, sets, weights.work)

    costs = weights.solve(engine, fill)
    blocked = outputs.blocked(query, sets)
    if query.flags & native.MOVE_BLOCKED_START and blocked.any():
        # Only the maps that need it are made, since that takes longer than their fields do.
        for index in np.flatnonzero(blocked.any(1)).tolist():
            sets[index] = weights.map_at(index).nearest_open(query, sets[index])
        weights.solve(engine, fill)
        blocked = outputs.blocked(query, sets)
    warn_of_blocked_goals(sets, blocked)
    return costs
