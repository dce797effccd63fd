"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def board(n: int, m: int, value: Callable[[int, int], int]) -> str:
    rows = [" ".join(str(value(r, c)) for c in range(m)) for r in range(n)]
    return "\n".join([f"{n} {m}"] + rows)


def noise(rng: random.Random) -> str:
    return board(1000, 1000, lambda r, c: rng.randint(0, 100))


def all_full(rng: random.Random) -> str:
    return board(1000, 1000, lambda r, c: 100)


def sparse(rng: random.Random) -> str:
    return board(1000, 1000, lambda r, c: rng.randint(1, 100) if rng.random() < 0.01 else 0)


LARGE: dict[str, Callable[[random.Random], str]] = {"noise": noise, "all-full": all_full, "sparse": sparse}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
