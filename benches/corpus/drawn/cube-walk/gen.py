"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

NETS = [[" xx", " x", "xx", "x"], ["  x", "xxx", "  xx"], [" x", "xxxx", " x"], ["xx", " xx", "  xx"], ["xxx", "  xxx"]]


def notes(rng: random.Random, net: list[str], n: int, walls: float, legs: int) -> list[str]:
    g = [
        "".join(" " if f == " " else "#" if rng.random() < walls else "." for f in row for _ in range(n))
        for row in net
        for _ in range(n)
    ]
    k = net[0].index("x") * n
    g[0] = g[0][:k] + "." + g[0][k + 1 :]

    def leg() -> str:
        return str(rng.randint(1, min(50, 3 * n)))

    return g + ["", leg() + "".join(rng.choice("LR") + leg() for _ in range(legs))]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: notes(rng, NETS[0], 50, 0.07, 2000),
    "open": lambda rng: notes(rng, NETS[0], 50, 0, 2000),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
