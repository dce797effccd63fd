"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

Cell = tuple[int, int]


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def render(rng: random.Random, n: int, m: int, a: int, b: int, rocks: list[Cell], start: Cell, goal: Cell) -> list[str]:

    def under(p: Cell, q: Cell) -> bool:
        return 0 <= p[0] - q[0] < a and 0 <= p[1] - q[1] < b

    rocks = [p for p in rocks if not under(p, start) and not under(p, goal)]
    rng.shuffle(rocks)
    return numbers([[n, m, a, b, len(rocks)], *rocks, start, goal])


def scatter(rng: random.Random, n: int, m: int, k: int) -> list[Cell]:
    return [(i // m + 1, i % m + 1) for i in rng.sample(range(n * m), k)]


def corridors(rng: random.Random) -> list[str]:
    """A big unit winds between thick walls made of nearly the most obstacles allowed."""
    rocks = [
        (r + 1, c + 1)
        for r in range(500)
        for c in range(500)
        if r % 50 >= 30 and r < 470 and (c < 485 if r // 50 % 2 == 0 else c >= 15)
    ]
    return render(rng, 500, 500, 10, 10, rocks, (1, 1), (491, 1))


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "sparse": lambda rng: render(rng, 500, 500, 10, 10, scatter(rng, 500, 500, 500), (1, 1), (491, 491)),
    "corridors": corridors,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
