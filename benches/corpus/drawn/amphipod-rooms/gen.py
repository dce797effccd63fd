"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def burrow(p: str) -> list[str]:
    return [
        "#" * 13,
        "#" + "." * 11 + "#",
        "###" + "#".join(p[:4]) + "###",
        "  #" + "#".join(p[4:]) + "#",
        "  " + "#" * 9,
    ]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "typical": lambda rng: burrow("DACCDABB"),
    "reversed": lambda rng: burrow("DCBADCBA"),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
