"""Maps from files and generators."""

from __future__ import annotations

import math
import os
import re
import struct
import warnings
from collections.abc import Mapping
from ctypes import Array, byref, c_size_t, c_void_p, sizeof
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from . import _native as native
from ._engines import Handle, Placement
from ._errors import check
from ._map import Map, encode_name
from ._native import library
from ._options import Options, has_free_floats, whole_number
from ._storage import Storage

if TYPE_CHECKING:
    from typing_extensions import Unpack

_THRESHOLD, _WEIGHTS, _LEGEND = 1, 2, 3
_INVERT, _CROP, _FREE_ZERO, _NO_LABELS = 1, 2, 4, 16
_WALL_COLOUR = 2**32 - 1  # The weight of a colour that is a wall even where 0 is free.


class LoadedMap(Map):
    """A map from load(). That of a robot or an ESRI grid also knows where its cells lie, in metres.

    >>> m.to_metres(m.path(m.to_cells((1.0, 1.0)), m.to_cells((20.5, -3.25))).cells)
    """

    __slots__ = ("_frame",)

    _frame: tuple[float, float, float, float]  # The resolution, and then the origin.

    @property
    def resolution(self) -> float | None:
        """The metres across a cell, by which to multiply a cost. None if the file gave none."""
        return self._frame[0] or None

    @property
    def origin(self) -> tuple[float, float, float] | None:
        """The bottom left corner's x and y in metres, and the map's yaw in radians."""
        return self._frame[1:] if self.resolution else None

    def to_cells(self, points: Any) -> NDArray[np.int32]:
        """The (row, column) that holds each (x, y) in metres. It takes one point or an array."""
        metres = np.ascontiguousarray(arrays.to_host(points, "points"), np.float64)
        if metres.shape[-1:] != (2,):
            raise ValueError(f"points must be (x, y) pairs, but have shape {metres.shape}")
        cells = np.empty(metres.shape, np.int32)
        self._convert(library.gw_frame_to_cells, metres, cells)
        cells = np.ascontiguousarray(cells[..., ::-1])
        outside = ((cells < 0) | (cells >= self.shape)).any(-1)
        if outside.any():
            first, last = self.to_metres([(self.shape[0] - 1, 0), (0, self.shape[1] - 1)])
            words = ["({:.10g}, {:.10g})".format(*at) for at in (metres[outside][0], first, last)]
            raise ValueError("{} is outside the map, which runs from {} to {}".format(*words))
        return cells

    def to_metres(self, cells: Any) -> NDArray[np.float64]:
        """The (x, y) in metres of the centre of each (row, column), such as a path's cells."""
        points = arrays.points(cells, "cells", self.shape)
        metres = np.empty(points.shape)
        self._convert(library.gw_frame_to_metres, points, metres)
        return metres

    def _convert(self, function: Any, given: NDArray[Any], result: NDArray[Any]) -> None:
        frame = native.Frame(*self._frame, self.shape[0])
        addresses = c_void_p(given.ctypes.data), c_void_p(result.ctypes.data)
        check(function(byref(frame), addresses[0], c_size_t(given.size // 2), addresses[1]))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "frame": self._frame}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._frame = state["frame"]
        super().__setstate__({key: value for key, value in state.items() if key != "frame"})


def _pack_legend(legend: Mapping[Any, Any]) -> bytes:
    entries = []
    for colour, weight in legend.items():
        if isinstance(colour, str) and re.fullmatch("#?[0-9a-fA-F]{6}", colour):
            rgb = int(colour[-6:], 16)
        elif isinstance(colour, tuple) and len(colour) == 3:
            rgb = int.from_bytes(
                [whole_number("a channel", part, 0, 255) for part in colour], "big"
            )
        else:
            raise ValueError(f"a colour must be like '#228b22' or (34, 139, 34), not {colour!r}")
        byte = (
            _WALL_COLOUR
            if weight == "wall"
            else whole_number(f"legend[{colour!r}]", weight, 0, 255)
        )
        entries.append(struct.pack("II", rgb, byte))
    return b"".join(entries)


def _list_symbols(symbols: Mapping[str, Any]) -> Array[native.Symbol]:
    if not isinstance(symbols, Mapping) or not all(isinstance(text, str) for text in symbols):
        raise TypeError("symbols must map strings to weights")
    entries = [
        native.Symbol(text.encode(), math.inf if own == "wall" else own)
        for text, own in symbols.items()
    ]
    return (native.Symbol * len(entries))(*entries)


def load(
    source: str | os.PathLike[str],
    *,
    threshold: int | None = None,
    weights: int | None = None,
    legend: Mapping[Any, Any] | None = None,
    symbols: Mapping[str, Any] | None = None,
    invert: bool = False,
    crop: bool = False,
    labels: bool = True,
    device: object = "auto",
    threads: int | None = None,
    **options: Unpack[Options],
) -> LoadedMap:
    """Opens a map's file, or generates the map that a name such as "terrain:2048" stands for.

    It warns of signs that a file was not read as its author meant. A robot map is opened by
    its ".yaml": see LoadedMap for its points in metres.

    threshold: A grey under this is a wall, and the rest weigh 1. The default is 128.
    weights: Black is a wall, and greys weigh from 1 for white up to this.
    legend: Each pixel weighs as the nearest colour in it: {"#228b22": 3, "#0000ff": "wall"}.
    symbols: What the cells of a text map weigh: {"~": 2.5, "T": "wall"}. A key may also be
        a range such as "1-99", "" for empty cells, or "*" for all that is not listed.
    invert: Swap light and dark, or make a grid's 0 the floor and its other numbers walls.
    crop: Trim the open margin round the outermost walls.
    labels: If false, a grid's first row or column holds weights even if it counts 0, 1, 2.
    device, threads, options: As for Map. With zero="free", a weight of 0 in a grid or a legend
        costs nothing, and the file's other walls stay walls.
    """
    if sum(mode is not None for mode in (threshold, weights, legend)) > 1:
        raise ValueError("give only one of threshold, weights and legend")
    reading = native.LoadOptions(sizeof(native.LoadOptions))
    free, table = has_free_floats(options), options.get("costs")
    if options.get("zero") == "free" and table is not None and 0 not in table:
        raise ValueError(
            "a file's walls are byte 0, so with zero='free', costs must list that byte"
        )
    reading.flags = (
        (_INVERT if invert else 0)
        | (_CROP if crop else 0)
        | (_FREE_ZERO if free else 0)
        | (0 if labels else _NO_LABELS)
    )
    if threshold is not None:
        reading.mode, reading.threshold = _THRESHOLD, whole_number("threshold", threshold, 0, 255)
    if weights is not None:
        reading.mode, reading.max_weight = _WEIGHTS, whole_number("weights", weights, 1, 255)
    if legend is not None:
        if not isinstance(legend, Mapping):
            raise TypeError("legend must map colours to weights")
        reading.mode, reading.legend, reading.legend_count = (
            _LEGEND,
            _pack_legend(legend),
            len(legend),
        )
    if symbols is not None:
        reading.symbols, reading.symbol_count = _list_symbols(symbols), len(symbols)
    handle, storage = (
        Handle(library.gw_grid_free),
        Storage(Placement(device, threads, None).engine(0)),
    )
    status = library.gw_grid_load(None, encode_name(source), byref(reading), byref(handle.pointer))
    check(status)
    grid = native.Grid.from_address(handle.address)
    for warning in grid.warnings[: grid.warning_count]:
        warnings.warn(warning.decode(errors="replace"), stacklevel=2)
    check(library.gw_map_from_grid(storage.engine.pointer, handle.pointer, byref(storage.pointer)))
    if free and not storage.real:
        storage = storage.copy(storage.engine, real=True)
    loaded = LoadedMap.__new__(LoadedMap)
    loaded._frame = grid.frame.resolution, grid.frame.x, grid.frame.y, grid.frame.yaw
    loaded._set_up(storage.shape, None, device, threads, options)
    loaded._storage = storage
    return loaded
