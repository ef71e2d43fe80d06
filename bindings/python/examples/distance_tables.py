"""Makes distance tables for a stack of maps in PyTorch, and walks an agent on each by its table."""

import torch

import gridwave as gw

MAPS, SIDE = 4096, 64


def main() -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    maps = torch.rand((MAPS, SIDE, SIDE), device=device) > 0.2  # False is a wall.
    starts, goals = torch.randint(SIDE, (2, MAPS, 2), device=device)
    each = torch.arange(MAPS, device=device)
    for ends in starts, goals:
        maps[each, ends[:, 0], ends[:, 1]] = True

    # On a GPU, neither the maps nor the tables leave it.
    tables = torch.empty(maps.shape, device=device)
    directions = torch.empty(maps.shape, dtype=torch.uint8, device=device)
    gw.fields(maps, goals, moves="four", out=tables, directions=directions)

    costs = tables[each, starts[:, 0], starts[:, 1]]
    solvable = costs.isfinite()
    print(f"{solvable.sum()} of {MAPS} maps have a way, of mean cost {costs[solvable].mean():.1f}")

    # The directions are an expert's policy. NO_DIRECTION leaves an agent where it is.
    offsets = torch.zeros((gw.NO_DIRECTION + 1, 2), dtype=torch.long, device=device)
    offsets[: len(gw.STEPS)] = torch.tensor(gw.STEPS)
    agents = starts.clone()
    for _ in range(int(costs[solvable].max())):
        agents += offsets[directions[each, agents[:, 0], agents[:, 1]].long()]
    print(f"{(agents == goals).all(1).sum()} agents reached their goals on {device}")


if __name__ == "__main__":
    main()
