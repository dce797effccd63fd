"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]

N = 200


def rink(rng: random.Random, n: int, m: int, rocks: float) -> Grid:
    g = [
        ["." if 0 < r < n - 1 and 0 < c < m - 1 and rng.random() >= rocks else "#" for c in range(m)] for r in range(n)
    ]
    g[1][1] = "."
    return g


def render(g: Grid) -> list[str]:
    return [f"{len(g)} {len(g[0])}"] + ["".join(row) for row in g]


def staircase() -> list[str]:
    """Rocks along one diagonal guide the skater down in small steps, with long slides off to the sides."""
    g = rink(random.Random(0), N, N, 0)
    for i in range(1, N - 4, 2):
        g[i][i + 3] = g[i + 3][i + 2] = "#"
    return render(g)


LARGE: dict[str, Callable[[], list[str]]] = {
    "sparse": lambda: render(rink(random.Random(1), N, N, 0.04)),
    "dense": lambda: render(rink(random.Random(2), N, N, 0.2)),
    "staircase": staircase,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
