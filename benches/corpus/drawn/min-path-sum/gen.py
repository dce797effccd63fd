"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

R = random.Random(1)


def table(m: int, n: int, f: Callable[[int, int], int]) -> list[list[int]]:
    return [[f(r, c) for c in range(n)] for r in range(m)]


def body(g: Iterable[Iterable[object]], gap: str = " ") -> list[str]:
    return [gap.join(map(str, row)) for row in g]


def render(g: list[list[int]], gap: str = " ") -> list[str]:
    return [f"{len(g)} {len(g[0])}"] + body(g, gap)


LARGE: dict[str, Callable[[], list[str]]] = {
    "random": lambda: render(table(200, 200, lambda r, c: R.randint(0, 200))),
    "flat": lambda: render(table(200, 200, lambda r, c: 200)),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
