"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def commands(rng: random.Random, n: int, wide: int, high: int) -> list[str]:
    return [
        rng.choice(
            [
                f"rect {rng.randint(1, wide)}x{rng.randint(1, high)}",
                f"rotate row y={rng.randrange(6)} by {rng.randint(1, 49)}",
                f"rotate column x={rng.randrange(wide)} by {rng.randint(1, 5)}",
            ]
        )
        for _ in range(n)
    ]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: commands(rng, 200, 5, 2),
    "bright": lambda rng: commands(rng, 200, 50, 6),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
