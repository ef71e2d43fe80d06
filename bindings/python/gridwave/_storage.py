"""A gw_map on one engine, and the reading and writing of its weights, step costs and edges."""

from __future__ import annotations

from ctypes import byref, c_size_t, sizeof
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from . import _native as native
from ._arrays import address_of
from ._engines import Engine, Handle
from ._errors import check
from ._native import library

STACK_SIZE = sizeof(native.Stack)
EDGE = np.dtype([("ends", np.int32, 4), ("kind", np.int32), ("cost", np.float32)])

# A mask with more cells than this share of the map is quicker to apply to the whole of it.
_DENSEST_LISTED_MASK = 1 / 32

# Some cells of a map: a rectangle, or an array of (x, y) with any shape.
Part: TypeAlias = native.Rect | NDArray[np.int32]


class Storage(Handle):
    __slots__ = ("engine", "plain_query")

    # It is set only once a map's plain paths need nothing else: see Map.path().
    plain_query: tuple[bytes, bytes]

    def __init__(self, engine: Engine) -> None:
        super().__init__(library.gw_map_destroy)
        self.engine = engine

    @classmethod
    def of(
        cls, engine: Engine, weights: NDArray[Any], edges: NDArray[Any] | None = None
    ) -> Storage:
        made = cls(engine)
        create = library.gw_map_create if weights.itemsize == 1 else library.gw_map_create_real
        height, width = weights.shape

        def make(cells: NDArray[Any]) -> None:
            given = address_of(arrays.packed(cells))
            check(create(engine.pointer, width, height, given, byref(made.pointer)))

        arrays.with_nan_as_wall(make, weights)
        if edges is not None:
            made.change_edges(edges, adding=True)
        return made

    def copy(self, engine: Engine, *, real: bool = False, steps: bool = True) -> Storage:
        """The same map on any engine, and if asked, with floats or without its step costs."""
        weights = self.read()
        made = Storage.of(engine, weights.astype(np.float32) if real else weights, self.edges())
        if steps and self.has_steps:
            made.write_steps(self.whole, self.read_steps(self.whole))
        return made

    @property
    def whole(self) -> native.Rect:
        return native.Rect(0, 0, *reversed(self.shape))

    @property
    def has_steps(self) -> bool:
        return bool(library.gw_map_has_steps(self.pointer))

    @property
    def shape(self) -> arrays.Shape:
        return library.gw_map_height(self.pointer), library.gw_map_width(self.pointer)

    @property
    def real(self) -> bool:
        return bool(library.gw_map_is_real(self.pointer))

    def stack(self) -> native.Stack:
        stack = native.Stack(STACK_SIZE, self.pointer)
        stack.holds = self
        return stack

    def read(self, part: Part | None = None) -> NDArray[Any]:
        if part is None:
            part = self.whole
        dtype = np.float32 if (real := self.real) else np.uint8
        if isinstance(part, native.Rect):
            weights = np.empty((part.height, part.width), dtype)
            read = library.gw_map_read_real if real else library.gw_map_read
            check(read(self.pointer, part, address_of(weights), c_size_t(0)))
            return weights
        floats = np.empty(part.shape[:-1], np.float32)
        cells = address_of(part), c_size_t(floats.size)
        check(library.gw_map_read_cells(self.pointer, *cells, address_of(floats)))
        return floats.astype(dtype, copy=False)

    def write(self, part: Part, weights: NDArray[Any]) -> None:
        if isinstance(part, native.Rect):
            edit = library.gw_map_edit if weights.itemsize == 1 else library.gw_map_edit_real
            check(edit(self.pointer, part, address_of(weights), c_size_t(0)))
        else:
            floats = weights.astype(np.float32, copy=False)
            cells = address_of(part), c_size_t(floats.size)
            check(library.gw_map_edit_cells(self.pointer, *cells, address_of(floats)))

    def read_steps(self, rect: native.Rect) -> NDArray[np.float32]:
        costs = np.empty((8, rect.height, rect.width), np.float32)
        check(library.gw_map_read_steps(self.pointer, rect, address_of(costs)))
        return costs

    def write_steps(self, rect: native.Rect, costs: NDArray[np.float32]) -> None:
        def write(given: NDArray[Any]) -> None:
            check(library.gw_map_edit_steps(self.pointer, rect, address_of(arrays.packed(given))))

        arrays.with_nan_as_wall(write, costs)

    def nearest_open(self, query: native.Query, goals: NDArray[np.int32]) -> NDArray[np.int32]:
        """Where the goals of a field go, if those that are blocked are moved."""
        rules = native.Query.from_buffer_copy(query)
        if query.flags & native.OUTWARD:
            rules.occupied_count = 0  # Its goals are never occupied.
        moved = goals.copy()
        cells = address_of(moved), c_size_t(moved.size // 2)
        check(library.gw_map_move_to_open(self.pointer, byref(rules), *cells))
        return moved

    def edges(self) -> NDArray[Any]:
        count = c_size_t()
        check(library.gw_map_read_edges(self.pointer, None, count, byref(count)))
        edges = np.empty(count.value, EDGE)
        check(library.gw_map_read_edges(self.pointer, address_of(edges), count, byref(count)))
        return edges

    def change_edges(self, edges: NDArray[Any], *, adding: bool) -> None:
        change = library.gw_map_add_edges if adding else library.gw_map_remove_edges
        if len(edges):
            check(change(self.pointer, address_of(edges), c_size_t(len(edges))))

    def restore_edges(self, added: NDArray[Any], before: NDArray[Any]) -> None:
        self.change_edges(added, adding=False)
        self.change_edges(before, adding=True)


def _read_rows(
    rows: Any, name: str, kind: int, shape: arrays.Shape, *, priced: bool
) -> NDArray[Any]:
    table = np.atleast_2d(arrays.to_host(() if rows is None else rows, name))
    if not table.size:
        return np.empty(0, EDGE)
    widths = (5,) if priced else (4, 5) if kind == native.EDGE_LINK else (4,)
    if table.ndim != 2 or table.shape[1] not in widths:
        columns = "from_row, from_column, to_row, to_column" + (", cost" if priced else "")
        raise ValueError(f"{name} must be rows of ({columns}), but have shape {table.shape}")
    edges = np.zeros(len(table), EDGE)
    edges["ends"] = arrays.points(table[:, :4].reshape(-1, 2, 2), name, shape).reshape(-1, 4)
    edges["kind"] = kind
    edges["cost"] = table[:, 4] if priced else 1
    return edges


def read_edges(
    links: Any, block: Any, thin_walls: Any, shape: arrays.Shape, *, adding: bool
) -> NDArray[Any]:
    """The caller's rows as an array of gw_edge."""
    return np.concatenate(
        [
            _read_rows(links, "links", native.EDGE_LINK, shape, priced=adding),
            _read_rows(block, "block", native.EDGE_BLOCKED_STEP, shape, priced=False),
            _read_rows(thin_walls, "thin_walls", native.EDGE_THIN_WALL, shape, priced=False),
        ]
    )


def list_edges(edges: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The reverse of read_edges()."""
    ends, kinds = edges["ends"][:, [1, 0, 3, 2]], edges["kind"]
    return {
        "links": np.column_stack([ends, edges["cost"]])[kinds == native.EDGE_LINK],
        "block": ends[kinds == native.EDGE_BLOCKED_STEP],
        "thin_walls": ends[kinds == native.EDGE_THIN_WALL],
    }


def _list_cells(parts: tuple[Any, ...], shape: arrays.Shape) -> tuple[Part, Any]:
    """split_index() for an index that holds arrays. NumPy reads it, so all its rules hold."""
    key = tuple(arrays.to_host(p, "an index") if hasattr(p, "__dlpack__") else p for p in parts)
    if len(key) == 1 and getattr(key[0], "shape", None) == shape and key[0].dtype.kind == "b":
        if np.count_nonzero(key[0]) > _DENSEST_LISTED_MASK * key[0].size:
            return native.Rect(0, 0, shape[1], shape[0]), key
        key = np.divmod(np.flatnonzero(np.asarray(key[0])), shape[1])
    # These views repeat one line of numbers, and so take no time for the map's area.
    numbers = np.arange(max(shape), dtype=np.int32)
    x, y = (np.ndarray(shape, np.int32, numbers, 0, steps)[key] for steps in ((0, 4), (4, 0)))
    cells = np.empty((*x.shape, 2), np.int32)
    cells[..., 0], cells[..., 1] = x, y
    return cells, ()


def is_basic(parts: tuple[Any, ...]) -> bool:
    """Whether an index holds only integers, slices and the ellipsis."""
    return all(
        type(part) in (int, slice) or isinstance(part, np.integer) or part is ... for part in parts
    )


def split_index(key: Any, shape: arrays.Shape) -> tuple[Part, Any]:
    """A part of the map that holds the cells of a NumPy index, and their index within it."""
    parts = key if isinstance(key, tuple) else (key,)
    if len(parts) > 2 or not is_basic(parts):
        return _list_cells(parts, shape)
    spans: list[tuple[int, int]] = []
    inner: list[slice | int] = []
    for part, side in zip((*parts, slice(None), slice(None)), shape, strict=False):
        if part is ...:
            lines = range(side)
            inner.append(slice(None))
        elif isinstance(part, slice):
            lines = range(side)[part]
            inner.append(slice(None, None, lines.step))
        elif -side <= part < side:
            lines = range(part % side, part % side + 1)
            inner.append(0)
        else:
            raise IndexError(f"index {part} is outside the {shape[0]}x{shape[1]} map")
        spans.append((min(lines[0], lines[-1]), abs(lines[-1] - lines[0]) + 1) if lines else (0, 0))
    (y, height), (x, width) = spans
    return native.Rect(x, y, width, height), tuple(inner)
