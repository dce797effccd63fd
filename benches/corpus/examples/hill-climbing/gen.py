"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]


def render(heights: list[list[int]], start: Cell, goal: Cell) -> list[str]:
    g = [[chr(ord("a") + x) for x in row] for row in heights]
    g[start[0]][start[1]], g[goal[0]][goal[1]] = "S", "E"
    return ["".join(row) for row in g]


def mountain(n: int) -> list[str]:
    """Square terraces round a central peak, each entered by one ramp, on alternate sides; pits of `a` all over."""
    rng = random.Random(n)
    band = n // 52
    heights = [[0] * n for _ in range(n)]
    mid = n // 2
    for r in range(n):
        for c in range(n):
            ring = min(r, c, n - 1 - r, n - 1 - c)
            terrace = min(12, ring // (2 * band))
            level = 2 * terrace
            on_rim = ring == 2 * band * terrace
            if terrace and on_rim and r == mid and (c < mid) == (terrace % 2 == 0):
                level -= 1
            elif not on_rim and r != mid and rng.random() < 0.12:
                level = 0
            heights[r][c] = level
    return render(heights, (mid, 0), (mid, mid))


LARGE: dict[str, Callable[[], list[str]]] = {"real": lambda: mountain(140), "tenfold": lambda: mountain(443)}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
