"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def valley(rng: random.Random, h: int, w: int, density: float) -> list[str]:
    return [
        "".join(rng.choice("<>" if c in (0, w - 1) else "<>^v") if rng.random() < density else "." for c in range(w))
        for _ in range(h)
    ]


def walled(inner: list[str]) -> list[str]:
    w = len(inner[0])
    return ["#." + "#" * w] + ["#" + row + "#" for row in inner] + ["#" * w + ".#"]


def storm(h: int, w: int) -> list[str]:
    """Nine cells in ten hold a blizzard. Both sizes below are known to be crossable."""
    return walled(valley(random.Random(h * w), h, w, 0.9))


LARGE: dict[str, Callable[[], list[str]]] = {"real": lambda: storm(120, 160), "tenfold": lambda: storm(400, 480)}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
