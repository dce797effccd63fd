"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]
Grid = list[list[str]]


def furnish(rng: random.Random, grid: Grid, cells: list[Cell], dirt: int) -> str:
    """Puts the robot and the dirt on some of the given cells."""
    for (r, c), ch in zip(rng.sample(cells, dirt + 1), "o" + "*" * dirt):
        grid[r][c] = ch
    return "\n".join([f"{len(grid[0])} {len(grid)}"] + ["".join(row) for row in grid])


def clean_cells(grid: Grid) -> list[Cell]:
    return [(r, c) for r in range(20) for c in range(20) if grid[r][c] == "."]


def open_room(rng: random.Random) -> str:
    grid = [["."] * 20 for _ in range(20)]
    return furnish(rng, grid, clean_cells(grid), 10)


def shelves(rng: random.Random) -> str:
    """Rows of furniture with one or two gaps each."""
    grid = [["."] * 20 for _ in range(20)]
    for r in range(2, 19, 3):
        grid[r] = ["x"] * 20
        for _ in range(rng.randint(1, 2)):
            grid[r][rng.randrange(20)] = "."
    return furnish(rng, grid, clean_cells(grid), 10)


def sealed(rng: random.Random) -> str:
    """The tenth dirty cell is shut in a corner."""
    grid = [["."] * 20 for _ in range(20)]
    grid[19][19], grid[18][19], grid[19][18] = "*", "x", "x"
    return furnish(rng, grid, clean_cells(grid), 9)


def hundred(room: Callable[[random.Random], str]) -> str:
    rng = random.Random(1)
    return "\n".join([room(rng) for _ in range(100)] + ["0 0"])


LARGE: dict[str, Callable[[], str]] = {
    "open": lambda: hundred(open_room),
    "shelves": lambda: hundred(shelves),
    "sealed": lambda: hundred(sealed),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
