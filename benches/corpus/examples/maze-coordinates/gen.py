"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]


def render(rows: int, cols: int, free: set[Cell], start: Cell, goal: Cell) -> str:
    """Cells are (row, column) counted from 1."""
    lines = [f"{rows} {cols}", "{} {}".format(*start), "{} {}".format(*goal)]
    for r in range(1, rows + 1):
        lines.append("".join("." if (r, c) in free else "#" for c in range(1, cols + 1)))
    return "\n".join(lines)


def interior(rows: int, cols: int) -> list[Cell]:
    return [(r, c) for r in range(2, rows) for c in range(2, cols)]


def reachable(free: set[Cell], start: Cell) -> list[Cell]:
    """The cells joined to start, nearest first."""
    order, seen = [start], {start}
    for r, c in order:
        for cell in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if cell in free and cell not in seen:
                seen.add(cell)
                order.append(cell)
    return order


def corner_to_farthest(free: set[Cell]) -> str:
    return render(50, 50, free, (2, 2), reachable(free, (2, 2))[-1])


def serpentine(rng: random.Random) -> str:
    return corner_to_farthest({(r, c) for r, c in interior(50, 50) if r % 2 == 0 or c == (49 if r % 4 == 3 else 2)})


def random_walls(rng: random.Random) -> str:
    while True:
        free = {cell for cell in interior(50, 50) if rng.random() >= 0.33} | {(2, 2)}
        if len(reachable(free, (2, 2))) > 1300:
            return corner_to_farthest(free)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open": lambda rng: corner_to_farthest(set(interior(50, 50))),
    "serpentine": serpentine,
    "random": random_walls,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
