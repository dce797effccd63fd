"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]
Grid = list[list[str]]


def render(buildings: list[Grid]) -> list[str]:
    lines = [str(len(buildings))]
    for g in buildings:
        lines += [f"{len(g[0])} {len(g)}"] + ["".join(row) for row in g]
    return lines


def rim(h: int, w: int) -> list[Cell]:
    return [(r, c) for r in range(h) for c in (range(w) if r in (0, h - 1) else sorted({0, w - 1}))]


def hall(rng: random.Random, n: int, walls: float, door: bool) -> Grid:
    """A walled hall with the fire just behind the runner, and perhaps a door in the far corner."""
    symbols = bytes(ord("#" if b < 256 * walls else ".") for b in range(256))
    g = [list(rng.randbytes(n).translate(symbols).decode()) for _ in range(n)]
    for i in range(1, 9):
        g[i][1:9] = g[-1 - i][-9:-1] = "." * 8
    for r, c in rim(n, n):
        g[r][c] = "#"
    g[1][1], g[4][4] = "*", "@"
    if door:
        g[-1][-2] = "."
    return g


def corridor(n: int, lead: int) -> Grid:
    """One winding corridor, with the fire `lead` cells behind the runner."""
    g = [["#"] * n for _ in range(n)]
    for r in range(1, n - 1, 2):
        g[r][1:-1] = "." * (n - 2)
        g[r + 1][-2 if r % 4 == 1 else 1] = "."
    g[-1][-2] = "."
    g[1][1], g[1][1 + lead] = "*", "@"
    return g


def halls() -> list[str]:
    rng = random.Random(1)
    return render([hall(rng, 1000, 0.025 * i, i % 3 != 2) for i in range(10)])


def many() -> list[str]:
    rng = random.Random(2)
    buildings = [hall(rng, 316, rng.choice([0, 0.1, 0.2, 0.3]), i % 4 != 3) for i in range(100)]
    for g in buildings[::2]:  # a second fire, in a side corner, races for the door
        g[1][-2 - rng.randrange(300)] = "*"
    return render(buildings)


LARGE: dict[str, Callable[[], list[str]]] = {
    "halls": halls,
    "corridors": lambda: render([corridor(1000, 1 + 50 * i) for i in range(10)]),
    "many": many,
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
