"""Usage: gen.py list | large NAME"""

import sys
from collections.abc import Callable


def text(tiles: str) -> str:
    return "\n".join(" ".join(tiles[i : i + 3]) for i in (0, 3, 6))


# No solvable frame needs more than the 31 moves of "farthest".
LARGE: dict[str, Callable[[], str]] = {
    "farthest": lambda: text("867254301"),
    "unsolvable": lambda: text("876543120"),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
