"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def render(grid: list[list[int]]) -> str:
    return "\n".join([str(len(grid))] + [" ".join(map(str, row)) for row in grid])


def sea(rng: random.Random, n: int, density: float, weights: tuple[int, ...]) -> list[list[int]]:
    sizes = [size for size, weight in enumerate(weights, 1) for _ in range(weight)]
    return [[rng.choice(sizes) if rng.random() < density else 0 for _ in range(n)] for _ in range(n)]


def feast(rng: random.Random, n: int, density: float) -> str:
    """Fish of all sizes, with enough small ones round the shark for it to grow and clear the grid."""
    grid = sea(rng, n, density, (1, 1, 1, 1, 1, 1))
    mid = n // 2
    for r in range(mid - 1, mid + 2):
        for c in range(mid - 2, mid + 3):
            grid[r][c] = 1
    grid[mid][mid] = 9
    return render(grid)


LARGE: dict[str, Callable[[random.Random], str]] = {
    "full-20": lambda rng: feast(rng, 20, 1),
    "beyond-300": lambda rng: feast(rng, 300, 0.3),
    "beyond-1000": lambda rng: feast(rng, 1000, 0.8),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name](random.Random(1)))
    case _:
        sys.exit(__doc__)
