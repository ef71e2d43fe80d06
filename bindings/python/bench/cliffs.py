"""Times the package on each kind of map and rule beside its plain case, as a Markdown table.

    python bindings/python/bench/cliffs.py [ROW]... [--side N] [--maps FOLDER] [--device cpu]

It runs every row unless some are named. "Bytes" is smooth ground of weights 1 to 16. A row that
needs a GPU, pyastar2d, CuPy or PyTorch, or a published map says so if that is missing.

Every answer is checked, and a wrong one ends the run. Paths are checked against another strategy
or a peer, and fields against the equations of optimality, in NumPy.
"""

import argparse
import ctypes
import importlib
import importlib.util
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridwave as gw
from gridwave import _native

Array = NDArray[Any]
Figures = Iterator[tuple[str, str]]
ONE_CORE: dict[str, Any] = {"device": "cpu", "threads": 1}
RASTER: dict[str, Any] = {"moves": "all", "mean_step": True}
settings = argparse.Namespace()


class MissingError(Exception):
    """Something that a row needs is not here."""


def need(*names: str) -> Any:
    for name in filter(importlib.util.find_spec, names):
        return importlib.import_module(name)
    raise MissingError(" or ".join(names))


def published(name: str) -> Array:
    if not (settings.maps / name).exists():
        raise MissingError(str(settings.maps / name))
    return gw.load(settings.maps / name).weights


# ---- Kinds of map


@cache
def hills() -> Array:
    """Noise at four scales, with a mean of about 0 and a deviation of 1."""
    dice, total = np.random.default_rng(24), np.zeros((settings.side,) * 2, np.float32)
    for knots in 4, 16, 64, 256:
        apart = np.linspace(0, knots - 1, settings.side)[:, None] - np.arange(knots)
        blend = np.maximum(1 - abs(apart), 0).astype(np.float32)
        total += blend @ dice.standard_normal((knots, knots), np.float32) @ blend.T / knots**0.5
    return np.asarray(total / total.std())


@cache
def ground(kind: str) -> Array:
    if kind == "Madagascar":
        return published("madagascar-friction.png")
    if kind == "bytes":
        return np.asarray((8 + 3 * hills()).clip(1, 16), np.uint8)
    rough = 60 + 10 * np.random.default_rng(1).random(hills().shape, np.float32)
    makers: dict[str, Callable[[], Array]] = {
        "real, smooth": lambda: (10 + 4 * hills()).clip(1, 20),
        "winding roads": lambda: np.where(abs(hills()) < 0.03, 1, rough),
        "lognormal": lambda: np.exp(4.6 + 1.6 * hills()).clip(1, 1e4),
    }
    return makers[kind]().astype(np.float32)


def random_ends(weights: Array, count: int) -> Array:
    """Starts and goals in the largest region, with shape (2, count, 2)."""
    regions = gw.Map(weights, device="cpu").regions().ravel()
    cells = np.flatnonzero(regions == np.bincount(regions[regions >= 0]).argmax())
    chosen = np.random.default_rng(2).choice(cells, (2, count))
    return np.stack(np.divmod(chosen, weights.shape[1]), -1)


# ---- Timing and checking


def best(
    call: Callable[[], Any], runs: int = 3, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Any]:
    """The best time in seconds, and the result. Slow work is repeated less."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 0.7:
        result = None  # Its memory is then free for the next run.
        began = clock()
        result = call()
        times.append(clock() - began)
    return min(times), result


best_on_one_core = partial(best, clock=time.thread_time)


def expect(right: Any, what: str) -> None:
    if not np.all(right):
        raise SystemExit(f"wrong answers: {what}")


def expect_close(found: Any, right: Any, what: str) -> None:
    expect(np.isclose(found, right, rtol=2e-4), what)


def expect_optimal(costs: Array, weights: Array, goals: Array, *, mean_step: bool = False) -> None:
    """On a map with no walls, each cell but a goal costs the least of its neighbours' offers."""
    around = np.pad(costs, 1, constant_values=np.inf), np.pad(weights.astype(np.float32), 1)
    least = np.full(costs.shape, np.inf, costs.dtype)
    for down, across in gw.STEPS:
        rows, columns = slice(1 + down, down - 1 or None), slice(1 + across, across - 1 or None)
        beyond, entered = (array[rows, columns] for array in around)
        paid = (entered + weights) / 2 if mean_step else entered
        np.minimum(least, beyond + paid * math.hypot(down, across), out=least)
    least[tuple(goals.T)] = 0
    expect(abs(costs - least) <= 1e-4 * 2 * weights + 5e-7 * least, "a field")


def plain_costs(grid: gw.Map, ends: Array, **options: Any) -> list[float]:
    """By the textbook search, on all cores."""
    with ThreadPoolExecutor() as pool:
        found = pool.map(partial(grid.path, strategy="sequential", **options), *ends)
        return [path.cost for path in found]


# ---- The rows


def batch_rate(kind: str = "bytes", most: int = 16384, **options: Any) -> float:
    """Prepared random paths a second, with their waypoints."""
    grid, ends = (
        gw.Map(ground(kind), device=settings.device, **options),
        random_ends(ground(kind), most),
    )
    grid.prepare()
    count, seconds = 16, 0.0
    while seconds < 0.15 and count < most:
        count = min(4 * count, most)
        seconds, paths = best(partial(grid.paths, *ends[:, :count]), 2)
    grid.prepare(strategy="tiles-cpu", smooth=False)
    right = grid.paths(*ends[:, :count], cells=False, strategy="tiles-cpu", smooth=False).costs
    expect_close(right[:4], plain_costs(grid, ends[:, :4], smooth=False), kind)
    if options.get("smooth"):
        expect((paths.costs <= right * 1.0001) & (paths.costs >= right * 0.8), "smoothed paths")
    else:
        expect_close(paths.costs, right, kind)
    return count / seconds


@cache
def plain_rate(most: int = 16384) -> float:
    return batch_rate("bytes", most)


def rules() -> Figures:
    ends = np.random.default_rng(3).integers(settings.side, size=(64, 4))
    cases: dict[str, dict[str, Any]] = {
        "a cost table": {"costs": {8: 7.37}},
        "the mean step": {"mean_step": True},
        "hexes": {"moves": "hex-odd-rows"},
        "wrap": {"wrap": "x"},
        "links": {"links": np.column_stack([ends, np.full(len(ends), 4 * settings.side)])},
        "`within`": {"within": 10, "most": 4096},
        "smoothed": {"smooth": True},
        "real, smooth": {"kind": "real, smooth"},
    }
    for name, options in cases.items():
        rate = batch_rate(**options)
        plain = plain_rate(options.get("most", 16384))
        yield f"Prepared batch, over bytes': {name}", f"{rate / plain:.2f}"


def rasters() -> Figures:
    for kind in "winding roads", "lognormal", "Madagascar":
        yield f"Prepared batch, thousands a second: {kind}", f"{batch_rate(kind, 4096) / 1e3:.2f}"


def fields() -> Figures:
    goal, times = np.array([[settings.side - 1] * 2]), {}
    for kind in "bytes", "winding roads", "lognormal":
        times[kind], field = best_on_one_core(partial(gw.Map(ground(kind), **ONE_CORE).field, goal))
        expect_optimal(field.costs, ground(kind), goal)
        if kind != "bytes":
            yield f"One core's field, over bytes': {kind}", f"{times[kind] / times['bytes']:.2f}"


def path_time(grid: gw.Map, ends: Array, options_for: Callable[[int], Any] = lambda _: {}) -> float:
    """The mean time of single paths, each of which is asked for once."""
    queries = [partial(grid.path, *ends[:, i], **options_for(i)) for i in range(ends.shape[1])]
    seconds, costs = best_on_one_core(lambda: [query().cost for query in queries], 1)
    with ThreadPoolExecutor() as pool:
        right = list(pool.map(lambda query: query(strategy="sequential").cost, queries))
    expect_close(costs, right, "single paths")
    return seconds / len(queries)


def prepared(weights: Array, **options: Any) -> gw.Map:
    grid = gw.Map(weights, **options)
    grid.prepare()
    return grid


def madagascar() -> Figures:
    real = ground("Madagascar")
    rounded = np.ceil(real / real.max() * 255).astype(np.uint8)
    ends = random_ends(real, 24)
    own, plain = (path_time(prepared(weights, **ONE_CORE), ends) for weights in (real, rounded))
    yield "One core's prepared path on Madagascar, over it in bytes", f"{own / plain:.2f}"


def options() -> Figures:
    grid, ends = prepared(ground("bytes"), **ONE_CORE), random_ends(ground("bytes"), 24)
    crowds = np.random.default_rng(4).integers(settings.side, size=(24, 20, 2))
    grid.paths(*ends[::-1])
    plain = path_time(grid, ends)
    within = path_time(grid, ends, lambda _: {"within": 10})
    occupied = path_time(grid, ends, lambda i: {"avoid": crowds[i]})
    yield "One core's prepared path, over none: `within`", f"{within / plain:.2f}"
    yield "One core's prepared path, over none: 20 new occupied cells", f"{occupied / plain:.2f}"


def tensors() -> Figures:
    gw.Map([[1]], device="gpu")
    library, weights = need("cupy", "torch"), ground("real, smooth")
    is_cupy = library.__name__ == "cupy"
    tensor = library.asarray(weights) if is_cupy else library.tensor(weights, device="cuda")

    def finished(call: Callable[[Array], Any], goals: Array) -> Any:
        costs = call(goals)
        (library.cuda.Device() if is_cupy else library.cuda).synchronize()
        return costs

    calls: dict[str, Callable[[Array], Any]] = {
        "Map(w).field": lambda goals: gw.Map(tensor, **RASTER).field(goals).costs,
        "gw.fields": lambda goals: gw.fields(tensor[None], goals[None], **RASTER)[0],
    }
    for count in 1, 1000:
        goals = random_ends(weights, count)[0]
        for name, call in calls.items():
            finished(call, goals)  # The tensors' library loads its kernels as it first uses them.
            seconds, costs = best(partial(finished, call, goals), 6)
            on_host = costs.get() if is_cupy else costs.cpu().numpy()
            expect_optimal(on_host, weights, goals, mean_step=True)
            yield (
                f"A real field, tensor to tensor, ms: `{name}`, {count:,} sources",
                f"{seconds * 1e3:.1f}",
            )


def stacks() -> Figures:
    """Each field is written to a tensor. A few of them are checked against the CPU's."""
    gw.Map([[1]], device="gpu")
    torch, side, count = need("torch"), settings.side // 16, 1024
    weights = ground("real, smooth")[:side, :side]
    leaning = (1 + 0.1 * np.array(gw.STEPS).sum(1)) * np.hypot(*np.transpose(gw.STEPS))
    goals, out = random_ends(weights, count)[0], torch.empty((count, side, side), device="cuda")
    maps = torch.tensor(weights, device="cuda").repeat(count, 1, 1)
    rules: dict[str, dict[str, Any]] = {
        "real weights": {},
        "any angle": {"any_angle": True},
        "step costs": {"step_costs": leaning[:, None, None] * weights},
    }
    for name, options in rules.items():
        calls = {"`m.fields`": gw.Map(weights, device="gpu", **options).fields}
        if "step_costs" not in options:
            calls["`gw.fields`"] = partial(gw.fields, maps, **options)
        right = gw.Map(weights, **ONE_CORE, **options).fields(goals[:16])
        for title, call in calls.items():
            seconds, _ = best(partial(call, goals, out=out), 6)
            expect(out[:16].cpu().numpy() == right, name)
            yield f"{count:,} fields of {side}², ms: {title}, {name}", f"{seconds * 1e3:.1f}"


def held_bytes(grid: gw.Map) -> int:
    engine, info = (
        grid._stored().engine.pointer,
        _native.EngineInfo(ctypes.sizeof(_native.EngineInfo)),
    )
    _native.library.gw_engine_trim(engine)
    _native.library.gw_engine_get_info(engine, ctypes.byref(info))
    return int(info.host_bytes)


def one_way() -> Figures:
    side = settings.side // 2
    weights, dice = ground("bytes")[:side, :side], np.random.default_rng(5)
    cells = dice.integers(1, side - 1, (round(690_000 * (side / 1024) ** 2), 2))
    steps = np.hstack([cells, cells + dice.choice(gw.STEPS, len(cells))])
    ends, figures = random_ends(weights, 8), []
    for block in None, steps:
        before = held_bytes(gw.Map([[1]], **ONE_CORE))
        grid = gw.Map(weights, block=block, **ONE_CORE)
        figures.append((best(grid.prepare, 1)[0], held_bytes(grid) - before))
        expect_close(grid.paths(*ends).costs, plain_costs(grid, ends), "one-way steps")
        del grid
    for name, plain, own in zip(("time", "memory"), *figures, strict=True):
        yield (
            f"`prepare` with {len(steps):,} one-way steps, over none: {name}",
            f"{own / plain:.2f}",
        )


def peer_cost(floats: Array, cells: Array | None) -> float:
    return math.inf if cells is None else float(floats[tuple(cells[1:].T)].sum(dtype=float))


def short() -> Figures:
    """The ends are up to 12 cells apart on each axis. A tenth of the cells are walls."""
    astar = need("pyastar2d").astar_path
    sides = 32, 128, 512, 2048
    moves: dict[str, dict[str, Any]] = {
        "four moves": {"moves": "four"},
        "eight": {"moves": "all", "equal_diagonals": True},
    }
    ratios: dict[str, list[float]] = {}
    for side in sides:
        dice = np.random.default_rng(side)
        weights = dice.integers(1, 10, (side, side)) * (dice.random((side, side)) > 0.1)
        starts = dice.integers(12, side - 12, (max(4, 2048 // side), 2))
        goals = starts + dice.integers(-12, 13, starts.shape)
        weights[tuple(starts.T)] = weights[tuple(goals.T)] = 1
        pairs = [(tuple(a), tuple(b)) for a, b in zip(starts.tolist(), goals.tolist(), strict=True)]
        floats = np.where(weights > 0, weights, np.inf).astype(np.float32)

        def each(find: Callable[..., Any], pairs: Any = pairs) -> tuple[float, Any]:
            return best_on_one_core(lambda: [find(*pair) for pair in pairs], 9)

        for name, rule in moves.items():
            theirs, paths = each(partial(astar, floats, allow_diagonal=name == "eight"))
            right = [peer_cost(floats, cells) for cells in paths]
            for dtype in "uint8", "float32", "float64":
                own, paths = each(partial(gw.path, weights.astype(dtype), **rule))
                expect_close([path.cost for path in paths], right, "short paths")
                ratios.setdefault(f"{name}, {dtype}", []).append(own / theirs)
    sizes = "; ".join(f"{side}²" for side in sides)
    for name, row in ratios.items():
        figures = "; ".join(f"{ratio:.2f}" for ratio in row)
        yield f"A short `gw.path` on a new {sizes} array, over pyastar2d: {name}", figures


def den520d() -> Figures:
    weights = published("den520d.map")
    grid, ends = prepared(weights, **ONE_CORE), random_ends(weights, 1000)
    pairs = [(tuple(a), tuple(b)) for a, b in zip(*ends.tolist(), strict=True)]
    single, costs = best_on_one_core(lambda: [grid.path(*pair).cost for pair in pairs], 9)
    batch, _ = best(lambda: grid.paths(*ends).cells, 9)  # A long call runs on another thread.
    expect_close([costs, grid.paths(*ends).costs], plain_costs(grid, ends), "den520d")
    for name, seconds in ("`m.path`", single), ("in `m.paths`", batch):
        each = seconds * 1e6 / len(pairs)
        yield f"A prepared path with its cells on den520d, over 3.0 µs: {name}", f"{each / 3:.2f}"


def maze() -> Figures:
    """pyastar2d is the textbook A*. A maze that is one cell wide has no diagonal steps."""
    astar, weights = need("pyastar2d").astar_path, gw.load(f"maze:{settings.side}").weights
    floats = np.where(weights > 0, weights, np.inf).astype(np.float32)
    start, goal = map(tuple, np.argwhere(weights)[[0, -1]].tolist())
    theirs, cells = best(partial(astar, floats, start, goal))
    for device in dict.fromkeys(("cpu", settings.device)):
        own, path = best(partial(gw.path, weights, start, goal, device=device))
        expect_close(path.cost, peer_cost(floats, cells), "the maze")
        yield f"`auto` on a maze, cold, over textbook A*: {device}", f"{own / theirs:.2f}"


def updates() -> Figures:
    """Every second edit takes the last back. The first update is left out, as some are builds."""
    side = settings.side // 2
    maps = {kind: gw.load(f"{kind}:{side}").weights for kind in ("open", "terrain", "rooms")}
    cases = [(kind, weights, False) for kind, weights in maps.items()]
    cases += [("real, smooth", ground("real, smooth")[:side, :side], False)]
    for name, weights, any_angle in [*cases, ("terrain at any angle", maps["terrain"], True)]:
        grid = gw.Map(weights, any_angle=any_angle, **ONE_CORE)
        goal, times, builds = random_ends(weights, 1)[0, 0], [], []
        field = grid.field(goal)
        for row, column in np.random.default_rng(3).integers(0, side - 3, (51, 2)):
            square = np.s_[row : row + 3, column : column + 3]
            for weight in int(not weights[row + 1, column + 1]), weights[square]:
                grid[square] = weight
                times.append(best_on_one_core(field.update, 1)[0])
                seconds, fresh = best_on_one_core(partial(grid.field, goal), 1)
                builds.append(seconds)
                expect(field.costs == fresh.costs, f"an update on {name}")
                expect(field.directions == fresh.directions, f"an update on {name}")
        ratios = np.array(times[2:]) / np.median(builds)
        work = f"`field.update()` after a 3x3 edit of {side}², over a build, mean and worst: {name}"
        yield work, f"1/{1 / ratios.mean():.0f}; {ratios.max():.2f}"


def plain() -> Figures:
    yield "Bytes: prepared batch, thousands a second", f"{plain_rate() / 1e3:.1f}"
    ends = np.array([[(0, 0)], [(settings.side - 1,) * 2]])
    seconds, path = best(partial(gw.path, ground("bytes"), *ends[:, 0], device=settings.device), 9)
    expect_close(path.cost, plain_costs(gw.Map(ground("bytes")), ends), "a cold path")
    yield "Bytes: from an array to a path, ms", f"{seconds * 1e3:.1f}"


def main() -> None:
    every = (
        rules,
        rasters,
        fields,
        madagascar,
        options,
        tensors,
        stacks,
        one_way,
        short,
        den520d,
        maze,
        updates,
        plain,
    )
    rows = {row.__name__: row for row in every}
    parser = argparse.ArgumentParser(description="Times each kind of map and rule.")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(rows))
    parser.add_argument("--side", type=int, default=2048, help="of the generated maps (2048)")
    maps = Path("../shared/maps")
    parser.add_argument("--maps", type=Path, default=maps, help=f"the published maps ({maps})")
    parser.add_argument("--device", default="gpu", help="for the batches and cold paths (gpu)")
    parser.parse_args(namespace=settings)
    if unknown := set(settings.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    print(f"| Work, with `--side {settings.side} --device {settings.device}` | Figure |\n|---|--:|")
    for name in settings.rows or rows:
        try:
            for work, figure in rows[name]():
                print(f"| {work} | {figure} |", flush=True)
        except MissingError as error:
            print(f"| {name} | needs {error} |")
        except gw.DeviceError as error:
            print(f"| {name} | {error} |")


if __name__ == "__main__":
    main()
