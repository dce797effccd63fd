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


def make(m: int, n: int, density: float, k: int, order: range | None = None) -> list[str]:
    raw = table(m, n, lambda r, c: R.random() < density)
    g = table(m, n, lambda r, c: 0)
    todo = [(0, c) for c in range(n)]
    while todo:
        r, c = todo.pop()
        if 0 <= r < m and 0 <= c < n and raw[r][c] and not g[r][c]:
            g[r][c] = 1
            todo += [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
    hits = [divmod(p, n) for p in order or R.sample(range(m * n), k)]
    return render(g) + [str(k)] + body(hits)


LARGE: dict[str, Callable[[], list[str]]] = {
    "random": lambda: make(200, 200, 0.9, 40000),
    "bottom-up": lambda: make(200, 200, 1, 40000, range(39999, -1, -1)),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
