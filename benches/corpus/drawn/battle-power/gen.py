"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

Grid = list[list[str]]


def text(g: Iterable[Iterable[object]]) -> list[str]:
    return ["".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], str]) -> Grid:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def make(rng: random.Random, w: int, h: int, p: float) -> list[str]:
    return [f"{w} {h}"] + text(board(h, w, lambda r, c: "W" if rng.random() < p else "B"))


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(rng, 100, 100, 0.5),
    "one-army": lambda rng: make(rng, 100, 100, 1),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
