"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Grid = list[list[str]]

N = 30


def render(dungeons: list[list[Grid]]) -> list[str]:
    lines = []
    for d in dungeons:
        lines.append(f"{len(d)} {len(d[0])} {len(d[0][0])}")
        for level in d:
            lines += ["".join(row) for row in level] + [""]
    return lines + ["0 0 0"]


def block(rng: random.Random, levels: int, rows: int, cols: int, solid: float) -> list[Grid]:
    return [[rng.choices(".#", [1 - solid, solid], k=cols) for _ in range(rows)] for _ in range(levels)]


def cave(rng: random.Random, solid: float, sealed: bool) -> list[Grid]:
    d = block(rng, N, N, N, solid)
    for a in range(3):
        for b in range(3):
            d[a][b][:3] = d[-1 - a][-1 - b][-3:] = "..."
    d[0][0][0], d[-1][-1][-1] = "S", "E"
    if sealed:
        d[-2][-1][-1] = d[-1][-2][-1] = d[-1][-1][-2] = "#"
    return d


def tunnel(cut: int) -> list[Grid]:
    """One tunnel that winds through every second row of every second level; the exit is `cut` cells from its end."""
    plan = []
    for r in range(0, N, 2):
        row = [(r, c) for c in (range(N) if r % 4 == 0 else range(N - 1, -1, -1))]
        plan += row + [(r + 1, row[-1][1])]
    path = []
    for level in range(0, N, 2):
        path += [(level, r, c) for r, c in plan] + [(level + 1, *plan[-1])]
        plan.reverse()
    d = [[["#"] * N for _ in range(N)] for _ in range(N)]
    for i, (level, r, c) in enumerate(path):
        d[level][r][c] = "S" if i == 0 else "E" if i == len(path) - 1 - cut else "."
    return d


def caves(solid: float) -> list[str]:
    rng = random.Random(1)
    return render([cave(rng, solid, i % 3 == 2) for i in range(100)])


LARGE: dict[str, Callable[[], list[str]]] = {
    "open": lambda: caves(0),
    "rubble": lambda: caves(0.4),
    "tunnels": lambda: render([tunnel(i) for i in range(100)]),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
