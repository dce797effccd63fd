"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]


def render(grid: Grid, breaks: int) -> str:
    grid[0][0] = grid[-1][-1] = "0"
    return "\n".join([f"{len(grid)} {len(grid[0])} {breaks}"] + ["".join(row) for row in grid])


def scatter(rng: random.Random, rows: int, cols: int, density: float) -> Grid:
    return [["1" if rng.random() < density else "0" for _ in range(cols)] for _ in range(rows)]


def folded(rows: int, cols: int) -> Grid:
    """Every second row is a wall with one gap, at alternate ends."""
    grid = [["0"] * cols for _ in range(rows)]
    for r in range(1, rows, 2):
        grid[r] = ["1"] * cols
        grid[r][-1 if r % 4 == 1 else 0] = "0"
    return grid


def sealed_goal(rng: random.Random) -> str:
    """The goal is behind 11 layers of wall, one more than can be broken."""
    grid = scatter(rng, 1000, 1000, 0.25)
    for r in range(988, 1000):
        grid[r][988:] = "1" * 12
    return render(grid, 10)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "random": lambda rng: render(scatter(rng, 1000, 1000, 0.39), 10),
    "serpentine": lambda rng: render(folded(1000, 1000), 10),
    "sealed-goal": sealed_goal,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
