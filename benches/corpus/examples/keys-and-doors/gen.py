"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]


def render(grid: Grid) -> str:
    return "\n".join([f"{len(grid)} {len(grid[0])}"] + ["".join(row) for row in grid])


def field(rng: random.Random, density: float, passage: str) -> str:
    """Six keys in any order, and an exit at the end of a walled passage."""
    grid = [["#" if rng.random() < density else "." for _ in range(50)] for _ in range(50)]
    for mark, (r, c) in zip("0abcdef", [(25, 25), (3, 4), (2, 27), (5, 46), (28, 2), (46, 6), (30, 47)]):
        for near in (r - 1, r, r + 1):
            grid[near][c - 1 : c + 2] = "..."
        grid[r][c] = mark
    grid[48][-len(passage) - 1 :] = "." + "#" * len(passage)
    grid[49][-len(passage) - 1 :] = "." + passage
    return render(grid)


def shuttle(rng: random.Random) -> str:
    """One folded corridor; each key lies behind the previous key's door, at the opposite end."""
    path = []
    for r in range(0, 50, 2):
        line = [(r, c) for c in (range(50) if r % 4 == 0 else range(49, -1, -1))]
        path += line + [(r + 1, line[-1][1])]
    marks = "1FeDcBa".ljust(len(path) // 2, ".") + "0"
    marks += "AbCdEf".rjust(len(path) - len(marks), ".")
    grid = [["#"] * 50 for _ in range(50)]
    for mark, (r, c) in zip(marks, path):
        grid[r][c] = mark
    return render(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "open-six-keys": lambda rng: field(rng, 0, "ABCDEF1"),
    "shuttle": shuttle,
    "sealed-exit": lambda rng: field(rng, 0.1, "ABCDEF#1"),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
