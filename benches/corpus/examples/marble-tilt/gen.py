"""Usage: gen.py list | large NAME"""

import sys
from collections.abc import Callable


def board(rows: str) -> str:
    return "10 10\n" + "\n".join(rows.split())


# Boards picked for the number of positions within ten tilts.
LARGE: dict[str, Callable[[], str]] = {
    "ten-tilts": lambda: board(
        "########## #...#O##.# #..#.....# ##..###..# #...#...## #.#R....## #...B#...# ##.....#.# #..##...## ##########"
    ),
    "eleven-tilts": lambda: board(
        "########## #...#...## #.#...##.# ##.R.#...# #..#.O...# #...B..#.# #.#.....## ##..###..# ##...#...# ##########"
    ),
    "unreachable": lambda: board(
        "########## ##..##...# #.#.....## #......#.# #..#.....# ##.B..#.## #O#..R.#.# ##...#...# #..#..#..# ##########"
    ),
}

match sys.argv[1:]:
    case ["list"]:
        print("\n".join(LARGE))
    case ["large", name] if name in LARGE:
        print(LARGE[name]())
    case _:
        sys.exit(__doc__)
