"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, n: int, m: int, g: int, r: int, fertile: int, lakes: float) -> list[str]:
    grid = board(n, m, lambda y, x: int(rng.random() >= lakes))
    for i in rng.sample(range(n * m), fertile):
        grid[i // m][i % m] = 2
    return numbers([[n, m, g, r]] + grid)


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "lakes": lambda rng: make(rng, 50, 50, 5, 5, 10, 0.25),
    "most-choices": lambda rng: make(rng, 50, 50, 3, 4, 10, 0),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
