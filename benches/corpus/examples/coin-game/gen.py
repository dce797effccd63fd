"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]


def show(n: int, m: int, digit: dict[Cell, int]) -> str:
    rows = ["".join(str(digit.get((r, c), "H")) for c in range(m)) for r in range(n)]
    return "\n".join([f"{n} {m}"] + rows)


def landings(n: int, m: int, cell: Cell, k: int) -> list[Cell]:
    r, c = cell
    return [(y, x) for y, x in ((r - k, c), (r + k, c), (r, c - k), (r, c + k)) if 0 <= y < n and 0 <= x < m]


def finite_board(rng: random.Random, n: int, m: int, top: int, newest_first: float) -> dict[Cell, int]:
    """Give each cell the coin can reach a digit that closes no cycle, or leave it a hole."""
    digit = {}
    sources: dict[Cell, list[Cell]] = {(0, 0): []}
    waiting = [(0, 0)]
    while waiting:
        cell = waiting.pop(-1 if rng.random() < newest_first else 0)
        earlier, stack = {cell}, [cell]
        while stack:
            for source in sources[stack.pop()]:
                if source not in earlier:
                    earlier.add(source)
                    stack.append(source)
        safe = [k for k in range(1, top + 1) if earlier.isdisjoint(landings(n, m, cell, k))]
        if not safe:
            continue
        digit[cell] = rng.choice(safe)
        for target in landings(n, m, cell, digit[cell]):
            if target not in sources:
                sources[target] = []
                waiting.append(target)
            sources[target].append(cell)
    return digit


def deep(rng: random.Random) -> str:
    return show(50, 50, finite_board(rng, 50, 50, 9, 0.9))


def wide(rng: random.Random) -> str:
    return show(50, 50, finite_board(rng, 50, 50, 9, 0))


def late_loop(rng: random.Random) -> str:
    """A finite board in which the last hole of the longest game now leads back."""
    digit = finite_board(rng, 50, 50, 9, 0.9)
    targets = {cell: landings(50, 50, cell, k) for cell, k in digit.items()}
    places, last = {(0, 0)}, None
    while places:
        reached = set()
        for cell in sorted(places):
            for target in targets[cell]:
                if target in digit:
                    reached.add(target)
                else:
                    last = (target, digit[cell])
        places = reached
    assert last
    digit[last[0]] = last[1]
    return show(50, 50, digit)


LARGE: dict[str, Callable[[random.Random], str]] = {"deep": deep, "wide": wide, "late-loop": late_loop}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
