"""The keywords that say how to move and what to search for, and the gw_query that they make."""

from __future__ import annotations

import ctypes
import difflib
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._arrays import Shape, cells_of_mask, coordinates, flipped, is_point, point, point_list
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
    radius: The unit is round, and keeps this many cells from every wall.
    costs: What each byte of the map weighs, as in {2: 1.5, 7: "wall"}. Others weigh themselves.
    zero: "free" makes a weight of 0 cost nothing, so that only infinity, NaN and masked cells are
        walls. It says how weights are read, so a query cannot override its map's.
    mean_step: A step pays the mean of its two cells, and not the cell that it enters.
    equal_diagonals: A diagonal step has length 1.
    any_angle: Travel in any direction. Costs are those of continuous ground, and paths are smooth.
    ignore_step_costs: Go by the weights, as if the map had no step costs.
    wrap: "x" joins the first and last columns, "y" the first and last rows, and "xy" both.
    avoid: Cells that are walls for this query. The start is exempt.
    within: End at the cheapest cell within this distance of a goal, which may be a wall.
    max_cost: Go no further than this.
    partial: If no goal can be reached, end as near to one as possible.
    smooth: Pull the grid path taut, into straight lines between waypoints.
    move_start: Move a blocked start, or a blocked goal of a field, to the nearest open cell.
    walk_out: A unit that does not fit at its start first walks to where it does.
    outward: In a field, cost the way out from the goals.
    reproducible: Give the same path on any strategy and device.
    strategy: One of gridwave.strategies(). The default, "auto", picks the quickest.
    wave_delta: The width of a wave, for the strategies that use them.
    """

    moves: Moves
    agent_size: int
    radius: float
    costs: Mapping[int, float | Literal["wall"]] | None
    zero: Literal["wall", "free"]
    mean_step: bool
    equal_diagonals: bool
    any_angle: bool
    ignore_step_costs: bool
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


def _choice(names: Mapping[str | None, int], *, sets_field: bool = True) -> _Setter:
    def choose(query: Query, name: str, value: Any) -> None:
        if not isinstance(value, str | None) or value not in names:
            kind = ValueError if isinstance(value, str) else TypeError
            raise kind(f"{name} must be one of {', '.join(map(repr, names))}, not {value!r}")
        if sets_field:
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


def _costs(query: Query, table: Any, free: bool) -> None:
    if not isinstance(table, Mapping):
        raise TypeError("costs must map bytes to weights, as {2: 1.5, 7: 'wall'} does")
    entries = []
    for byte, given in {0: 0, **table}.items() if free else table.items():
        weight = math.inf if isinstance(given, str) and given == "wall" else given
        if not isinstance(weight, numbers.Real):
            raise TypeError(f"costs[{byte!r}] must be a number or 'wall', not {weight!r}")
        if float(weight) not in (0, math.inf) and not 1e-20 <= float(weight) <= 1e20:
            raise ValueError(
                f"costs[{byte!r}] must be from 1e-20 to 1e+20, or a wall, not {weight}"
            )
        byte = whole_number("a key of costs", byte, 0, 255)
        entries.append(bytes(native.Cost(byte, native.FREE if free and not weight else weight)))
    query.costs, query.cost_count = b"".join(entries), len(entries)


def has_free_floats(options: Mapping[str, Any]) -> bool:
    """Whether 0 becomes GW_FREE in the weights. With a cost table, that does it for them."""
    return options.get("zero") == "free" and options.get("costs") is None


def has_walls_of_zero(options: Mapping[str, Any]) -> bool:
    """Whether a weight that is stored as 0 is a wall."""
    table, free = options.get("costs"), options.get("zero") == "free"
    return table is None or table.get(0, 0) in (math.inf, "wall", *(() if free else (0,)))


def check_walls(options: Mapping[str, Any], given: Any, weights: Any) -> None:
    """A wall is stored as the byte 0, which a cost table may have opened."""
    if not has_walls_of_zero(options) and (
        np.ma.is_masked(given) or not (weights < math.inf).all()
    ):
        raise ValueError(
            "with these `costs`, 0 is not a wall, so infinity, NaN and masked cells cannot be "
            "stored: use a byte that the table makes a wall"
        )


def has_extreme_table(options: Mapping[str, Any]) -> bool:
    """Whether its weights are so far apart that an edit might pass the library's limits."""
    table, free = options.get("costs"), options.get("zero") == "free"
    if table is None:
        return False
    paid = [cost for cost in table.values() if not isinstance(cost, str) and 0 < cost < math.inf]
    return free or max([255, *paid]) > 1e6 * min([1, *paid])


def names_of(function: Callable[[int], bytes | None]) -> list[str]:
    """The names of an enum's values, from the C library."""
    names: list[str] = []
    while name := function(len(names)):
        names.append(name.decode())
    return names


_SETTERS: dict[str, _Setter] = {
    "moves": _choice({name: i for i, name in enumerate(names_of(library.gw_moves_name))}),
    "agent_size": _agent_size,
    "radius": _number,
    "zero": _choice({"wall": 0, "free": 1}, sets_field=False),
    "mean_step": _flag(native.MEAN_STEP),
    "equal_diagonals": _flag(native.EQUAL_DIAGONALS),
    "any_angle": _flag(native.ANY_ANGLE | native.SMOOTH),
    "ignore_step_costs": _flag(native.IGNORE_STEP_COSTS),
    "wrap": _choice(
        {None: native.WRAP_NONE, "x": native.WRAP_X, "y": native.WRAP_Y, "xy": native.WRAP_XY}
    ),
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


def make_query(options: Mapping[str, Any], shape: Shape) -> Query:
    """A new query, which holds the lists that it points to. A batch of it has waypoints."""
    query = Query(_QUERY_SIZE)
    query.flags = native.WAYPOINTS
    for name, value in options.items():
        if setter := _SETTERS.get(name):
            setter(query, name, value)
        elif name in ("step_costs", "links", "block", "thin_walls"):
            raise TypeError(f"{name} is part of a map, and no option of a query: give it to Map")
        elif name not in Options.__annotations__:
            like = difflib.get_close_matches(name, Options.__annotations__, 1)
            raise TypeError(f"unknown option {name!r}" + (f": try {like[0]!r}" if like else ""))
        elif name == "costs" and value is not None:
            _costs(query, value, options.get("zero") == "free")
        elif name == "avoid" and value is not None:
            cells = point_list(value, name, shape)
            query.occupied, query.occupied_count = cells.tobytes(), len(cells)
    return query


_shared_queries: dict[tuple[object, ...], Query] = {}


def shared_query(options: Mapping[str, Any], shape: Shape) -> Query:
    """As make_query(), but quicker, and the query must never be changed."""
    key = tuple(options.items())
    try:
        return _shared_queries[key]
    except (KeyError, TypeError):
        pass
    query = make_query(options, shape)
    if all(type(value) in (str, bool) for value in options.values()):
        _shared_queries[key] = query
    return query


def read_goals(goals: Any, shape: Shape) -> NDArray[np.int32]:
    """One goal or several, as rows of gw_point or else of gw_rect."""
    if is_point(goals):
        return np.array([point(goals, "goal", shape)], np.int32)
    if type(goals) is np.ndarray and goals.dtype == bool and goals.shape == shape and goals.any():
        return cells_of_mask(goals)
    array = coordinates(goals, "goals", shape, rectangles=True)
    if not array.size:
        raise ValueError("there must be at least one goal")
    if array.ndim in (1, 2) and array.shape[-1] == 4:
        return flipped(array.reshape(-1, 2)).reshape(-1, 4)
    return point_list(array, "goals", shape)


def set_goals(query: Query, goals: NDArray[np.int32]) -> None:
    if goals.shape[1] == 4:
        query.areas, query.area_count = goals.tobytes(), len(goals)
    elif len(goals) == 1:
        query.goal = goals.item(0), goals.item(1)
    else:
        query.goals, query.goal_count = goals.tobytes(), len(goals)
