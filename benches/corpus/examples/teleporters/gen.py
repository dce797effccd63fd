"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable
from string import ascii_lowercase

Grid = list[list[str]]

N = 2000


def render(g: Grid) -> list[str]:
    return [f"{len(g)} {len(g[0])}"] + ["".join(row) for row in g]


def open_field() -> list[str]:
    """Few walls, and each letter only within one small patch, so the walk covers the whole map."""
    rng = random.Random(1)
    g = [rng.choices(".#", [9, 1], k=N) for _ in range(N)]
    for ch in ascii_lowercase:
        r, c = rng.randrange(N - 60), rng.randrange(N - 60)
        for _ in range(20):
            g[r + rng.randrange(60)][c + rng.randrange(60)] = ch
    for i in range(3):
        g[i][:3] = g[-1 - i][-3:] = "..."
    g[0][0], g[-1][-1] = "S", "G"
    return render(g)


def all_letters() -> list[str]:
    """Nearly every cell is a teleporter and the goal is walled in."""
    rng = random.Random(2)
    g = [rng.choices(ascii_lowercase, k=N) for _ in range(N)]
    g[0][0], g[-1][-1], g[-1][-2], g[-2][-1] = "S", "G", "#", "#"
    return render(g)


def corridor() -> list[str]:
    """One winding corridor, cut in 26 places that can only be passed by teleporter."""
    g = [["."] * N if r % 2 == 0 else ["#"] * N for r in range(N)]
    for r in range(1, N, 2):
        g[r][-1 if r % 4 == 1 else 0] = "."
    for i, ch in enumerate(ascii_lowercase):
        g[74 * (i + 1)][999:1002] = [ch, "#", ch]
    g[0][0], g[-1][0] = "S", "G"
    return render(g)


LARGE: dict[str, Callable[[], list[str]]] = {"open": open_field, "all-letters": all_letters, "corridor": corridor}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
