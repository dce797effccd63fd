"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def picture(rng: random.Random, h: int, w: int, ends: str, share: float = 0.5) -> list[str]:

    def row(n: int) -> str:
        return "".join("#" if rng.random() < share else "." for _ in range(n))

    return [ends[0] + row(510) + ends[1], ""] + [row(w) for _ in range(h)]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "blinking": lambda rng: picture(rng, 100, 100, "#."),
    "bright": lambda rng: picture(rng, 100, 100, "#.", 0.8),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
