"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]
Grid = list[list[str]]


def blinking(g: Grid, reach: int, crowd: int) -> list[Cell]:
    seats = {(r, c) for r, row in enumerate(g) for c, t in enumerate(row) if t == "L"}
    near = {
        (r, c): {
            next((q for k in range(1, reach + 1) if (q := (r + y * k, c + x * k)) in seats), None)
            for y in (-1, 0, 1)
            for x in (-1, 0, 1)
            if y or x
        }
        for r, c in seats
    }
    before = None
    now: set[Cell] = set()
    while True:
        new = {p for p in seats if len(near[p] & now) < (crowd if p in now else 1)}
        if new in (now, before):
            return sorted(new ^ now)
        before, now = now, new


def ferry(rng: random.Random, h: int, w: int, floor: float) -> list[str]:
    """Random seats, thinned out wherever they would never settle."""
    g = [["." if rng.random() < floor else "L" for _ in range(w)] for _ in range(h)]
    while bad := blinking(g, 1, 4) or blinking(g, max(h, w), 5):
        for r, c in rng.sample(bad, len(bad) // 25 + 1):
            g[r][c] = "."
    return ["".join(row) for row in g]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: ferry(rng, 95, 98, 0.16),
    "sparse": lambda rng: ferry(rng, 98, 98, 0.8),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
