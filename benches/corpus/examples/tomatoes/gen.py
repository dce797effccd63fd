"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def show(grid: list[list[int]]) -> str:
    return "\n".join([f"{len(grid[0])} {len(grid)}"] + [" ".join(map(str, row)) for row in grid])


def one_corner(rng: random.Random) -> str:
    grid = [[0] * 1000 for _ in range(1000)]
    grid[-1][-1] = 1
    return show(grid)


def serpent(rng: random.Random) -> str:
    """A single corridor of half a million cells that runs up and down the columns."""
    grid = [[-(c % 2) for c in range(1000)] for _ in range(1000)]
    for c in range(1, 1000, 2):
        grid[999 if c % 4 == 1 else 0][c] = 0
    grid[0][0] = 1
    return show(grid)


def sealed_pockets(rng: random.Random) -> str:
    """Many sources among scattered gaps, which wall a few tomatoes in."""
    grid = [[-1 if rng.random() < 0.15 else 0 for _ in range(1000)] for _ in range(1000)]
    for _ in range(50):
        grid[rng.randrange(1000)][rng.randrange(1000)] = 1
    return show(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "one-corner": one_corner,
    "serpent": serpent,
    "sealed-pockets": sealed_pockets,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
