"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def trails(rng: random.Random, k: int, gap: int, rim: int, least: float) -> list[str]:
    """k by k forks joined by winding corridors, with slopes that lead right and down."""
    n = 2 * rim + (k - 1) * gap + 3 + 2 * (rim > 2)
    g = [["#"] * n for _ in range(n)]
    at = [rim + 1 + i * gap for i in range(k)]
    for i in range(rim + 2):
        g[i][1] = g[rim + 1][max(i, 1)] = "."
    for i in range(at[-1], n):
        g[i][n - 2] = g[at[-1]][min(i, n - 2)] = "."
    for line in at:
        for begin in at[:-1]:
            for slope in ">v":

                def put(off: int, t: int, tile: str = ".") -> None:
                    r, c = (line + off, begin + t) if slope == ">" else (begin + t, line + off)
                    g[r][c] = tile

                off = 0
                for t in range(0, gap, 2):
                    room = max(0, min(t - 2, gap - t - 4, rim)) // 2
                    new = 2 * rng.randint(int(room * least), room) * (1 if t % 4 else -1)
                    for o in range(min(off, new), max(off, new) + 1):
                        put(o, t)
                    off = new
                    put(off, t + 1, slope if t in (0, gap - 2) else ".")
                put(0, gap)
    return ["".join(row) for row in g]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: trails(rng, 6, 24, 8, 0.5),
    "winding": lambda rng: trails(rng, 6, 24, 8, 1),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
