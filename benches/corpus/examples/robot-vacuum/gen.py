"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def room(n: int, m: int, wall: Callable[[int, int], bool]) -> list[list[int]]:
    return [[int(r in (0, n - 1) or c in (0, m - 1) or wall(r, c)) for c in range(m)] for r in range(n)]


def show(grid: list[list[int]], r: int, c: int, d: int) -> str:
    return "\n".join([f"{len(grid)} {len(grid[0])}", f"{r} {c} {d}"] + [" ".join(map(str, row)) for row in grid])


def random_room(rng: random.Random, n: int, m: int, density: float) -> tuple[list[list[int]], int, int, int]:
    grid = room(n, m, lambda r, c: rng.random() < density)
    r, c = rng.randint(1, n - 2), rng.randint(1, m - 2)
    grid[r][c] = 0
    return grid, r, c, rng.randrange(4)


def moves_made(grid: list[list[int]], r: int, c: int, d: int) -> int:
    clean, moves = set(), 0
    while not grid[r][c]:
        clean.add((r, c))
        moves += 1
        for turn in (3, 2, 1, 0):
            dr, dc = STEPS[(d + turn) % 4]
            if not grid[r + dr][c + dc] and (r + dr, c + dc) not in clean:
                r, c, d = r + dr, c + dc, (d + turn) % 4
                break
        else:
            r, c = r - STEPS[d][0], c - STEPS[d][1]
    return moves


def open_room(rng: random.Random) -> str:
    """An empty room, from the best of the starts near its centre or a corner."""
    grid = room(50, 50, lambda r, c: False)
    starts = [(r, c, d) for r in (1, 24, 25) for c in (1, 24, 25) for d in range(4)]
    return show(grid, *max(starts, key=lambda start: moves_made(grid, *start)))


def serpent(rng: random.Random) -> str:
    grid = room(50, 50, lambda r, c: r % 2 == 0 and c != (48 if r % 4 == 2 else 1))
    return show(grid, 1, 1, 1)


def cluttered(rng: random.Random) -> str:
    """The longest run among 300 rooms with scattered furniture."""
    return show(*max((random_room(rng, 50, 50, 0.02) for _ in range(300)), key=lambda case: moves_made(*case)))


LARGE: dict[str, Callable[[random.Random], str]] = {"open-room": open_room, "serpent": serpent, "cluttered": cluttered}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
