"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]
Grid = list[list[str]]

N = 1000


def render(g: Grid, start: Cell, goal: Cell) -> list[str]:
    for r, c in (start, goal):
        g[r][c] = "."
    header = [f"{len(g)} {len(g[0])}"] + [f"{r + 1} {c + 1}" for r, c in (start, goal)]
    return header + ["".join(row) for row in g]


def sealed() -> list[str]:
    """All floor, except that the goal lies behind a wall too thick to warp over."""
    g = [["."] * N for _ in range(N)]
    for r in range(N - 3, N):
        g[r][-3:] = "###"
    return render(g, (0, 0), (N - 1, N - 1))


def islands() -> list[str]:
    """Half walls: a great many small rooms, so walking and warping alternate all the way."""
    rng = random.Random(1)
    return render([rng.choices(".#", k=N) for _ in range(N)], (0, 0), (N - 1, N - 1))


def stepping_stones() -> list[str]:
    """A winding band of chequered floor between thick walls: every move is a warp."""
    g = [["#"] * N for _ in range(N)]
    for r in range(N):
        turn = range(N - 8, N) if r // 10 % 2 == 0 else range(8)
        for c in range(N) if r % 10 < 8 else turn:
            if (r + c) % 2 == 0:
                g[r][c] = "."
    return render(g, (0, 0), (N - 1, 1))


LARGE: dict[str, Callable[[], list[str]]] = {"sealed": sealed, "islands": islands, "stepping-stones": stepping_stones}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
