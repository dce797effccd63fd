"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]
Grid = list[list[str]]

N = 60


def text(grid: Grid, players: list[Cell]) -> str:
    for r, c in players:
        grid[r][c] = "P"
    return "\n".join([str(len(grid))] + ["".join(row) for row in grid])


def scatter(rng: random.Random, n: int, density: float) -> Grid:
    return [["#" if rng.random() < density else "." for _ in range(n)] for _ in range(n)]


def open_field() -> str:
    return text([["."] * N for _ in range(N)], [(0, 0), (N - 1, N - 1)])


def split() -> str:
    """A wall parts the players; the pillars let nearly every pair of cells occur."""
    grid = scatter(random.Random(1), N, 0.05)
    grid[N // 2] = ["#"] * N
    return text(grid, [(10, 10), (50, 50)])


def serpentine() -> str:
    """One winding lane, four cells wide, with a player at each end."""
    grid = scatter(random.Random(2), N, 0.04)
    for i, r in enumerate(range(4, N - 1, 5)):
        grid[r] = ["#"] * N
        gap = N - 1 if i % 2 == 0 else 0
        for y in (r - 1, r, r + 1):
            grid[y][gap] = "."
    return text(grid, [(0, 0), (N - 1, 0)])


LARGE: dict[str, Callable[[], str]] = {"open": open_field, "split": split, "serpentine": serpentine}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
