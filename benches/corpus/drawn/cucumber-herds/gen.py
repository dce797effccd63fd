"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def shift(rows: list[str], herd: str) -> list[str]:
    out = []
    for s in rows:
        t = (s[-1] + s + s[0]).replace(herd + ".", "." + herd)
        out.append(t[1:-1])
    return ["".join(col) for col in zip(*out)]


def floor(rng: random.Random, h: int, w: int, share: float) -> list[str]:
    while True:
        g = now = ["".join(rng.choice(">v") if rng.random() < share else "." for _ in range(w)) for _ in range(h)]
        for _ in range(2000):
            old, now = now, shift(shift(now, ">"), "v")
            if old == now:
                return g


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: floor(rng, 137, 139, 0.5),
    "thin": lambda rng: floor(rng, 137, 139, 0.42),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
