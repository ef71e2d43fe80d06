"""Times each feature of the command beside its plain case, and prints a Markdown table.

    python3 bench/commands.py build/bin/gridwave [--size N]... [--only WORD] [--runs N]

A time is the least processor time of the whole process, on one core: starting, reading the map,
searching and writing. The first row of each group is its plain case.
"""

import argparse
import random
import resource
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

RULES = (
    "--moves four",
    "--moves hex-odd-rows",
    "--agent-size 2",
    "--radius 1.2",
    "--costs 2=1.37",
    "--costs 1=0 --zero free",
    "--mean-step",
    "--equal-diagonals",
    "--any-angle",
    "--wrap xy",
    "--links links.csv",
    "--block steps.csv",
    "--thin-walls steps.csv",
    "--step-costs costs.csv",
    "--cell-size 30,20",
    "--avoid 1,1",
    "--within 10",
)
HEIGHTS = "--heights --cell-size 30"
PATH_OPTIONS = "--smooth", "--partial", "--walk-out", "--move-start", "--reproducible"


def groups(last: int) -> Iterator[tuple[str, Iterable[str]]]:
    """Each group's command, and what its rows add to that."""
    goals = f"--to {last // 2},{last // 2},9,9"
    yield "path map.png --from 4,4 --to {goal}", ("", *RULES, *PATH_OPTIONS, goals, "-o out.png")
    yield "batch map.png pairs.csv", ("", *RULES, *PATH_OPTIONS, "--paths", "--json")
    yield "field map.png --to {goal}", ("", *RULES, "--outward", "--max-cost 99", "--stop 4,4")
    forms = "", "--directions", f"--nearest {goals}", "--list"
    yield "field map.png --to {goal} -o out.csv", forms
    yield "field map.png --to {goal} -o", ("out.csv", "out.png")
    yield "info", ("map.png", "map.csv", "real.csv", "real.png", "edges.png", "steps.png")
    yield "field map.csv --to {goal}", ("", HEIGHTS)
    yield "convert map.csv -o", ("out.png", "out.csv", f"out.png {HEIGHTS}")
    yield "convert real.png -o", ("out.png", "out.csv")
    yield "walls map.png", ("", "-o out.csv")


def write_rows(file: Path, rows: Iterable[Iterable[float]]) -> None:
    file.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def write_inputs(program: Path, folder: Path, size: int) -> None:
    """Terrain with open ends, 64 pairs and links, and a listed step for one cell in 100."""

    def convert(arguments: str) -> None:
        seconds_of([str(program), "convert", *arguments.split()], folder)

    dice = random.Random(size)
    convert(f"terrain:{size} -o map.csv")
    rows = [list(map(int, row.split(","))) for row in (folder / "map.csv").read_text().split()]
    for row in *rows[:9], *rows[-9:]:
        row[:9] = row[-9:] = [1] * 9
    write_rows(folder / "map.csv", rows)
    write_rows(folder / "real.csv", ([round(w * 1.37, 2) for w in row] for row in rows))
    cells = [(x, y) for y in range(size) for x in range(size - 1) if rows[y][x]]
    pairs = [dice.choice(cells) + dice.choice(cells) for _ in range(128)]
    steps = [(x, y, x + 1, y) for x, y in dice.sample(cells, len(cells) // 100)]
    write_rows(folder / "pairs.csv", pairs[:64])
    write_rows(folder / "links.csv", ((*pair, size) for pair in pairs[64:]))
    write_rows(folder / "steps.csv", steps)
    write_rows(folder / "costs.csv", ((*step, 2.5) for step in steps))
    convert("map.csv -o map.png")
    convert("real.csv -o real.png")
    convert("map.png --links links.csv --block steps.csv -o edges.png")
    convert(f"map.csv {HEIGHTS} -o steps.png")


def seconds_of(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    status = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
    if status not in (0, 1):  # A rule may leave some pair with no path.
        raise SystemExit(f"this failed: {' '.join(command)}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_table(program: Path, size: int, only: str, runs: int) -> None:
    print(f"\n| On {size}² | ms | Over its plain case |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(program, folder, size)
        for start, additions in groups(size - 1):
            rows = [f"{start} {more}".format(goal=f"{size - 5},{size - 5}") for more in additions]
            chosen = [row for row in rows if only in row]
            plain = 0.0
            for row in dict.fromkeys(rows[: len(chosen) > 0] + chosen):
                searches = row.split()[0] in ("path", "batch", "field")
                engine = ["--device", "cpu", "--threads", "1"] * searches
                command = [str(program), *row.split(), *engine]
                seconds = min(seconds_of(command, folder) for _ in range(runs))
                plain = plain or seconds
                print(f"| `{row.strip()}` | {seconds * 1e3:.1f} | {seconds / plain:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times each feature of the command.")
    parser.add_argument("program", type=Path, help="the command, gridwave")
    parser.add_argument("--size", type=int, action="append", help="of the maps (128 and 2048)")
    parser.add_argument("--only", default="", metavar="WORD", help="only the rows that have it")
    parser.add_argument("--runs", type=int, default=3, help="of each row (3)")
    arguments = parser.parse_args()
    for size in arguments.size or (128, 2048):
        print_table(arguments.program.resolve(), size, arguments.only, arguments.runs)


if __name__ == "__main__":
    main()
