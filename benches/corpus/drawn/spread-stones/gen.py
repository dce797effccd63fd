"""Usage: gen.py list | large NAME"""

import sys
from collections.abc import Callable

LARGE: dict[str, Callable[[], list[str]]] = {
    "one-corner": lambda: ["9 0 0", "0 0 0", "0 0 0"],
    "top-row": lambda: ["3 3 3", "0 0 0", "0 0 0"],
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print("\n".join(LARGE[name]()))
    case _:
        sys.exit(__doc__)
