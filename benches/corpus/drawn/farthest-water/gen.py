"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

R = random.Random(1)


def table(m: int, n: int, f: Callable[[int, int], int]) -> list[list[int]]:
    return [[f(r, c) for c in range(n)] for r in range(m)]


def body(g: Iterable[Iterable[object]], gap: str = " ") -> list[str]:
    return [gap.join(map(str, row)) for row in g]


def make(n: int, f: Callable[[int, int], int]) -> list[str]:
    return [str(n)] + body(table(n, n, f))


LARGE: dict[str, Callable[[], list[str]]] = {
    "half": lambda: make(100, lambda r, c: R.randint(0, 1)),
    "corner": lambda: make(100, lambda r, c: int(r + c == 0)),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
