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


def shuffled() -> list[str]:
    h = R.sample(range(2, 10**9), 2500)
    return render(table(50, 50, lambda r, c: h[r * 50 + c]))


def far_apart() -> list[str]:
    """Each tree is mirrored through the centre from the one before."""
    return render(table(50, 50, lambda r, c: 2 + 2 * (r * 50 + c) if r < 25 else 3 + 2 * (2499 - r * 50 - c)))


LARGE: dict[str, Callable[[], list[str]]] = {"shuffled": shuffled, "far-apart": far_apart}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
