"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]


def render(rows: int, cols: int, track: set[Cell], start: tuple[int, int, int], goal: tuple[int, int, int]) -> str:
    """Cells are (row, column) counted from 1; start and goal also carry a direction."""
    lines = [f"{rows} {cols}"]
    for r in range(1, rows + 1):
        lines.append(" ".join("0" if (r, c) in track else "1" for c in range(1, cols + 1)))
    return "\n".join(lines + ["{} {} {}".format(*start), "{} {} {}".format(*goal)])


def cells(rows: int, cols: int) -> list[Cell]:
    return [(r, c) for r in range(1, rows + 1) for c in range(1, cols + 1)]


def reachable(track: set[Cell], start: Cell) -> list[Cell]:
    """The cells joined to start, nearest first."""
    order, seen = [start], {start}
    for r, c in order:
        for cell in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if cell in track and cell not in seen:
                seen.add(cell)
                order.append(cell)
    return order


def corner_to_farthest(track: set[Cell]) -> str:
    return render(100, 100, track, (1, 1, 4), reachable(track, (1, 1))[-1] + (4,))


def serpentine(rng: random.Random) -> str:
    return corner_to_farthest({(r, c) for r, c in cells(100, 100) if r % 2 == 1 or c == (100 if r % 4 == 2 else 1)})


def random_blocks(rng: random.Random) -> str:
    while True:
        track = {cell for cell in cells(100, 100) if rng.random() >= 0.3} | {(1, 1)}
        if len(reachable(track, (1, 1))) > 6000:
            return corner_to_farthest(track)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open": lambda rng: corner_to_farthest(set(cells(100, 100))),
    "serpentine": serpentine,
    "random": random_blocks,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
