"""Shares a large matrix of distances among Dask's workers. It needs dask[distributed].

    python shared_distances.py [SCHEDULER-ADDRESS]

With no address it starts a cluster on this machine.
"""

import sys
from typing import Any

import dask.array as da
import numpy as np
from dask import delayed
from dask.distributed import Client
from numpy.typing import NDArray

import gridwave as gw


def shared_distances(
    client: Client, grid: gw.Map, starts: NDArray[Any], goals: NDArray[Any], rows: int = 64
) -> Any:
    """grid.distances(starts, goals) as a Dask array, which no one machine need hold.

    The map is pickled once for each worker, which keeps it and what it learns from block to block.
    A block is some starts and all the goals, and so takes one flood for each start.
    """
    shared_grid, shared_goals = client.scatter([grid, goals], broadcast=True)
    blocks = [
        da.from_delayed(
            delayed(gw.Map.distances)(shared_grid, some, shared_goals),
            shape=(len(some), len(goals)),
            dtype=np.float64,
        )
        for some in np.split(starts, range(rows, len(starts), rows))
    ]
    return da.concatenate(blocks)


def main() -> None:
    # Dask runs a task on each core, so each task keeps to one thread.
    grid = gw.load("terrain:256", threads=1)
    cells = np.random.default_rng(0).permutation(np.argwhere(grid.weights))
    homes, clinics = cells[:500], cells[500:1500]
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(sys.argv[1]) if sys.argv[1:] else Client(**local) as client:
        nearest = shared_distances(client, grid, homes, clinics).min(axis=1).compute()
    print(f"the median cost from {len(homes)} homes to a clinic is {np.median(nearest):.1f}")


if __name__ == "__main__":
    main()
