"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

Grid = list[list[str]]


def text(g: Iterable[Iterable[object]]) -> list[str]:
    return ["".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], str]) -> Grid:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(n: int, m: int, tile: Callable[[int, int], str]) -> list[str]:
    return [f"{n} {m}"] + text(board(n, m, lambda r, c: tile(r, c) if 0 < r < n - 1 and 0 < c < m - 1 else "."))


def fuse(r: int, c: int) -> str:
    """A winding line of weak sand in strong sand, lit at one end: about half a million waves."""
    if r == 1 or r == 998 or c == 1 or c == 998:
        return "1" if (r, c) == (2, 1) else "9"
    return "1" if r % 2 == 0 or c == (997 if r % 4 == 3 else 2) else "9"


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(1000, 1000, lambda r, c: rng.choice(".123456789")),
    "fuse": lambda rng: make(1000, 1000, fuse),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
