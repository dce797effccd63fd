"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: [f"{rng.choice('UDLR')} {rng.randint(1, 2 + i * 18 // 2000)}" for i in range(2000)],
    "away": lambda rng: [f"{rng.choice('UL')} 19" for _ in range(2000)],
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
