"""Usage: gen.py list | large NAME"""

import random
import string
import sys
from collections.abc import Callable

Cell = tuple[int, int]
Grid = list[list[str]]

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def text(grid: Grid) -> str:
    return "\n".join("".join(row) for row in grid)


def carve(rng: random.Random, grid: Grid, start: Cell, rows: range, cols: range) -> None:
    """Digs a maze without loops through the odd cells of the given ranges."""
    grid[start[0]][start[1]] = "."
    stack = [start]
    while stack:
        r, c = stack[-1]
        ways = [
            (dr, dc)
            for dr, dc in STEPS
            if r + 2 * dr in rows and c + 2 * dc in cols and grid[r + 2 * dr][c + 2 * dc] == "#"
        ]
        if not ways:
            stack.pop()
            continue
        dr, dc = rng.choice(ways)
        grid[r + dr][c + dc] = grid[r + 2 * dr][c + 2 * dc] = "."
        stack.append((r + 2 * dr, c + 2 * dc))


def solvable(grid: Grid) -> bool:
    seen, todo = {(40, 40)}, [(40, 40)]
    held: set[str] = set()
    waiting: dict[str, Cell] = {}
    while todo:
        r, c = todo.pop()
        ch = grid[r][c]
        if ch.isupper() and ch.lower() not in held:
            waiting[ch.lower()] = (r, c)
            continue
        if ch.islower():
            held.add(ch)
            if ch in waiting:
                todo.append(waiting.pop(ch))
        for dr, dc in STEPS:
            to = (r + dr, c + dc)
            if grid[to[0]][to[1]] != "#" and to not in seen:
                seen.add(to)
                todo.append(to)
    return len(held) == 26


def vault(seed: int, doors: int, loops: int) -> str:
    """Four mazes joined at a 3 by 3 hall, with 26 keys; always solvable."""
    rng = random.Random(seed)
    grid = [["#"] * 81 for _ in range(81)]
    halves = ((39, range(1, 40)), (41, range(41, 80)))
    for r, rows in halves:
        for c, cols in halves:
            carve(rng, grid, (r, c), rows, cols)
    gaps = [(r, c) for r in range(1, 80) for c in range(1, 80) if (r + c) % 2 and 40 not in (r, c)]
    for r, c in rng.sample([(r, c) for r, c in gaps if grid[r][c] == "#"], loops):
        grid[r][c] = "."
    for r in (39, 40, 41):
        grid[r][39:42] = "..."
    grid[40][40] = "@"
    rooms = [(r, c) for r in range(1, 80, 2) for c in range(1, 80, 2)]
    for (r, c), key in zip(rng.sample(rooms, 26), string.ascii_lowercase):
        grid[r][c] = key
    passages = [(r, c) for r, c in gaps if grid[r][c] == "."]
    rng.shuffle(passages)
    for door in rng.sample(string.ascii_uppercase, doors):
        while True:
            r, c = passages.pop()
            grid[r][c] = door
            if solvable(grid):
                break
            grid[r][c] = "."
    return text(grid)


LARGE: dict[str, Callable[[], str]] = {
    "quadrants": lambda: vault(1, doors=26, loops=0),
    "loops": lambda: vault(6, doors=26, loops=8),
    "few-doors": lambda: vault(1, doors=6, loops=0),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
