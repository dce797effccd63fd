"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable, Iterable

Cell = tuple[int, int]


def numbers(g: Iterable[Iterable[object]]) -> list[str]:
    return [" ".join(map(str, row)) for row in g]


def render(n: int, apples: list[Cell], turns: list[tuple[int, str]]) -> list[str]:
    return numbers([[n], [len(apples)], *apples, [len(turns)], *turns])


def wander(rng: random.Random, n: int, k: int, count: int) -> list[str]:
    """Turns that never steer into the edge, so only the body or the last run ends the game."""
    apples = [(i // n + 1, i % n + 1) for i in rng.sample(range(1, n * n), k)]
    r, c, dr, dc, t, turns = 0, 0, 0, 1, 0, []
    for _ in range(count):
        room = n - 1 - r if dr > 0 else r if dr < 0 else n - 1 - c if dc > 0 else c
        run = rng.randint(1, room)
        r, c, t = r + dr * run, c + dc * run, t + run
        ways = [w for w in [("L", -dc, dr), ("D", dc, -dr)] if 0 <= r + w[1] < n and 0 <= c + w[2] < n]
        side, dr, dc = rng.choice(ways)
        turns.append((t, side))
    return render(n, apples, turns)


def laps(rng: random.Random) -> list[str]:
    apples = [(1, c) for c in range(2, 101)] + [(2, 100)]
    return render(100, apples, [(99 * i, "D") for i in range(1, 101)])


LARGE: dict[str, Callable[[random.Random], list[str]]] = {
    "random": lambda rng: wander(rng, 100, 100, 100),
    "laps": laps,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name](random.Random(1))))
    case _:
        sys.exit(__doc__)
