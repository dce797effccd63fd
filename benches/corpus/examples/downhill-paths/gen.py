"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def board(rows: int, cols: int, height: Callable[[int, int], int]) -> str:
    lines = [" ".join(str(height(r, c)) for c in range(cols)) for r in range(rows)]
    return "\n".join([f"{rows} {cols}"] + lines)


def high_goal(rng: random.Random) -> str:
    """The whole map slopes toward a goal that is too high to enter."""
    return board(500, 500, lambda r, c: 10000 if r == c == 499 else 9000 - 8 * (r + c) + rng.randint(0, 9))


def terrace(rng: random.Random) -> str:
    """A diagonal ledge with 29 forks runs between a plateau that cannot be
    climbed and a basin that cannot be left; both hold countless part routes."""
    forks = set(rng.sample(range(499), 29))

    def height(r: int, c: int) -> int:
        if c - r in (0, 1) or (r - c == 1 and c in forks):
            return 6000 - r - c
        return (9000 if c > r else 3000) - r - c

    return board(500, 500, height)


def switchbacks(rng: random.Random) -> str:
    """One winding road of almost 9000 cells, above a basin that cannot be left."""
    road = []
    for lap in range(17):
        line = [(2 * lap, c) for c in range(500)]
        road += line[::-1] if lap % 2 else line
        road.append((2 * lap + 1, road[-1][1]))
    road += [(r, 499) for r in range(34, 500)]
    on_road = {cell: 10000 - i for i, cell in enumerate(road)}
    return board(500, 500, lambda r, c: on_road.get((r, c), 10000 if r < 32 else 1000 - r - c))


LARGE: dict[str, Callable[[random.Random], str]] = {
    "high-goal": high_goal,
    "terrace": terrace,
    "switchbacks": switchbacks,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
