"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

NEAR = [
    [j for j in range(100) if j != i and abs(i // 10 - j // 10) < 2 and abs(i % 10 - j % 10) < 2] for i in range(100)
]


def together(e: list[int]) -> int:
    for step in range(1, 1001):
        todo = list(range(100))
        for i in todo:
            e[i] += 1
            if e[i] == 10:
                todo += NEAR[i]
        e = [x if x < 10 else 0 for x in e]
        if not any(e):
            return step
    return 0


def cave(rng: random.Random, least: int, low: int = 0) -> list[str]:
    while True:
        e = [rng.randint(low, 9) for _ in range(100)]
        if together(e[:]) >= least:
            return ["".join(map(str, e[r : r + 10])) for r in range(0, 100, 10)]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: cave(rng, 100, 1),
    "late": lambda rng: cave(rng, 600),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
