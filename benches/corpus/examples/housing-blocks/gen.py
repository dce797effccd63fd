"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def board(n: int, house: Callable[[int, int], bool]) -> str:
    return "\n".join([str(n)] + ["".join("1" if house(r, c) else "0" for c in range(n)) for r in range(n)])


def checkerboard(rng: random.Random) -> str:
    return board(25, lambda r, c: (r + c) % 2 == 0)


def solid(rng: random.Random) -> str:
    return board(25, lambda r, c: True)


def patchy(rng: random.Random) -> str:
    return board(25, lambda r, c: rng.random() < 0.55)


LARGE: dict[str, Callable[[random.Random], str]] = {"checkerboard": checkerboard, "solid": solid, "patchy": patchy}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
