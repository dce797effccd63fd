"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def warehouse(
    rng: random.Random, n: int, walls: float, boxes: float, lines: int, length: int, run: int = 1
) -> list[str]:
    g = [
        [
            rng.choices("#O.", [walls, boxes, 1 - walls - boxes])[0] if 0 < r < n - 1 and 0 < c < n - 1 else "#"
            for c in range(n)
        ]
        for r in range(n)
    ]
    g[n // 2][n // 2] = "@"
    return (
        ["".join(row) for row in g]
        + [""]
        + ["".join(c * run for c in rng.choices("^v<>", k=length // run)) for _ in range(lines)]
    )


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: warehouse(rng, 50, 0.08, 0.26, 20, 1000),
    "shoving": lambda rng: warehouse(rng, 50, 0, 0.6, 20, 1000, 10),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
