"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def text(g: Iterable[Iterable[object]]) -> list[str]:
    return ["".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, n: int, m: int, p: float) -> list[str]:
    return [f"{n} {m}"] + text(board(n, m, lambda r, c: int(rng.random() < p)))


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(rng, 1000, 1000, 0.38),
    "sealed": lambda rng: ["1000 1000"] + text(board(1000, 1000, lambda r, c: int(r == 999))),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
