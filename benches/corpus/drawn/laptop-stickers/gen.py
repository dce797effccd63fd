"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def board(n: int, m: int, tile: Callable[[int, int], int]) -> list[list[int]]:
    return [[tile(r, c) for c in range(m)] for r in range(n)]


def sticker(rng: random.Random, side: int, size: int) -> list[list[int]]:
    cells = [(rng.randrange(side), rng.randrange(side))]
    while len(cells) < size:
        (r, c), (y, x) = rng.choice(cells), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if 0 <= r + y < side and 0 <= c + x < side and (r + y, c + x) not in cells:
            cells.append((r + y, c + x))
    ys, xs = [r for r, _ in cells], [c for _, c in cells]
    h, w = max(ys) - min(ys) + 1, max(xs) - min(xs) + 1
    return [[h, w]] + board(h, w, lambda r, c: int((r + min(ys), c + min(xs)) in cells))


def make(rng: random.Random, n: int, m: int, k: int, side: int, low: int, high: int) -> list[str]:
    return numbers([[n, m, k]] + [row for _ in range(k) for row in sticker(rng, side, rng.randint(low, high))])


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: make(rng, 40, 40, 100, 10, 5, 50),
    "bulky": lambda rng: make(rng, 40, 40, 100, 10, 70, 95),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
