"""Usage: gen.py list | large NAME"""

import sys
from collections.abc import Callable


def text(cells: str) -> str:
    return "\n".join("".join(cells[i : i + 6]) for i in range(0, 36, 6))


# Boards picked for the number of positions a search must pass, or for the length of the solution.
LARGE: dict[str, Callable[[], str]] = {
    "wide": lambda: text("..DD....HHC.KAABCEKF.BCE.FJ.GG..J.II"),
    "deep": lambda: text("FFFLL.EE.J.HAAGJ.H..G.DDBCC.KIBMM.KI"),
    "unsolvable": lambda: text(".DD..K.GG..KBAA..KB..CHHFF.CEJII..EJ"),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
