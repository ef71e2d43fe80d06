"""Times Gridwave beside its peers, from array to array, and prints a Markdown table.

    python bindings/python/bench/compare.py [--repeats N] [--only WORD]

Every time includes making the map. Each peer is given its input in the form that it wants, outside
its time, and every answer is checked against Gridwave's on the CPU. It uses the peers that are
installed, a C compiler for the plain search, and PyTorch for tensors on the GPU. Work on one core
is timed by the CPU time of the process, which other programs disturb less.
"""

import argparse
import ctypes
import importlib
import importlib.util
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave as gw

Array = NDArray[Any]
ONE_CORE: dict[str, Any] = {"device": "cpu", "threads": 1}


@dataclass
class Entry:
    """One way to do some work, and how to turn its result into costs."""

    run: Callable[[], Any]
    costs: Callable[[Any], Any] = lambda result: result


@dataclass
class Work:
    name: str
    cpu: Entry
    gpu: Entry | None
    peers: dict[str, Entry] = field(default_factory=dict)
    calls: int = 1  # The times are for one of them.


def optional(name: str) -> Any:
    found = importlib.util.find_spec(name.partition(".")[0])
    return importlib.import_module(name) if found else None


pyastar2d, dijkstra3d, tcod, graph, torch = map(
    optional, ["pyastar2d", "dijkstra3d", "tcod", "skimage.graph", "torch"]
)


def as_floats(weights: Array) -> Array:
    return np.where(weights > 0, weights, np.inf).astype(np.float32)


def path_peers(maps: Array, starts: Array, goals: Array) -> dict[str, Entry]:
    """Four-neighbour paths, one on each map."""
    floats = as_floats(maps)
    ends = list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))

    def by_tcod(weights: Array, start: Any, goal: Any) -> Any:
        finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=weights, cardinal=1, diagonal=0))
        finder.add_root(start)
        return finder.path_to(goal)

    def costs(paths: list[Any]) -> list[float]:
        return [
            np.inf
            if cells is None or len(cells) == 0 or (cells[[0, -1]] != pair).any()
            else weights[tuple(cells[1:].T)].sum(dtype=float)
            for weights, cells, pair in zip(floats, paths, ends, strict=True)
        ]

    def entry(find: Callable[..., Any], inputs: Array) -> Entry:
        return Entry(
            lambda: [find(one, *pair) for one, pair in zip(inputs, ends, strict=True)], costs
        )

    peers = {}
    if pyastar2d:
        peers["pyastar2d"] = entry(pyastar2d.astar_path, floats)
    if dijkstra3d:
        peers["dijkstra3d"] = entry(partial(dijkstra3d.dijkstra, connectivity=4), floats)
    if tcod:
        peers["tcod"] = entry(by_tcod, maps)
    return peers


def large_map_work() -> Iterator[Work]:
    weights = gw.load("terrain:2048").weights
    start, goal = np.argwhere(weights)[[0, -1]]
    floats = as_floats(weights)

    def path(**where: Any) -> Entry:
        return Entry(lambda: [gw.Map(weights, moves="four", **where).path(start, goal).cost])

    yield Work(
        "A path on terrain:2048",
        path(**ONE_CORE),
        path(device="gpu"),
        path_peers(weights[None], start[None], goal[None]),
    )

    def costs(cells: Array, **options: Any) -> Entry:
        return Entry(lambda: gw.Map(cells, **options).field(start, directions=False).costs)

    four: dict[str, Any] = {"moves": "four", "outward": True}
    work = Work(
        "A float field on it",
        costs(weights, **four, **ONE_CORE),
        costs(weights, **four, device="gpu"),
    )
    if dijkstra3d:
        work.peers["dijkstra3d"] = Entry(
            lambda: dijkstra3d.distance_field(floats, start, connectivity=4)
        )
    yield work

    real = floats * np.random.default_rng(1).uniform(1, 1.5, floats.shape).astype(np.float32)
    mean: dict[str, Any] = {"moves": "all", "mean_step": True}
    work = Work(
        "The same with float weights and the mean step",
        costs(real, **mean, **ONE_CORE),
        costs(real, **mean, device="gpu"),
    )
    if graph:
        work.peers["scikit-image"] = Entry(lambda: graph.MCP_Geometric(real).find_costs([start])[0])
    yield work


def small_maps(count: int, side: int, heaviest: int) -> tuple[Array, Array, Array]:
    """A fifth of the cells are walls. The starts and goals are random, and open."""
    dice = np.random.default_rng(side)
    maps = dice.integers(1, heaviest + 1, (count, side, side), np.uint8)
    maps *= dice.integers(0, 5, maps.shape, np.uint8) > 0
    starts, goals = dice.integers(0, side, (2, count, 2))
    for ends in starts, goals:
        maps[np.arange(count), ends[:, 0], ends[:, 1]] = 1
    return maps, starts, goals


def many_paths(kind: str, heaviest: int) -> Work:
    maps, starts, goals = small_maps(2000, 64, heaviest)

    def paths(**where: Any) -> Entry:
        return Entry(lambda: gw.paths(maps, starts, goals, moves="four", **where).costs)

    return Work(
        f"2,000 {kind} maps of 64², a path each",
        paths(**ONE_CORE),
        paths(device="gpu"),
        path_peers(maps, starts, goals),
    )


def single_calls(kind: str, heaviest: int, side: int) -> Work:
    maps, starts, goals = small_maps(200, side, heaviest)
    items = list(zip(maps, map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))

    def costs(paths: list[gw.Path]) -> list[float]:
        assert all(path.device == "cpu" for path in paths)
        return [path.cost for path in paths]

    own = Entry(
        lambda: [gw.Map(one, moves="four").path(start, goal) for one, start, goal in items], costs
    )
    return Work(
        f"One call on one new {kind} map of {side}²",
        own,
        None,
        path_peers(maps, starts, goals),
        len(items),
    )


def many_fields() -> Work:
    maps, _, goals = small_maps(65536, 64, 9)
    work = Work(
        "65,536 weighted maps of 64², a field each, tensor to tensor",
        Entry(lambda: gw.fields(maps, goals, moves="four", **ONE_CORE)),
        None,
    )
    if torch and torch.cuda.is_available():
        tensors = torch.tensor(maps, device="cuda"), torch.tensor(goals, device="cuda")
        work.gpu = Entry(
            lambda: gw.fields(*tensors, moves="four"), lambda costs: costs.cpu().numpy()
        )
    return work


def warehouse_fields(folder: str) -> Work:
    """Shelves of 10 by 2 cells, with aisles two wide and an open bay at either side."""
    rows, columns = np.ogrid[:164, :340]
    shelves = (
        (rows % 4 >= 2) & (rows < 162) & ((columns - 51) % 12 < 10) & (abs(columns - 169.5) < 119)
    )
    floor = ~shelves
    goals = np.random.default_rng(2).choice(np.argwhere(floor), 1000).astype(np.int32)
    out = np.ones((len(goals), *floor.shape), np.float32)
    work = Work(
        "1,000 fields of a 340×164 warehouse",
        Entry(lambda: gw.Map(floor, moves="four", **ONE_CORE).fields(goals, out=out)),
        None,
    )
    if torch and torch.cuda.is_available():
        tensor = torch.empty(out.shape, device="cuda")
        work.gpu = Entry(
            lambda: gw.Map(floor, moves="four").fields(goals, out=tensor),
            lambda costs: costs.cpu().numpy(),
        )
    built = f"{folder}/plain_bfs.so"
    subprocess.run(
        ["cc", "-O3", "-shared", "-fPIC", "-o", built, Path(__file__).with_name("plain_bfs.c")],
        check=True,
    )
    search, steps = ctypes.CDLL(built).plain_fields, np.ones(out.shape, np.int32)
    work.peers["plain C search"] = Entry(
        lambda: search(floor.ctypes, *floor.shape, goals.ctypes, len(goals), steps.ctypes),
        lambda _: np.where(steps < 0, np.float32(np.inf), steps.astype(np.float32)),
    )
    return work


def all_work(folder: str) -> Iterator[Work]:
    yield from large_map_work()
    kinds = ("unweighted", 1), ("weighted", 9)
    for kind in kinds:
        yield many_paths(*kind)
    for kind in kinds:
        for side in 32, 64, 128:
            yield single_calls(*kind, side)
    yield many_fields()
    yield warehouse_fields(folder)


def measure(entry: Entry, repeats: int, clock: Callable[[], float]) -> tuple[float, Array]:
    """The best time in ms, and the costs. Work that takes long is repeated less."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < repeats / 10:
        result = None  # Its memory is then free for the next run.
        began = clock()
        result = entry.run()
        times.append(clock() - began)
    return min(times) * 1e3, np.asarray(entry.costs(result))


def row_for(work: Work, repeats: int, has_gpu: bool) -> str:
    own, right = measure(work.cpu, repeats, time.process_time)

    def checked(entry: Entry, clock: Callable[[], float] = time.process_time) -> float:
        ms, costs = measure(entry, repeats, clock)
        if not (np.array_equal(costs, right) or np.allclose(costs, right, rtol=2e-4)):
            raise SystemExit(f"the answers differ in: {work.name}")
        return ms

    def show(ms: float) -> str:
        each = ms / work.calls
        return f"{each * 1e3:.1f} µs" if each < 1 else f"{each:,.{1 if each < 100 else 0}f} ms"

    gpu = show(checked(work.gpu, time.perf_counter)) if work.gpu and has_gpu else ""
    peers = sorted((checked(entry), name) for name, entry in work.peers.items())
    listed = "; ".join(f"{name} {show(ms)}" for ms, name in peers)
    ratio = f" ({peers[0][0] / own:.1f}×)" if peers else ""
    return f"| {work.name} | {listed} | {gpu} | {show(own)}{ratio} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Times Gridwave beside its peers.")
    parser.add_argument("--repeats", type=int, default=15, help="the most runs of each (15)")
    parser.add_argument("--only", default="", metavar="WORD", help="only the rows that have it")
    arguments = parser.parse_args()
    try:
        gpu = gw.path([[1, 1]], (0, 0), (0, 1), strategy="tiles").device
    except gw.DeviceError:
        gpu = ""
    print(f"| Work | Peers | {gpu or 'No GPU'} | One CPU core |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for work in all_work(folder):
            if arguments.only in work.name:
                print(row_for(work, max(arguments.repeats, 1), bool(gpu)), flush=True)


if __name__ == "__main__":
    main()
