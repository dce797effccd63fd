"""Usage: gen.py list | large NAME"""

import random
import sys
from collections.abc import Callable


def city(n: int) -> list[str]:
    """Cheap near the rim and dear in the middle, so the search covers nearly everything."""
    rng = random.Random(n)
    rows = []
    for r in range(n):
        row = ""
        for c in range(n):
            away = min(1.0, ((2 * r / n - 1) ** 2 + (2 * c / n - 1) ** 2) ** 0.5 / 1.3)
            row += str(min(9, max(1, round(9 - 7 * away) + rng.randint(-2, 2))))
        rows.append(row)
    return rows


LARGE: dict[str, Callable[[], list[str]]] = {"real": lambda: city(141), "tenfold": lambda: city(446)}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
