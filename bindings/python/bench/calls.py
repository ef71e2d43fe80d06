"""Times each of the package's calls on a small and a large map, and prints a Markdown table.

    python bindings/python/bench/calls.py [--release FOLDER] [--only WORD] [--seconds S]

FOLDER holds release 1.1's `gridwave` package, as `pip install --target FOLDER` leaves it. The two
then take turns in this process, on one core, and their answers must agree. Where that release
lacks a call, its row times what a user had to write instead.
"""

import argparse
import importlib.util
import math
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import gridwave

SIDES = 32, 2048
POINTS = 1024
ONE_CORE: dict[str, Any] = {"device": "cpu", "threads": 1}
Call = Callable[[], Any]


def import_release(folder: Path) -> Any:
    spec = importlib.util.spec_from_file_location("release", folder / "gridwave/__init__.py")
    assert spec and spec.loader
    sys.modules["release"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def calls_of(gw: Any, side: int) -> dict[str, Call | None]:
    """Each row's work by one package. It is None if the package has no way to do it."""
    new = gw is gridwave
    dice = np.random.default_rng(side)
    weights = dice.integers(1, 10, (side, side), np.uint8) * (dice.random((side, side)) > 0.1)
    middle = side // 2
    start, goal = (middle, middle), (middle + 7, middle - 9)
    weights[start] = weights[goal] = 1
    gaps = np.where(weights > 0, weights * 1.5, np.nan).astype(np.float32)
    grid, edited = gw.Map(weights, **ONE_CORE), gw.Map(weights, **ONE_CORE)
    near = np.argwhere(weights[middle - 16 : middle + 16, middle - 16 : middle + 16]) + middle - 16
    starts, goals = dice.choice(near, (2, POINTS))
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))
    mask = np.zeros(weights.shape, bool)
    mask[tuple(goals[:5].T)] = True
    two = np.array([1, side - 2]), np.array([side - 3, 4])
    limit: dict[str, Any] = {"max_cost": 25, "outward": True}
    batch, field, path = (
        grid.paths(starts, goals),
        grid.field(start, **limit),
        grid.path(start, goal),
    )

    def read_batch(read: Callable[[Any], Any], name: str) -> Call:
        def call() -> Any:
            # Forgetting what was read lets each run do the reading again, without the search.
            for cached in "next", "cells", "_expanded", "_turns":
                vars(batch).pop(cached, None)
            return getattr(batch, name) if new else read(batch)

        return call

    def list_range() -> Any:
        found = grid.field(start, **limit)
        if new:
            return found.cells, found.cell_costs
        within = np.isfinite(found.costs)
        return np.argwhere(within), found.costs[within]

    def edit(key: Any) -> Call:
        def call() -> None:
            edited[key] = 3
            edited[key] = 4

        return call

    def ask(question: Any) -> Call:
        return lambda: question(starts, goals) if new else [question(*pair) for pair in pairs]

    def first_steps(paths: Any) -> Any:
        return [[own, *each.cells[:2]][-1] for own, each in zip(starts, paths, strict=True)]

    def all_cells(paths: Any) -> Any:
        return np.concatenate([each.cells for each in paths])

    def repickle(thing: Any, name: str) -> Call:
        return lambda: getattr(pickle.loads(pickle.dumps(thing)), name)

    def only_new(call: Call) -> Call | None:
        return call if new else None

    return {
        "`gw.path`, four moves": lambda: gw.path(weights, start, goal, moves="four").cost,
        "`gw.path`": lambda: gw.path(weights, start, goal).cost,
        "`Map(w).path`, four moves": lambda: gw.Map(weights, moves="four").path(start, goal).cost,
        "`m.path`": lambda: grid.path(start, goal).cost,
        "`m.paths`, 4 pairs": lambda: grid.paths(starts[:4], goals[:4]).costs,
        "`m.field`": lambda: grid.field(start).costs,
        "`m.fields`, 1 goal": lambda: grid.fields([start]),
        "`m.distances`, 2 by 2": lambda: grid.distances(starts[:2], goals[:2]),
        "`gw.paths`, 1 map": lambda: gw.paths(weights[None], start, goal, **ONE_CORE).costs,
        "`gw.fields`, 1 map": lambda: gw.fields(weights[None], start, **ONE_CORE),
        "`m.reachable`": lambda: grid.reachable(start, goal),
        "`m.line_of_sight`": lambda: grid.line_of_sight(start, goal),
        "`m[row, column]`": lambda: grid[start],
        "Two edits of a cell": edit(start),
        "Two edits by index arrays, 2 cells": edit(two),
        "Two edits by a mask, 5 cells": edit(mask),
        "A map with NaN": lambda: gw.Map(
            gaps if new else np.ma.masked_invalid(gaps), **ONE_CORE
        ).reachable(start, goal),
        "A map with free cells": only_new(lambda: gw.Map(weights, zero="free", **ONE_CORE).shape),
        "A field of a mask": lambda: grid.field(mask if new else np.argwhere(mask)).costs,
        "A range's cells and costs": list_range,
        "A range with `move_start`": lambda: (
            grid.field(start, move_start=True, **limit).path(start).cost
        ),
        f"First steps of {POINTS:,} paths": read_batch(first_steps, "next"),
        f"All cells of {POINTS:,} paths": read_batch(all_cells, "cells"),
        f"`reachable`, {POINTS:,} pairs": ask(grid.reachable),
        f"`line_of_sight`, {POINTS:,} pairs": ask(grid.line_of_sight),
        f"`regions`, {POINTS:,} points": only_new(lambda: grid.regions(starts)),
        "`regions`, every cell": only_new(lambda: grid.regions()),
        "A pickle of a path": repickle(path, "cost"),
        f"A pickle of {POINTS:,} paths": only_new(repickle(batch, "costs")),
        "A pickle of a range": only_new(repickle(field, "cell_costs")),
    }


def best_times(calls: list[Call], seconds: float) -> list[float]:
    """The calls take turns, in runs of about a millisecond. Each gets its best time, in µs."""
    best = [math.inf] * len(calls)
    end, rounds = time.thread_time() + seconds, 0
    while rounds < 3 or time.thread_time() < end:
        rounds += 1
        for i, call in enumerate(calls):
            repeats = math.ceil(1000 / best[i]) or 1
            began = time.thread_time()
            for _ in range(repeats):
                call()
            best[i] = min(best[i], max(time.thread_time() - began, 1e-6) * 1e6 / repeats)
    return best


def agree(first: Any, second: Any) -> bool:
    if isinstance(first, tuple):
        return all(map(agree, first, second))
    return first is second or bool(np.allclose(first, second, rtol=1e-4))


def cells_for(name: str, calls: list[Call], seconds: float) -> str:
    # Paths of equal cost may differ from one release to the next.
    if " paths" not in name and not agree(calls[0](), calls[-1]()):
        raise SystemExit(f"the answers differ in: {name}")
    own, *others = best_times(calls, seconds)
    return f"{own:,.1f} | " + (f"{others[0]:,.1f} | {own / others[0]:.2f}" if others else " | ")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the package's calls.")
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="release 1.1, to compare")
    parser.add_argument("--only", default="", metavar="WORD", help="only the rows that have it")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each row and map (0.3)")
    arguments = parser.parse_args()
    packages = [gridwave, *([import_release(arguments.release)] if arguments.release else [])]
    maps = [[calls_of(package, side) for package in packages] for side in SIDES]
    print("| Call, µs |", *(f"{side}² | 1.1 | Ratio |" for side in SIDES))
    print("|---|" + "--:|" * 3 * len(SIDES))
    for name in filter(lambda name: arguments.only in name, maps[0][0]):
        rows = [[call for calls in each if (call := calls[name])] for each in maps]
        cells = [cells_for(name, row, arguments.seconds) for row in rows]
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
