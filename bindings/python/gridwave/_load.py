"""Maps from files and generators."""

from __future__ import annotations

import os
import re
import struct
import warnings
from collections.abc import Mapping
from ctypes import Array, byref, sizeof
from typing import TYPE_CHECKING, Any

from . import _native as native
from ._engines import Handle, Placement
from ._errors import check
from ._map import Map, encode_name
from ._native import library
from ._options import Options, whole_number
from ._storage import Storage

if TYPE_CHECKING:
    from typing_extensions import Unpack

_THRESHOLD, _WEIGHTS, _LEGEND = 1, 2, 3
_INVERT, _CROP = 1, 2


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
        byte = 0 if weight == "wall" else whole_number(f"legend[{colour!r}]", weight, 0, 255)
        entries.append(struct.pack("II", rgb, byte))
    return b"".join(entries)


def _list_symbols(symbols: Mapping[str, Any]) -> Array[native.Symbol]:
    if not isinstance(symbols, Mapping) or not all(isinstance(text, str) for text in symbols):
        raise TypeError("symbols must map strings to weights")
    entries = [
        native.Symbol(text.encode(), 0 if own == "wall" else own) for text, own in symbols.items()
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
    device: object = "auto",
    threads: int | None = None,
    **options: Unpack[Options],
) -> Map:
    """Opens a map's file, or generates the map that a name such as "terrain:2048" stands for.

    It warns of signs that an image was not read as its author meant.

    threshold: A grey under this is a wall, and the rest weigh 1. The default is 128.
    weights: Black is a wall, and greys weigh from 1 for white up to this.
    legend: Each pixel weighs as the nearest colour in it: {"#228b22": 3, "#0000ff": "wall"}.
    symbols: What the cells of a text map weigh: {"~": 2.5, "T": "wall"}.
    invert: Swap light and dark.
    crop: Trim the open margin round the outermost walls.
    device, threads, options: As for Map.
    """
    if sum(mode is not None for mode in (threshold, weights, legend)) > 1:
        raise ValueError("give only one of threshold, weights and legend")
    reading = native.LoadOptions(sizeof(native.LoadOptions))
    reading.flags = (_INVERT if invert else 0) | (_CROP if crop else 0)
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
    loaded = Map.__new__(Map)
    loaded._set_up(storage.shape, None, device, threads, options)
    loaded._storage = storage
    return loaded
