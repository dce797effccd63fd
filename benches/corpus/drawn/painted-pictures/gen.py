"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, n: int, m: int, p: float) -> list[str]:
    return [f"{n} {m}"] + numbers(board(n, m, lambda r, c: int(rng.random() < p)))


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(rng, 500, 500, 0.65),
    "checkers": lambda rng: ["500 500"] + numbers(board(500, 500, lambda r, c: (r + c) % 2)),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
