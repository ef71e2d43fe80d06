"""A gw_map on one engine, and the reading and writing of its weights and edges."""

from __future__ import annotations

from ctypes import byref, c_size_t
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from . import _native as native
from ._engines import Engine, Handle
from ._errors import check
from ._native import library
from ._stacks import STACK_SIZE, address_of

EDGE = np.dtype([("ends", np.int32, 4), ("kind", np.int32), ("cost", np.float32)])
_LINK, _BLOCKED_STEP, _THIN_WALL = range(3)


class Storage(Handle):
    __slots__ = ("engine",)

    def __init__(self, engine: Engine) -> None:
        super().__init__(library.gw_map_destroy)
        self.engine = engine

    @classmethod
    def of(
        cls, engine: Engine, weights: NDArray[Any], edges: NDArray[Any] | None = None
    ) -> Storage:
        made, cells = cls(engine), np.require(weights, requirements=("C", "A"))
        create = library.gw_map_create if cells.dtype == np.uint8 else library.gw_map_create_real
        height, width = cells.shape
        check(create(engine.pointer, width, height, address_of(cells), byref(made.pointer)))
        if edges is not None:
            made.change_edges(edges, adding=True)
        return made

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

    def read(self, rect: native.Rect | None = None) -> NDArray[Any]:
        if rect is None:
            rect = native.Rect(0, 0, *reversed(self.shape))
        cells = np.empty((rect.height, rect.width), np.float32 if self.real else np.uint8)
        read = library.gw_map_read_real if self.real else library.gw_map_read
        check(read(self.pointer, rect, address_of(cells), c_size_t(0)))
        return cells

    def write(self, rect: native.Rect, cells: NDArray[Any]) -> None:
        edit = library.gw_map_edit if cells.dtype == np.uint8 else library.gw_map_edit_real
        check(edit(self.pointer, rect, address_of(np.ascontiguousarray(cells)), c_size_t(0)))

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


def _read_rows(
    rows: Any, name: str, kind: int, shape: arrays.Shape, *, priced: bool
) -> NDArray[Any]:
    table = np.atleast_2d(arrays.to_host(() if rows is None else rows, name))
    if not table.size:
        return np.empty(0, EDGE)
    widths = (5,) if priced else (4, 5) if kind == _LINK else (4,)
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
            _read_rows(links, "links", _LINK, shape, priced=adding),
            _read_rows(block, "block", _BLOCKED_STEP, shape, priced=False),
            _read_rows(thin_walls, "thin_walls", _THIN_WALL, shape, priced=False),
        ]
    )


def list_edges(edges: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The reverse of read_edges()."""
    ends, kinds = edges["ends"][:, [1, 0, 3, 2]], edges["kind"]
    return {
        "links": np.column_stack([ends, edges["cost"]])[kinds == _LINK],
        "block": ends[kinds == _BLOCKED_STEP],
        "thin_walls": ends[kinds == _THIN_WALL],
    }


def split_index(key: Any, shape: arrays.Shape) -> tuple[native.Rect, Any]:
    """A rectangle that holds the cells of a NumPy index, and their index within it."""
    parts = key if isinstance(key, tuple) else (key,)
    whole = native.Rect(0, 0, shape[1], shape[0])
    if len(parts) > 2 or not all(
        type(part) in (int, slice) or isinstance(part, np.integer) for part in parts
    ):
        arrayed = (arrays.to_host(p, "an index") if hasattr(p, "__dlpack__") else p for p in parts)
        return whole, tuple(arrayed)
    spans: list[tuple[int, int]] = []
    inner: list[slice | int] = []
    for part, side in zip((*parts, slice(None), slice(None)), shape, strict=False):
        if isinstance(part, slice):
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
