"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]


def render(grid: Grid, jumps: int) -> str:
    grid[0][0] = grid[-1][-1] = "0"
    return "\n".join([str(jumps), f"{len(grid[0])} {len(grid)}"] + [" ".join(row) for row in grid])


def scatter(rng: random.Random, rows: int, cols: int, density: float) -> Grid:
    return [["1" if rng.random() < density else "0" for _ in range(cols)] for _ in range(rows)]


def serpentine(rng: random.Random) -> str:
    """Every second row is blocked but for one gap, at alternate ends."""
    grid = [["0"] * 200 for _ in range(200)]
    for r in range(1, 200, 2):
        grid[r] = ["1"] * 200
        grid[r][-1 if r % 4 == 1 else 0] = "0"
    return render(grid, 30)


def sealed_goal(rng: random.Random) -> str:
    """Two layers of obstacles round the goal: too thick to jump."""
    grid = scatter(rng, 200, 200, 0.15)
    for r in range(197, 200):
        grid[r][197:] = "111"
    return render(grid, 30)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open": lambda rng: render(scatter(rng, 200, 200, 0), 30),
    "serpentine": serpentine,
    "sealed-goal": sealed_goal,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
