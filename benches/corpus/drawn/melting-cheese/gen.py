"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, n: int, m: int, p: float) -> list[str]:
    return [f"{n} {m}"] + numbers(board(n, m, lambda r, c: int(0 < r < n - 1 and 0 < c < m - 1 and rng.random() < p)))


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "holes": lambda rng: make(rng, 100, 100, 0.7),
    "solid": lambda rng: make(rng, 100, 100, 1),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
