"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]


def field(rng: random.Random, h: int, w: int, density: float) -> Grid:
    grid = [["#" if rng.random() < density else "." for _ in range(w)] for _ in range(h)]
    grid[0][0] = grid[-1][-1] = "."
    return grid


def show(grid: Grid) -> str:
    return "\n".join([f"{len(grid)} {len(grid[0])}"] + ["".join(row) for row in grid])


def open_field(rng: random.Random) -> str:
    return show(field(rng, 1000, 1000, 0))


def scattered(rng: random.Random) -> str:
    grid = field(rng, 1000, 1000, 0.12)
    for r in range(10):
        for c in range(10):
            grid[r][c] = grid[-1 - r][-1 - c] = "."
    return show(grid)


def sealed_goal(rng: random.Random) -> str:
    grid = field(rng, 1000, 1000, 0)
    grid[-1][-2] = grid[-2][-1] = "#"
    return show(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open-field": open_field,
    "scattered": scattered,
    "sealed-goal": sealed_goal,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
