"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def room(rng: random.Random, n: int, density: float) -> list[list[int]]:
    grid = [[int(rng.random() < density) for _ in range(n)] for _ in range(n)]
    grid[0][0] = grid[0][1] = 0
    return grid


def show(grid: list[list[int]]) -> str:
    return "\n".join([str(len(grid))] + [" ".join(map(str, row)) for row in grid])


def open_room(rng: random.Random) -> str:
    return show(room(rng, 32, 0))


def scattered(rng: random.Random) -> str:
    grid = room(rng, 32, 0.04)
    for r in range(4):
        for c in range(4):
            grid[r][c] = grid[-1 - r][-1 - c] = 0
    return show(grid)


def sealed_goal(rng: random.Random) -> str:
    grid = room(rng, 32, 0)
    grid[-1][-2] = grid[-2][-1] = 1
    return show(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open-room": open_room,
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
