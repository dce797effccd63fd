"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def maze(rng: random.Random, h: int, w: int, holes: float) -> Grid:
    """A random depth-first maze on odd sizes, with a share of its inner walls removed to make loops."""
    g = [["#"] * w for _ in range(h)]
    g[1][1] = "."
    path = [(1, 1)]
    while path:
        r, c = path[-1]
        ways = [(a, b) for a, b in STEPS if 0 < r + 2 * a < h and 0 < c + 2 * b < w and g[r + 2 * a][c + 2 * b] == "#"]
        if not ways:
            path.pop()
            continue
        a, b = rng.choice(ways)
        g[r + a][c + b] = g[r + 2 * a][c + 2 * b] = "."
        path.append((r + 2 * a, c + 2 * b))
    for r in range(1, h - 1):
        for c in range(1, w - 1):
            if (r + c) % 2 and rng.random() < holes:
                g[r][c] = "."
    return g


def race(n: int) -> list[str]:
    g = maze(random.Random(n), n, n, 0.12)
    g[n - 2][1], g[1][n - 2] = "S", "E"
    return ["".join(row) for row in g]


LARGE: dict[str, Callable[[], list[str]]] = {"real": lambda: race(141), "tenfold": lambda: race(447)}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
