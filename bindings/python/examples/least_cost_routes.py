"""Finds least-cost routes over a raster, and plots them in routes.png. It needs Matplotlib."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import gridwave as gw

SIDE = 1024
SEA_LEVEL = -0.6


def make_heights() -> NDArray[np.float64]:
    """Fractal hills, in place of an elevation model that you would read from a file."""
    noise = np.fft.rfft2(np.random.default_rng(3).normal(size=(SIDE, SIDE)))
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE))
    heights = np.fft.irfft2(noise / (frequency + 3 / SIDE) ** 2.4)
    return np.asarray((heights - heights.mean()) / heights.std())


def main() -> None:
    heights = make_heights()
    slope = np.hypot(*np.gradient(heights))
    # Steep ground is dear, and the sea is masked out.
    friction = np.ma.masked_where(heights < SEA_LEVEL, 1 + (slope / slope.mean()) ** 2)

    # With these rules, costs are those of scikit-image's MCP_Geometric and of most GIS tools.
    land = gw.Map(friction, moves="all", mean_step=True)
    depot = np.unravel_index(heights.argmax(), heights.shape)
    field = land.field(depot)
    towns = np.random.default_rng(0).choice(np.argwhere(np.isfinite(field.costs)), 8)

    figure, (left, right) = plt.subplots(1, 2, figsize=(12, 5.5), layout="constrained")
    left.imshow(np.ma.masked_less(heights, SEA_LEVEL), cmap="summer")
    left.set(title="Routes to the depot", facecolor="lightsteelblue")
    for town in towns:
        route = field.path(town)
        print(f"from {town}: {len(route.cells)} cells, cost {route.cost:.1f}")
        left.plot(route.cells[:, 1], route.cells[:, 0], "k-o", markevery=[0], linewidth=1)
    left.plot(depot[1], depot[0], "r*", markersize=14)
    figure.colorbar(right.imshow(field.costs, cmap="magma"), label="cost")
    right.set(title="Cost to the depot", facecolor="lightgrey")
    figure.savefig("routes.png", dpi=100)


if __name__ == "__main__":
    main()
