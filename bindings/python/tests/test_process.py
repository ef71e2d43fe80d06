"""Living in a Python process: threads, signals, forks, and leaving the GPU alone."""

import os
import runpy
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from reference import assert_close, costs_to, random_points, random_weights

import gridwave as gw

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork, signals and /proc")
EXAMPLES = Path(__file__).parent.parent / "examples"


def run(script: str) -> str:
    """Runs a script in a new process, and gives what it prints."""
    command = [
        sys.executable,
        "-c",
        "import numpy as np, gridwave as gw\n" + textwrap.dedent(script),
    ]
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, timeout=300
    ).stdout


def test_threads_share_a_map_while_it_is_edited() -> None:
    weights = random_weights(1, (80, 80))
    goals = random_points(2, 200, weights.shape)
    right = gw.Map(weights).paths((0, 0), goals).costs
    grid = gw.Map(weights)

    def ask(index: int) -> float:
        grid[79, 79] = float(weights[79, 79])
        return grid.path((0, 0), goals[index]).cost

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(len(goals)))) == pytest.approx(right)


@posix_only
def test_small_work_starts_no_gpu() -> None:
    script = """
        gw.Map(np.ones((128, 128))).path((0, 0), (127, 127))
        gw.Map(np.ones((2048, 2048), bool)).path((0, 0), (9, 9))
        gw.fields(np.ones((4, 32, 32)), (0, 0))
        asked = any(gpu is not None for gpu, _ in gw._engines.process.engines)
        print(asked or gw._engines.process.no_gpu or "libcuda" in open("/proc/self/maps").read())
    """
    assert run(script) == "False\n"


@posix_only
def test_forked_workers_use_the_cpu(device: str) -> None:
    script = f"""
        import multiprocessing
        weights = np.ones((1500, 1500), bool)
        grid = gw.Map(weights, moves="four", links=[(0, 0, 9, 0, 1)], device="{device}")
        before = grid.path((0, 0), (1499, 1499))
        def work(row):
            path = grid.path((0, 0), (row, 1499))
            return path.cost, path.device, gw.fields(np.ones((900, 64, 64)), (0, 0))[-1, 0, 7]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*(f"{{a:g}} {{b}} {{c:g}}" for a, b, c in pool.map(work, [9, 1499])), before.cost)
    """
    assert run(script) == "1500 cpu 7 2990 cpu 7 2990.0\n"


# The signal is sent by another Python thread, so the call must also have released the GIL. Each
# of the first three would take hours.
@posix_only
@pytest.mark.parametrize(
    "call",
    [
        "grid.paths(points, points[::-1])",
        "grid.distances(points[:20_000], points[:2000], avoid=[(5, 5)])",
        "grid.paths(points, points[::-1], strategy='sequential', cells=False)",
        "grid.field((0, 0), strategy='sequential')",
        "grid.path((0, 0), (4095, 4095), strategy='sequential')",
        "grid.prepare()",
    ],
)
def test_ctrl_c_ends_a_long_call(call: str) -> None:
    script = f"""
        import os, signal, sys, threading, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        dice = np.random.default_rng(0)
        grid = gw.Map(dice.integers(1, 99, (4096, 4096), np.uint8), device="cpu")
        points = dice.integers(0, 4096, (1_000_000, 2))
        def interrupt():
            main = threading.main_thread().ident
            waits = "run_job", "_wait_for_tstate_lock", "join"
            while sys._current_frames()[main].f_code.co_name not in waits:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            {call}
        except KeyboardInterrupt:
            print("interrupted", grid.path((0, 0), (0, 0)).cost)
    """
    assert run(script) == "interrupted 0.0\n"


@pytest.mark.parametrize(
    ("example", "needs"),
    [
        ("least_cost_routes", "matplotlib"),
        ("walking_times", "matplotlib"),
        ("distance_tables", "torch"),
        ("shared_distances", "distributed"),
    ],
)
def test_the_examples_run(example: str, needs: str, tmp_path: Path) -> None:
    pytest.importorskip(needs)
    command = [sys.executable, str(EXAMPLES / f"{example}.py")]
    environment = {**os.environ, "MPLBACKEND": "agg"}
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert "cost" in printed
    assert any(tmp_path.glob("*.png")) == (needs == "matplotlib")


def test_workers_share_a_matrix_of_distances() -> None:
    distributed = pytest.importorskip("distributed")
    share = runpy.run_path(str(EXAMPLES / "shared_distances.py"))["shared_distances"]
    weights = random_weights(3, (40, 50))
    starts, goals = random_points(4, 45, weights.shape), random_points(5, 30, weights.shape)
    right = np.stack([costs_to(weights, goal, moves="four")[tuple(starts.T)] for goal in goals], 1)
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        matrix = share(client, gw.Map(weights, moves="four"), starts, goals, rows=7)
        assert matrix.numblocks == (7, 1)
        assert_close(matrix.compute(), right, weights)
