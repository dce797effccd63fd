"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def show(rows: int, cols: int, start: Cell, obstacles: set[Cell]) -> str:
    return "\n".join(
        "".join("^" if (r, c) == start else "#" if (r, c) in obstacles else "." for c in range(cols))
        for r in range(rows)
    )


def patrol(rows: int, cols: int, start: Cell, obstacles: set[Cell]) -> set[tuple[int, int, int]]:
    """Every (row, column, facing) the guard passes through, or nothing if the guard never leaves."""
    (r, c), d, states = start, 0, set()
    while 0 <= r < rows and 0 <= c < cols:
        if (r, c, d) in states:
            return set()
        states.add((r, c, d))
        ahead = (r + STEPS[d][0], c + STEPS[d][1])
        if ahead in obstacles:
            d = (d + 1) % 4
        else:
            r, c = ahead
    return states


def with_clutter(rng: random.Random, n: int, start: Cell, obstacles: set[Cell]) -> str:
    """Add obstacles that the guard never meets."""
    walked = {(r, c) for r, c, _ in patrol(n, n, start, obstacles)}
    assert walked
    clutter = {(r, c) for r in range(n) for c in range(n) if (r, c) not in walked and rng.random() < 0.07}
    return show(n, n, start, obstacles | clutter)


def tangle(rng: random.Random) -> str:
    """A 130 x 130 patrol that keeps crossing itself, grown one straight leg at a time."""
    n, start = 130, (65, 65)
    walked = {start: 1}
    obstacles: set[Cell] = set()
    turns: set[tuple[Cell, int]] = set()
    legs: list[tuple[Cell, list[Cell], Cell | None]] = []
    best: set[Cell] = set()
    best_legs = 0
    for _ in range(15000):
        at, d = (legs[-1][0] if legs else start), len(legs) % 4
        ray = [at]
        while True:
            ahead = (ray[-1][0] + STEPS[d][0], ray[-1][1] + STEPS[d][1])
            leaves = not (0 <= ahead[0] < n and 0 <= ahead[1] < n)
            if leaves or ahead in obstacles:
                break
            ray.append(ahead)
        if leaves and len(legs) > best_legs:
            best, best_legs = set(obstacles), len(legs)
        stops = [i for i in range(max(2, len(ray) // 2), len(ray)) if not walked.get(ray[i])]
        if stops:
            i = rng.choice(stops)
            ray, placed = ray[:i], ray[i]
            obstacles.add(placed)
        elif not leaves and (ray[-1], d) not in turns:
            placed = None
        else:  # trapped: take back the last few legs
            for _ in range(min(len(legs), 1 + int(rng.expovariate(0.4)))):
                end, cells, placed = legs.pop()
                turns.discard((end, len(legs) % 4))
                obstacles.discard(placed)
                for cell in cells:
                    walked[cell] -= 1
            continue
        turns.add((ray[-1], d))
        legs.append((ray[-1], ray, placed))
        for cell in ray:
            walked[cell] = walked.get(cell, 0) + 1
    return with_clutter(rng, n, start, best)


def spiral(rng: random.Random) -> str:
    """A 411 x 411 map on which the guard winds outward over half of all cells."""
    n, start = 411, (205, 205)
    (r, c), obstacles = start, set()
    for leg in range(2 * n):
        dr, dc = STEPS[leg % 4]
        length = 2 * (leg // 2 + 1)
        r, c = r + dr * length, c + dc * length
        if not (0 <= r + dr < n and 0 <= c + dc < n):
            break
        obstacles.add((r + dr, c + dc))
    return with_clutter(rng, n, start, obstacles)


LARGE: dict[str, Callable[[random.Random], str]] = {"real-size": tangle, "tenfold": spiral}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
