"""Finds times on foot over an elevation model, and plots them in walks.png. It needs Matplotlib."""

import matplotlib.pyplot as plt
import numpy as np
from least_cost_routes import make_heights

import gridwave as gw

CELL_METRES = 10


def main() -> None:
    heights = 150 * make_heights()
    steps = gw.ground_steps(heights=heights, cell_size=CELL_METRES, max_slope=1)
    land = gw.Map(np.ones(heights.shape, bool), step_costs=steps)
    hut = np.unravel_index(heights.argmax(), heights.shape)
    village = np.unravel_index(heights.argmin(), heights.shape)

    # Uphill is slower than down, so the ways to the hut and from it differ.
    walks = {"To the hut": land.field(hut), "From the hut": land.field(hut, outward=True)}
    figure, panels = plt.subplots(1, 2, figsize=(12, 5.5), layout="constrained")
    longest = max(field.cell_costs.max() for field in walks.values()) / 3600
    for panel, (title, field) in zip(panels, walks.items(), strict=True):
        route = field.path(village)
        print(f"{title}: the village's route has a cost of {route.cost / 3600:.2f} hours")
        hours = panel.imshow(field.costs / 3600, cmap="magma", vmin=0, vmax=longest)
        panel.contour(heights, colors="white", linewidths=0.3)
        panel.plot(route.cells[:, 1], route.cells[:, 0], "c")
        panel.set(title=title)
    figure.colorbar(hours, label="hours")
    figure.savefig("walks.png", dpi=100)


if __name__ == "__main__":
    main()
