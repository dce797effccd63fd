"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable

Cell = tuple[int, int]

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def text(floor: set[Cell], goals: set[Cell], boxes: set[Cell], player: Cell) -> str:
    """Draws only the walls that touch the floor, so lines come out ragged and indented."""
    walls = {(r + dr, c + dc) for r, c in floor for dr in (-1, 0, 1) for dc in (-1, 0, 1)} - floor

    def symbol(p: Cell) -> str:
        if p in walls:
            return "#"
        return ("@+" if p == player else "$*" if p in boxes else " .")[p in goals]

    rows, cols = [r for r, _ in walls], [c for _, c in walls]
    return "\n".join(
        "".join(symbol((r, c)) for c in range(min(cols), max(cols) + 1)).rstrip()
        for r in range(min(rows), max(rows) + 1)
    )


def dig(rng: random.Random, h: int, w: int, area: int) -> set[Cell]:
    """A connected floor of at least `area` cells, made of overlapping small rectangles."""
    floor: set[Cell] = set()
    while len(floor) < area:
        dh, dw = rng.choice([(1, 3), (3, 1), (2, 2), (2, 3), (3, 2)])
        r, c = rng.randint(0, h - dh), rng.randint(0, w - dw)
        patch = {(r + i, c + j) for i in range(dh) for j in range(dw)}
        if not floor or 0 < len(patch & floor) <= 2 or (patch & floor and rng.random() < 0.05):
            floor |= patch
    return floor


def region(free: set[Cell], start: Cell) -> set[Cell]:
    seen, todo = {start}, [start]
    while todo:
        r, c = todo.pop()
        for to in ((r + dr, c + dc) for dr, dc in STEPS):
            if to in free and to not in seen:
                seen.add(to)
                todo.append(to)
    return seen


def scramble(
    rng: random.Random, floor: set[Cell], count: int, tries: int, pulls: int
) -> tuple[set[Cell], set[Cell], Cell]:
    """Pulls boxes backwards from solved positions and keeps the moment they are farthest from the goals."""
    best: tuple[int, set[Cell], set[Cell], Cell] = (-1, set(), set(), (0, 0))
    for _ in range(tries):
        *goals, player = rng.sample(sorted(floor), count + 1)
        boxes = set(goals)
        for _ in range(pulls):
            reach = region(floor - boxes, player)
            score = sum(min(abs(r - y) + abs(c - x) for y, x in goals) for r, c in boxes)
            if score > best[0]:
                best = (score, set(goals), boxes, rng.choice(sorted(reach)))
            options = [
                ((r, c), (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)) for r, c in sorted(boxes) for dr, dc in STEPS
            ]
            options = [o for o in options if o[1] in reach and o[2] in reach]
            if not options:
                break
            old, new, player = rng.choice(options)
            boxes = boxes - {old} | {new}
    return best[1:]


def level(seed: int, h: int, w: int, area: int, count: int, spoil: bool = False) -> str:
    rng = random.Random(seed)
    floor = dig(rng, h, w, area)
    goals, boxes, player = scramble(rng, floor, count, 30, 150)
    if spoil:  # one goal moves to a square that no push can reach
        nooks = [
            (r, c)
            for r, c in sorted(floor - goals - boxes)
            if not any({(r + dr, c + dc), (r + 2 * dr, c + 2 * dc)} <= floor for dr, dc in STEPS)
        ]
        goals = set(sorted(goals)[1:]) | {nooks[0]}
    return text(floor, goals, boxes, player)


LARGE: dict[str, Callable[[], str]] = {
    "roomy": lambda: level(9, 11, 13, 78, 4),
    "crowded": lambda: level(10, 8, 8, 40, 8),
    "unsolvable": lambda: level(35, 8, 10, 46, 5, spoil=True),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
