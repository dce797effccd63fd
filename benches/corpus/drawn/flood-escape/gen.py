"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

Grid = list[list[str]]

R = random.Random(1)


def table(m: int, n: int, f: Callable[[int, int], str]) -> Grid:
    return [[f(r, c) for c in range(n)] for r in range(m)]


def body(g: Iterable[Iterable[object]], gap: str = " ") -> list[str]:
    return [gap.join(map(str, row)) for row in g]


def render(g: Grid, gap: str = " ") -> list[str]:
    return [f"{len(g)} {len(g[0])}"] + body(g, gap)


def chase(f: Callable[[int, int], str]) -> list[str]:
    g = table(100, 100, f)
    g[0][0], g[0][1], g[0][2], g[98][99] = "*", ".", "S", "D"
    return render(g, "")


LARGE: dict[str, Callable[[], list[str]]] = {
    "open": lambda: chase(lambda r, c: "X" if r > 2 and R.random() < 0.1 else "."),
    "winding": lambda: chase(lambda r, c: "X" if r % 2 and c != (99 if r % 4 == 1 else 0) else "."),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
