"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]


def render(grid: Grid) -> str:
    return "\n".join([f"{len(grid)} {len(grid[0])}"] + ["".join(row) for row in grid])


def scatter(rng: random.Random, rows: int, cols: int, density: float) -> Grid:
    return [["#" if rng.random() < density else "." for _ in range(cols)] for _ in range(rows)]


def open_field(rng: random.Random) -> str:
    grid = [["."] * 1000 for _ in range(1000)]
    grid[0][0], grid[999][999] = "S", "G"
    return render(grid)


def serpentine(rng: random.Random) -> str:
    """One corridor, two cells wide so that it can be zigzagged, folded over the whole grid."""
    grid = [["."] * 1000 for _ in range(1000)]
    for i, r in enumerate(range(2, 997, 3)):
        wall = ["#"] * 998 + ["."] * 2
        grid[r] = wall[::-1] if i % 2 else wall
    grid[0][0], grid[999][999] = "S", "G"
    return render(grid)


def random_unreachable(rng: random.Random) -> str:
    """The goal lies at the end of a straight passage, which alternating moves cannot follow."""
    grid = scatter(rng, 1000, 1000, 0.1)
    for r in range(495, 506):
        grid[r][495:506] = "." * 11
    grid[500][500] = "S"
    grid[998][995:] = "..###"
    grid[999][995:] = "....G"
    return render(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open": open_field,
    "serpentine": serpentine,
    "random-unreachable": random_unreachable,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
