"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def donut(rng: random.Random, n: int, thick: int, pairs: int, pieces: int, sealed: bool = False) -> list[str]:
    """A square ring of n by n, cut into separate mazes."""
    g = [[" "] * (n + 4) for _ in range(n + 4)]

    def depth(r: int, c: int) -> int:
        return min(r - 2, c - 2, n + 1 - r, n + 1 - c)

    ring = [(r, c) for r in range(2, n + 2) for c in range(2, n + 2) if depth(r, c) < thick]
    for r, c in ring:
        g[r][c] = "#"
    rooms = [(r, c) for r, c in ring if r % 2 and c % 2]
    todo = [(p, p) for p in rng.sample(rooms, pieces)][::-1]
    free, seeds = set(rooms), pieces
    while todo:
        (a, b), (r, c) = todo.pop(0 if seeds > 0 else rng.randrange(len(todo)))
        seeds -= 1
        if (r, c) in free:
            free.remove((r, c))
            g[r][c] = g[(a + r) // 2][(b + c) // 2] = "."
            todo += [((r, c), q) for q in ((r + 2, c), (r - 2, c), (r, c + 2), (r, c - 2))]
    m = n + 3

    def sides(at: int, way: int, span: range) -> list[tuple[int, int, int, int]]:
        return [x for k in span for x in ((at, k, way, 0), (m - at, k, -way, 0), (k, at, 0, way), (k, m - at, 0, -way))]

    outer = rng.sample(sides(2, -1, range(5, n, 2)), pairs + 2)
    inner = rng.sample(sides(thick + 1, 1, range(thick + 6, m - thick - 5, 2)), pairs)
    names = rng.sample([a + b for a in "BCDEFGHIJK" for b in "BCDEFGHIJK"], pairs)
    for name, (r, c, y, x) in zip(names + ["AA", "ZZ"] + names, outer + inner):
        g[r][c] = "."
        g[r + y][c + x], g[r + 2 * y][c + 2 * x] = list(name if y + x > 0 else name[::-1])
        if sealed and name == "ZZ":
            g[r - y][c - x] = "#"
    return ["".join(row) for row in g]


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "pieces": lambda rng: donut(rng, 125, 33, 27, 14),
    "sealed": lambda rng: donut(rng, 125, 33, 27, 1, True),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
