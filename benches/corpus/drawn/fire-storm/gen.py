"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, n: int, q: int, low: int, high: int, top: int) -> list[str]:
    g = board(2**n, 2**n, lambda r, c: rng.randint(low, high))
    return [f"{n} {q}"] + numbers(g + [[rng.randint(0, top) for _ in range(q)]])


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(rng, 6, 1000, 0, 100, 6),
    "thick": lambda rng: make(rng, 6, 1000, 100, 100, 6),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
