"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, n: int, m: int, black: float, rainbow: float) -> list[str]:
    def tile(r: int, c: int) -> int:
        x = rng.random()
        return -1 if x < black else 0 if x < black + rainbow else rng.randint(1, m)

    return [f"{n} {m}"] + numbers(board(n, n, tile))


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(rng, 20, 5, 0.14, 0.14),
    "many-rounds": lambda rng: make(rng, 20, 5, 0.25, 0),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
