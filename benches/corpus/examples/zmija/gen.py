"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]


def render(grid: Grid) -> str:
    grid[-1][0] = "Z"
    return "\n".join([f"{len(grid)} {len(grid[0])}"] + ["".join(row) for row in grid])


def scatter(rng: random.Random, rows: int, cols: int, density: float) -> Grid:
    return [["J" if rng.random() < density else "." for _ in range(cols)] for _ in range(rows)]


def drifting_band(rng: random.Random) -> str:
    """A band of apples that jumps about from row to row, with empty rows between."""
    grid = [["."] * 1000 for _ in range(1000)]
    left = 400
    for row in grid[3:]:
        left = min(800, max(0, left + rng.randint(-150, 150)))
        if rng.random() < 0.75:
            for c in range(left, left + rng.randint(1, 200)):
                if rng.random() < 0.5:
                    row[c] = "J"
    return render(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "dense": lambda rng: render(scatter(rng, 1000, 1000, 0.6)),
    "sparse": lambda rng: render(scatter(rng, 1000, 1000, 0.0015)),
    "drifting-band": drifting_band,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
