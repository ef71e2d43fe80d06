"""The keywords that say how to move and what to search for, and the gw_query that they make."""

from __future__ import annotations

import ctypes
import difflib
import math
import numbers
import struct
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np

from . import _native as native
from ._arrays import Shape, point_list, points, whole_numbers
from ._native import Query, library

Moves = Literal[
    "no-corners",
    "one-corner",
    "all",
    "four",
    "hex-odd-rows",
    "hex-even-rows",
    "hex-odd-columns",
    "hex-even-columns",
]


class Options(TypedDict, total=False):
    """The keywords that a map and every query take. A query's override its map's.

    moves: "no-corners" (the default: a diagonal step needs both cells beside it open),
        "one-corner", "all", "four", or one of the four layouts of hexes.
    agent_size: The side of a square unit, which is named by its top-left cell.
    costs: What each byte of the map weighs, as in {2: 1.5, 7: "wall"}. Others weigh themselves.
    mean_step: A step pays the mean of its two cells, and not the cell that it enters.
    equal_diagonals: A diagonal step has length 1.
    wrap: "x" joins the first and last columns, "y" the first and last rows, and "xy" both.
    avoid: Cells that are walls for this query. The start is exempt.
    within: End at the cheapest cell within this distance of a goal, which may be a wall.
    max_cost: Go no further than this.
    partial: If no goal can be reached, end as near to one as possible.
    smooth: Give any-angle waypoints.
    move_start: Move a blocked start to the nearest open cell.
    walk_out: A unit that does not fit at its start first walks to where it does.
    outward: In a field, cost the way out from the goals.
    reproducible: Give the same path on any strategy and device.
    strategy: One of gridwave.strategies(). The default, "auto", picks the quickest.
    wave_delta: The width of a wave, for the strategies that use them.
    """

    moves: Moves
    agent_size: int
    costs: Mapping[int, float | Literal["wall"]] | None
    mean_step: bool
    equal_diagonals: bool
    wrap: Literal["x", "y", "xy"] | None
    avoid: Any
    within: float
    max_cost: float | None
    partial: bool
    smooth: bool
    move_start: bool
    walk_out: bool
    outward: bool
    reproducible: bool
    strategy: str
    wave_delta: float


_Setter = Callable[[Query, str, Any], None]


def _choice(names: Mapping[str | None, int]) -> _Setter:
    def choose(query: Query, name: str, value: Any) -> None:
        if not isinstance(value, str | None) or value not in names:
            kind = ValueError if isinstance(value, str) else TypeError
            raise kind(f"{name} must be one of {', '.join(map(repr, names))}, not {value!r}")
        setattr(query, name, names[value])

    return choose


def _flag(bit: int) -> _Setter:
    def switch(query: Query, name: str, value: Any) -> None:
        if not isinstance(value, int | np.bool_ | np.integer):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        if value:
            query.flags |= bit

    return switch


def _number(query: Query, name: str, value: Any) -> None:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    setattr(query, name, float(value))


def _max_cost(query: Query, name: str, value: Any) -> None:
    if value is not None:
        _number(query, name, value)
        query.flags |= native.LIMIT_COST


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if not lowest <= int(value) <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest}, not {value}")
    return int(value)


def _agent_size(query: Query, name: str, value: Any) -> None:
    query.agent_size = whole_number(name, value, 1, native.MAX_SIDE)


def _strategy(query: Query, name: str, value: Any) -> None:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a name from gridwave.strategies(), not {value!r}")
    query.strategy = value.replace("\0", " ").encode()


def _costs(query: Query, name: str, table: Any) -> None:
    if table is None:
        return
    if not isinstance(table, Mapping):
        raise TypeError(f"{name} must map bytes to weights, as {{2: 1.5, 7: 'wall'}} does")
    entries = []
    for byte, given in table.items():
        weight = 0 if isinstance(given, str) and given == "wall" else given
        if not isinstance(weight, numbers.Real):
            raise TypeError(f"{name}[{byte!r}] must be a number or 'wall', not {weight!r}")
        if float(weight) not in (0, math.inf) and not 1e-20 <= float(weight) <= 1e20:
            raise ValueError(
                f"{name}[{byte!r}] must be from 1e-20 to 1e+20, or a wall, not {weight}"
            )
        entries.append(struct.pack("if", whole_number(f"a key of {name}", byte, 0, 255), weight))
    query.costs, query.cost_count = b"".join(entries), len(entries)


def _avoid(query: Query, name: str, cells: Any) -> None:
    if cells is not None:
        array = point_list(list(cells) if isinstance(cells, set | frozenset) else cells, name, None)
        query.occupied, query.occupied_count = array.tobytes(), len(array)


def names_of(function: Callable[[int], bytes | None]) -> list[str]:
    """The names of an enum's values, from the C library."""
    names: list[str] = []
    while name := function(len(names)):
        names.append(name.decode())
    return names


_SETTERS: dict[str, _Setter] = {
    "moves": _choice({name: i for i, name in enumerate(names_of(library.gw_moves_name))}),
    "agent_size": _agent_size,
    "costs": _costs,
    "mean_step": _flag(native.MEAN_STEP),
    "equal_diagonals": _flag(native.EQUAL_DIAGONALS),
    "wrap": _choice({None: 0, "x": 1, "y": 2, "xy": 3}),
    "avoid": _avoid,
    "within": _number,
    "max_cost": _max_cost,
    "partial": _flag(native.ALLOW_PARTIAL),
    "smooth": _flag(native.SMOOTH),
    "move_start": _flag(native.MOVE_BLOCKED_START),
    "walk_out": _flag(native.WALK_OUT),
    "outward": _flag(native.OUTWARD),
    "reproducible": _flag(native.REPRODUCIBLE),
    "strategy": _strategy,
    "wave_delta": _number,
}

_QUERY_SIZE = ctypes.sizeof(Query)


def make_query(options: Mapping[str, Any]) -> Query:
    """A new query, which holds the lists that it points to. A batch of it has waypoints."""
    query = Query(_QUERY_SIZE)
    query.flags = native.WAYPOINTS
    for name, value in options.items():
        if name not in _SETTERS:
            like = difflib.get_close_matches(name, _SETTERS, 1)
            raise TypeError(f"unknown option {name!r}" + (f": try {like[0]!r}" if like else ""))
        _SETTERS[name](query, name, value)
    return query


_shared_queries: dict[str, Query] = {}


def shared_query(options: Mapping[str, Any]) -> Query:
    """As make_query(), but quicker, and the query must never be changed."""
    if len(options) > 1 or type(moves := options.get("moves")) is not str:
        return make_query(options)
    if moves not in _shared_queries:
        _shared_queries[moves] = make_query(options)
    return _shared_queries[moves]


def set_goals(query: Query, goals: Any, shape: Shape) -> int:
    """Sets one goal or several, which are all points or all rectangles. Returns how many."""
    array = whole_numbers(list(goals) if isinstance(goals, set | frozenset) else goals, "goals")
    if not array.size:
        raise ValueError("there must be at least one goal")
    if array.ndim in (1, 2) and array.shape[-1] == 4:
        corners_and_sides = points(array.reshape(-1, 2), "goals", None)
        query.areas, query.area_count = corners_and_sides.tobytes(), array.size // 4
        return array.size // 4
    cells = point_list(array, "goal" if array.ndim == 1 else "goals", shape)
    if len(cells) == 1:
        query.goal = tuple(cells[0].tolist())
    else:
        query.goals, query.goal_count = cells.tobytes(), len(cells)
    return len(cells)
