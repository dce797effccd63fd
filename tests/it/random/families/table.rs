//! The families of specs, as data.

/// In each field `;` separates alternatives, and `/n` ends a line.
pub struct Family {
    /// Each variable beside `here`: its name, sort, starts and the statements that a slip may change it with.
    pub variables: &'static [[&'static str; 4]],
    /// Each move's header and bodies. A `~` marks where a slip may go.
    pub moves: &'static [[&'static str; 2]],
    pub after: &'static str,
    /// `@` is the goal.
    pub queries: &'static str,
    pub goals: &'static str,
    /// Statements that break a condition, or look as if they did.
    pub slips: &'static str,
    pub bad_goals: &'static str,
    pub palettes: &'static str,
    pub size: (usize, usize),
    /// Higher where the reduction has many conditions, so that each is met about as often.
    pub weight: usize,
}

const STEP: [&str; 2] =
    ["step(d in orthogonal); step(d in orthogonal); step(d in compass)", "~go d~; ~go d~; ~go d/ncost 2~"];
pub const LEAST: &str =
    "min cost until @; min cost until @; min cost until @; min cost until @ within 6; min cost where @;
    any path until @; min cost where @ within K; min cost until @ where here.row >= K - 1";
const REACH: &str = "here is goal; here == bottom_right";

pub const FAMILIES: [Family; 25] = [
    // Tuples and records in a search.
    Family {
        variables: &[],
        moves: &[STEP],
        after: "",
        queries: LEAST,
        goals: "(here.row, here) > (K, find(start)); max((x.col % 3, x) for x in box(top_left, here)) == (2, here);
            (here, here.col) in [(top_right, cols - 1), (bottom_left, 0), (top_left, 1), (bottom_right, 2)]",
        slips: "let (a, b) = if here is coin { (1, here) } else { (2, top_left) }/ncost a + b.row;
            let pair = (at = here, n = 1)/npair.n += here.col/nrequire pair != (at = top_right, n = K)",
        bad_goals: "min((x.row, -x.col) for x in ray(here, up)) < (1, 0)",
        palettes: "..*#+G",
        size: (4, 5),
        weight: 1,
    },
    // The tiles of a box, on a board that moves write.
    Family {
        variables: &[],
        moves: &[[
            "step(d in orthogonal)",
            "~go d/nif here is coin { grid[here] = floor }~require all(x is not coin for x in box(here, here + d * 2) - here);
             ~go d/nif here is coin { grid[here] = goal }~if any(x is goal | wall for x in box(top_left, here) & row(K)) { cost 2 };
             ~go d~if here is coin and not any(x is coin for x in box(here + left, here + up * 9) - here + col(0)) { grid[here] = floor }",
        ]],
        after: "",
        queries: LEAST,
        goals: "count(coin) == 0; all(x is not coin for x in box(here, bottom_right)); here is goal",
        slips: "if here is floor and K == 1 { grid[here] = coin }; require any(x is floor for x in box(here, here + dir(1, 1)))",
        bad_goals: "any(x is grid[here] for x in box(top_left, here) - here)",
        palettes: "...**#+G",
        size: (3, 4),
        weight: 1,
    },
    // Dominance: a counter that is spent.
    Family {
        variables: &[["used", "int", "= 0", "@ = 0; @ = max(@ - 1, 0); @ = (@ + 1) % 3; @ = K - @"]],
        moves: &[[
            "step(d in orthogonal)",
            "~go d/nif here is coin { used += 1 }~require used <= K;
             ~go d/nif here is coin {/nrequire used < K/nused += 1/n}~;
             ~go d/nif here is digit { used += here.value }/nrequire K + 2 > used~cost here.value % 3",
        ]],
        after: "",
        queries: LEAST,
        goals: "here is goal; here == bottom_right; here is goal and used < 2",
        slips: "require used != 1; require here is not goal or used >= 1; cost 4 - min(used, 4); cost used; if used == 1 { go d };
            if here is door { require used > 0 }; if used > 0 { cost 0 }; require spent < 7; if here is key { used = 0 };
            if used == 2 and here is door { grid[here] = wall }; require used % 2 == 0 or here is floor | coin",
        bad_goals: "here is goal and used == K; here is goal and used >= 1; used == 2; here is goal or used > 1; here.row == used",
        palettes: "..***#+G; ..**12#+GGaA; .*+GA",
        size: (5, 6),
        weight: 1,
    },
    // Dominance: jumps or fuel that are left.
    Family {
        variables: &[["fuel", "int", "= K; = K + 1; in 1..=2", "@ = K; @ = min(@ + 1, 3); @ = @ / 2; @ = 3 - min(@, 3)"]],
        moves: &[
            STEP,
            [
                "jump(d in knight); jump(d in diagonal); jump(d in [right * 2, down * 2, up * 2, left * 2])",
                "require fuel > 0~go d/nfuel -= 1~; ~fuel -= 1/ngo d/nrequire fuel >= 0/ncost 0~; require 0 < fuel~go d/nfuel -= 1/ncost 3",
            ],
        ],
        after: "; ; ; if here is coin { fuel = K }",
        queries: LEAST,
        goals: "here is goal; here == bottom_right; here is goal and fuel > 0",
        slips: "require fuel < 2; require fuel != 1; cost fuel + 1; if fuel == 0 { go d }; if here is door { require fuel == 0 };
            if fuel > 1 { cost 9 }; require spent + fuel < 6; require spent < 3 + fuel",
        bad_goals: "here is goal and fuel == 0; here is goal and fuel <= 1; fuel == 0; not (fuel > 0 or here is not goal)",
        palettes: "...##+G; ....##*+GA",
        size: (5, 6),
        weight: 1,
    },
    // Hubs.
    Family {
        variables: &[],
        moves: &[
            STEP,
            [
                "jump(twin in cells(grid[here])); jump(twin in cells(grid[here]) if twin != here); jump(twin in cells(portal));
                 jump(twin in cells(portal) if here is portal); jump(twin in cells(key | portal) - here)",
                "require here is portal~here = twin~; require here is portal and twin != here~here = twin/ncost 0~;
                 require here is portal~cost here.row/nhere = twin/ncost here.col~; ~require here is portal | digit/nhere = twin/ncost 3",
            ],
        ],
        after: "; ; ; ; require here is not door; cost here.value % 2",
        queries: LEAST,
        goals: "here is goal; here == bottom_right; here is portal and here.row == rows - 1",
        slips: "require here.row != 1; cost here.col % 2; here = wrap(here + down); go right; require spent < 3; if here is portal { grid[here] = floor }",
        bad_goals: "here is portal; here is start",
        palettes: "..##ppq+G; .#pq12+GaA; ##p+G",
        size: (5, 6),
        weight: 1,
    },
    // Hubs whose targets depend on the source, or which carry a mode.
    Family {
        variables: &[["jumps", "int", "= 0", "@ = 0; @ = 1 - min(@, 1)"]],
        moves: &[
            STEP,
            [
                "jump(twin in cells(grid[here])); jump(twin in cells(portal) if twin.row >= here.row); jump(twin in cells(portal))",
                "require here is portal and jumps < K~here = twin/njumps += 1; require here is portal~cost abs(twin.col - here.col)/nhere = twin;
                 require here is portal/nrequire twin.col != here.col~here = twin; require here is portal/njumps = here.row % 2~here = twin;
                 require here is portal/nrequire twin != here/nhere = twin/njumps = 1~; require here is portal/ncost 5 - here.row/ncost twin.row~here = twin;
                 require here is portal and twin != here/ntwin = wrap(twin + right)~here = twin/njumps = 1;
                 require here is portal/nlet origin = here/nhere = twin~require origin != twin/njumps = 1",
            ],
        ],
        after: "",
        queries: LEAST,
        goals: "here is goal; here is goal and jumps == 1; here is portal and jumps == 1",
        slips: "cost here.row * here.col; require jumps == 0 or here is not door",
        bad_goals: "jumps == 2",
        palettes: "..##ppq+G; .#p+GA",
        size: (4, 5),
        weight: 1,
    },
    // Runs: a slide to the next wall. A slip inside the loop may step back, so that loop counts its turns.
    Family {
        variables: &[],
        moves: &[[
            "slide(d in orthogonal); slide(d in compass)",
            "~while open(here + d) { go d }~; go d~while here is floor and open(here + d) { go d }~;
             ~while here + d is floor | start | goal { here += d }~;
             let slid = 0/nwhile open(here + d) and here is not goal and slid < 99 {/nslid += 1/ngo d~}",
        ]],
        after: "",
        queries: LEAST,
        goals: REACH,
        slips: "cost 1; cost here.col; require here is not coin; if here is coin { grid[here] = wall }; require spent < 3; go d",
        bad_goals: "here is coin; here in border",
        palettes: "......#+G; ....#*+GG",
        size: (7, 7),
        weight: 1,
    },
    // Runs: a rook or a queen, which may stop anywhere.
    Family {
        variables: &[["last", "dir", "= still", "@ = still; @ = -@"]],
        moves: &[[
            "glide(d in orthogonal, n in 1..=K + 1); glide(d in diagonal, n in 1..=max(rows, cols)); glide(d in compass, n in 2..=4)",
            "~for i in 1..=n { go d }~; for i in 0..n {/ngo d~}; require d != last/nfor i in 1..=n { go d }/nlast = d~;
             for i in 1..=n {/ngo d/nd = d.left/n}~; for i in 1..=n {/ni = 2 - i % 2/ngo d * i/n}~; for i in 1..=n { go d }/nn = 1~cost n;
             for i in 1..=n {/ngo d/ncost here.value % 4/n}~; require all(open(here + d * i) for i in 1..=n)/nhere += d * n~",
        ]],
        after: "",
        queries: LEAST,
        goals: REACH,
        slips: "cost n; cost n % 2; require n != 2; require here is not coin; require n < 3 or here is floor; cost here.row; go d",
        bad_goals: "here is goal and last == up",
        palettes: "......#+G; ....#*12+G",
        size: (6, 7),
        weight: 4,
    },
    Family {
        variables: &[],
        moves: &[[
            "shoot(d in orthogonal, to in ray(here, d)); shoot(d in compass, to in ray(here, d) if to is not coin);
             shoot(d in [right, down, right * 2], to in ray(here, d))",
            "~here = to~; here = to/ncost 2~; ~here = to/ncost to.value % 3",
        ]],
        after: "; ; ; require here is not key",
        queries: LEAST,
        goals: REACH,
        slips: "cost abs(to.col - here.col); require to != here + d; require to.row - here.row < 2; cost here.col; go d; require spent < 2;
            to = wrap(to + d); d = d.left; cost 0",
        bad_goals: "here is coin",
        palettes: "......#+G; ....#*12+Ga",
        size: (7, 7),
        weight: 1,
    },
    // Consumables.
    Family {
        variables: &[],
        moves: &[[
            "step(d in orthogonal)",
            "~go d/nif here is coin { grid[here] = floor }~; ~if here is coin { grid[here] = wall }/ngo d~;
             if here + d is cask { grid[here + d] = floor/ncost 3 }~go d/nif here is coin | key { grid[here] = floor }~;
             go d/nrequire here is not door or count(key) == 0~if here is key | coin { grid[here] = goal }",
        ]],
        after: "",
        queries: LEAST,
        goals: "count(coin) == 0; count(coin) == 0 and here is goal; count(coin | key) <= 1; cells(coin) == cells(wall) - cells(wall)",
        slips: "if here is goal { grid[here] = coin }; if here is start { grid[top_left] = coin }; if here is key { grid[here] = coin };
            cost count(coin); require count(coin) != 1 or d != up; if here + d is coin { grid[here + d] = cask }; require here - d is not coin;
            if here is coin { grid[here] = grid[top_left] }; if here is key { for c in cells(door) { grid[c] = floor } }; require spent < 9",
        bad_goals: "count(coin) == 1; count(floor) > 5; top_left is floor; here is coin; all(c is not coin for c in border)",
        palettes: "....#+***G; .....#+**$$aAG; ...+****",
        size: (4, 5),
        weight: 1,
    },
    // Landmarks: keys and doors.
    Family {
        variables: &[["held", "intset", "= {}", "@ -= 0; @ += 1; @ = {$int % 3}"]],
        moves: &[[
            "step(d in orthogonal)",
            "~go d/nif here is door { require here.value % 10 in held }/nif here is key { held += here.value % 10 }~;
             ~go d/nrequire here is not door or here.value % 10 in held/nif here is key { held += here.value % 10 }/ncost 1 + here.value % 2~",
        ]],
        after: "",
        queries: LEAST,
        goals: "count(held) == count(tiles(key)); here is goal; count(held) >= 2 and here is start; 1 in held",
        slips: "cost count(held); if here is coin { held -= 0 }; require d != up or 0 in held; if 1 in held { go d }; require spent < 8;
            if here is door { held -= here.value % 10 }; require here + d is not door or 2 not in held; if d == left { held -= 1 };
            if here - d is key { held += 2 }; if here is coin { cost 0 }; if here is coin { d = d.left }; cost 0",
        bad_goals: "here.row == count(held); here is floor and 0 in held; count(held) == 1 and here in border",
        palettes: "....#+abcABCG; ...#+aabAB*G; ......##+abBG",
        size: (6, 7),
        weight: 1,
    },
    // Landmarks: cells to visit, kept in a set.
    Family {
        variables: &[["left_over", "spotset", "= cells(coin)", "@ = cells(coin); @ -= here + up; @ += top_left"]],
        moves: &[STEP],
        after: "left_over -= here; if here is coin { left_over -= here }; if here in left_over { left_over -= here/ncost 5 }",
        queries: LEAST,
        goals: "count(left_over) == 0; count(left_over) == 0 and here is start; left_over == {}",
        slips: "cost count(left_over); require here + d not in left_over or d != up; require here not in left_over or here == min(left_over)",
        bad_goals: "count(left_over) == 1 and here is floor; here in left_over",
        palettes: "....#+****; ......#+**G",
        size: (5, 6),
        weight: 1,
    },
    // Collect-all: the snake that never comes down.
    Family {
        variables: &[["facing", "step", "= right; = right; in [left, right]", "@ = @.back; @ = right; @ = @.left"]],
        moves: &[
            ["A", "~go facing~; ~go facing/ncost 2; ~go facing/ncost 0; ~if open(here + facing) { go facing }; go facing * (K % 2 + 1)~"],
            [
                "B",
                "~go up/nfacing = facing.back~; ~go up/nfacing = facing.back/ncost 3; ~go up~; go up + facing/nfacing = -facing~;
                 ~here = wrap(here + up)/nfacing = facing.back; facing = facing.back~",
            ],
        ],
        after: "if here is coin { grid[here] = floor }; if here is coin { grid[here] = floor }; if here is coin | key { grid[here] = floor };
            if here is coin { grid[here] = wall }; if here is coin and facing == right { grid[here] = floor };
            if here is coin { grid[here] = floor/ncost 2 }; if here + facing is coin { grid[here + facing] = floor }",
        queries: LEAST,
        goals: "count(coin) == 0",
        slips: "cost count(coin); require here is not coin; if here is coin { facing = facing.back }; require count(coin) != 1;
            if here is key { grid[top_left] = coin }; require here + up is not coin; require spent < 6; cost here.value % 3",
        bad_goals: "count(coin) == 1; count(coin) == 0 and here.row == 0; count(coin | key) == 0; count(coin) <= K; count(coin) == 0 or here is key",
        palettes: "....*; ......*#; .......+**a; ..*",
        size: (5, 5),
        weight: 3,
    },
    // Collect-all: any walk down and to the right.
    Family {
        variables: &[],
        moves: &[[
            "step(d in [down, right]); step(d in [down, right, down + right]); step(d in [down + left, down, down + right]); step(d in [down, right, still])",
            "~go d/nif here is coin { grid[here] = floor }~; go d/ncost here.value % 4~if here is coin { grid[here] = floor };
             if here is coin { grid[here] = floor }~go d",
        ]],
        after: "",
        queries: LEAST,
        goals: "count(coin) == 0; count(coin) == 0 and here == bottom_right",
        slips: "if here is portal { here = top_left }; cost -1; go d; require here - d is not floor; if here is portal { go up }",
        bad_goals: "here == bottom_right; count(coin) < 2",
        palettes: "....+**; ...12#+*p; .+***",
        size: (5, 5),
        weight: 2,
    },
    // Small sets: pieces that all move at once, and may merge.
    Family {
        variables: &[["coins", "spotset", "= cells(coin); = cells(coin) + top_left", "@ -= here; @ += top_left"]],
        moves: &[[
            "tilt(d in orthogonal); tilt(d in [left, down, up + right])",
            "~coins = {if open(c + d) { c + d } else { c } for c in coins}~;
             ~coins = {if open(c + d) and c + d not in coins { c + d } else { c } for c in coins}~;
             if open(here + d) { go d }~if here in coins { coins = {wrap(c + d) for c in coins} }~;
             ~coins = {if c == min(coins) { wrap(c + d) } else { c } for c in coins}~cost count(coins)",
        ]],
        after: "",
        queries: LEAST,
        goals: "count(coins) == 1; all(c.row == rows - 1 for c in coins); bottom_right in coins; max(coins).row == 0;
            coins == {bottom_left}; sum(c.col for c in coins) == K; any(c is goal for c in coins)",
        slips: "coins = {c for c in coins if c is not goal}; coins = {c + d for c in coins}; for c in coins { cost c.row };
            coins = {c + e for c in coins for e in [still, d] if open(c + e) and c.row == 0}; require coins[0] != top_right;
            coins -= bottom_left; cost count(coins - top_left)",
        bad_goals: "count(coins) == 0; count(coins) > 3; coins == cells(goal)",
        palettes: "......#+**G; .....#+***G; ....+****",
        size: (4, 4),
        weight: 2,
    },
    // Dead pieces: boxes in a set.
    Family {
        variables: &[["boxes", "spotset", "= cells(cask)", "@ -= here + up; @ = {wrap(b + right) for b in @}"]],
        moves: &[[
            "step(d in orthogonal)",
            "~go d/nif here in boxes {/nlet beyond = here + d/nrequire open(beyond) and beyond not in boxes/nboxes = boxes - here + beyond~}~;
             go d/nif here in boxes {/nrequire open(here + d)/nrequire here + d not in boxes/nboxes -= here/nboxes += here + d/ncost 1~} else { cost 0 };
             go d/nif here in boxes {/nrequire open(here + d)/nboxes = boxes - here + (here + d)/n}~",
        ]],
        after: "",
        queries: LEAST,
        goals: "all(b is goal for b in boxes); all(b is goal for b in boxes); boxes == cells(goal); count(boxes - cells(goal)) == 0",
        slips: "if here - d * 2 in boxes and here - d not in boxes and open(here - d) { boxes = boxes - (here - d * 2) + (here - d) };
            boxes -= cells(coin); if here is coin { boxes = {wrap(b + d) for b in boxes} }; if here is coin { grid[here] = goal };
            if here + d is wall { grid[here + d] = floor }; require spent < 9",
        bad_goals: "any(b is goal for b in boxes); all(b is goal for b in boxes) or here is coin; all(c in boxes for c in cells(goal));
            all(b is not goal for b in boxes); count(b for b in boxes if b is goal) >= 1; all(b in border for b in boxes)",
        palettes: "........#+$$GG; ......+$G*; .....G+$$*; .......#+$$G",
        size: (4, 5),
        weight: 3,
    },
    // Dead pieces: a move that may push twice, so that a box passes a cell on which it never rests.
    Family {
        variables: &[["boxes", "spotset", "= cells(cask)", "@ -= here + up"]],
        moves: &[[
            "step(d in orthogonal); step(d in [right, down, up])",
            "go d/nif here in boxes {/nrequire open(here + d)/nboxes = boxes - here + (here + d)/n}~if here + d in boxes {/nrequire open(here + d * 2)/nboxes = boxes - (here + d) + (here + d * 2)/n}~;
             go d/nif here in boxes {/nboxes = boxes - here + wrap(here + d)/n}~if wrap(here + d) in boxes {/nboxes = boxes - wrap(here + d) + wrap(here + d + d.left)/n}~;
             go d/nif here in boxes {/nboxes = boxes - here + wrap(here + d)/n}~",
        ]],
        after: "; ; ; if top_right in boxes {/nboxes = boxes - top_right + bottom_left/n};
            if top_left in boxes {/nboxes = boxes - top_left + bottom_right/n}",
        queries: LEAST,
        goals: "all(b is goal for b in boxes); all(b is not cask for b in boxes); all(b.col == cols - 1 for b in boxes)",
        slips: "d = d.left; d = d.back; cost 0; require here + d not in boxes or d != up",
        bad_goals: "boxes == cells(goal); all(b.row >= K for b in boxes) and here is floor",
        palettes: "...G+$$; .....G+$$#",
        size: (3, 5),
        weight: 2,
    },
    // Dead pieces: one box in a variable.
    Family {
        variables: &[["crate", "spot", "= max(cells(cask) + top_left)", "@ = wrap(@ + down); @ = bottom_right"]],
        moves: &[["step(d in orthogonal)", "~go d/nif here == crate {/ncrate += d/nrequire open(crate)~}~"]],
        after: "",
        queries: LEAST,
        goals: "crate is goal; crate == bottom_right",
        slips: "if crate == here - d * 2 { crate += d }; if crate is coin { crate = top_right }; cost crate.row",
        bad_goals: "crate is goal or here is coin; here is goal; crate is not floor",
        palettes: "......#+$GG*",
        size: (5, 6),
        weight: 1,
    },
    // Clocks: cells that are deadly at times.
    Family {
        variables: &[["time", "int", "= 0; = 0; = 0; = K; in 0..=1", "@ = 0; @ = min(@ + 1, 3); @ = (@ + K) % 5"]],
        moves: &[[
            "step(d in orthogonal + [still]); step(d in orthogonal); step(d in compass); step(d in knight + [still]);
             step(d in [down, right * 9, left, up])",
            "~go d/ntime = (time + 1) % 6~require wrap(here + left * time) is not coin~;
             ~time = (time + 1) % (K + 2)~go d~require here is not digit or here.value % (K + 2) != time;
             require time < 9~go d/nrequire here + up * time is not coin/ntime += 1~require here + up * time is not coin;
             ~go d/ntime = (time + 1) % 4/nlet from_here = wrap(here + down * time)~if from_here is coin { require time == 2 };
             go d/ntime = (time + 1) % 12~require here is start or not any(wrap(here + e * time) is coin | key for e in [left, up])",
        ]],
        after: "; ; ; require 7 / (here.col + time + 1) != 2",
        queries: LEAST,
        goals: "here is goal; here == bottom_right; here is goal and time == 1; here.row + time == 7",
        slips: "cost 2; require d != up; if here is key { time = 0 }; require here is not door; require spent < 5; go d;
            if here is key { grid[here] = floor }; if time == 3 { time = 1 }; require here - d is not key; require time != 4;
            d = d.left; if time == 2 { d = d.back }",
        bad_goals: "time == 3; grid[here + up] == coin; 6 / (time - 3) == here.row",
        palettes: ".....#+**G; ...#+12**aAG; .....+*G",
        size: (6, 7),
        weight: 3,
    },
    // Clocks, with a move that waits.
    Family {
        variables: &[["time", "int", "= 0", "@ = 0; @ = 3 - @"]],
        moves: &[["step(d in orthogonal); step(d in diagonal)", "~go d~"], ["rest", "~~"]],
        after: "time = (time + 1) % 4/nrequire wrap(here + right * time) is not coin",
        queries: LEAST,
        goals: REACH,
        slips: "cost 0; require here is not key; require time != 2; require here.col != time",
        bad_goals: "time == 3 and here is wall",
        palettes: ".....#+**G; ...##+*aG",
        size: (5, 6),
        weight: 1,
    },
    // Unread variables: a record of the walk that nothing asks for.
    Family {
        variables: &[["last", "step", "= up; in [up, left]", "@ = @.left"], ["seen", "bool", "= false", "@ = not @"]],
        moves: &[["step(d in orthogonal)", "~go d/nlast = d~; ~go d/nif here is coin { seen = true }~last = d"]],
        after: "",
        queries: "min cost until @; reachable here until @; reachable last where @; count best paths until @",
        goals: REACH,
        slips: "require d != last.back; if seen { cost 0 }; seen = last == d; d = last",
        bad_goals: "here is goal and seen; here is goal and last == up",
        palettes: "....#*+G",
        size: (5, 6),
        weight: 2,
    },
    // Sweeps and acyclic graphs: moves that never come back, in reading order or not.
    Family {
        variables: &[],
        moves: &[[
            "step(d in [right, down]); step(d in [down + left, down, right * 2]); step(d in [right, up]); step(d in [left, down])",
            "~go d~; ~go d/ncost here.value % 4~; ~go d/nif here is coin { cost 0 }~",
        ]],
        after: "",
        queries: "count paths until @; count paths where @; count paths where @ mod 7; max cost until @; max cost where @",
        goals: "here is goal; here is goal | coin; here in border",
        slips: "if here is portal { here = top_left }; if here is portal { go -d }; cost -1; go d; d = d.left",
        bad_goals: "true; false",
        palettes: ".....#12*+Gp; ....+GG",
        size: (6, 6),
        weight: 2,
    },
    // Acyclic graphs that no sweep serves: walks downhill, or that keep off their own trail.
    Family {
        variables: &[["seen", "spotset", "= {top_left}", "@ -= here + up; @ = {here}"]],
        moves: &[[
            "step(d in orthogonal); step(d in [left, right, up, down + down])",
            "~go d/nrequire here not in seen/nseen += here~; ~go d/nrequire here not in seen/nseen += here/ncost here.col~;
             require inside(here + d) and (here + d).value % 5 < here.value % 5~go d~;
             ~go d/nrequire count(seen) < 4 and here not in seen/nseen += here/nif here is coin { seen += here - d }~",
        ]],
        after: "",
        queries: "count paths until @; count paths where @; count paths where @ mod 7; max cost until @; max cost where @",
        goals: "here is goal; here is goal | coin; here in border",
        slips: "if here is portal { here = top_left }; cost -1; go d; if here is coin { seen += here + up * 0 }",
        bad_goals: "true; false",
        palettes: "..#0123*+Gp; ..12+GG",
        size: (3, 4),
        weight: 3,
    },
    // The region of each cell in turn, where some moves cannot be taken back.
    Family {
        variables: &[],
        moves: &[[
            "step(d in orthogonal); step(d in [right, down, up + left])",
            "~go d~; require here is not coin or d == right~go d~; ~go d/nrequire (here - d).value % 3 <= here.value % 3~",
        ]],
        after: "",
        queries: "[count(reachable here from here = c) for c in cells()]; ({reachable here from here = c for c in cells(floor)});
            [min(reachable here from here = c) for c in cells() for _again in 0..2]; [reachable here from here = c until @ for c in border]",
        goals: REACH,
        slips: "require here.col != K; if here is coin { grid[here] = wall }; if here is portal { here = top_left }; cost 0",
        bad_goals: "here in border",
        palettes: "....##*+p; ..#12*+",
        size: (5, 6),
        weight: 1,
    },
    // Pieces of several cells, which are tested and moved by masks.
    Family {
        variables: &[],
        moves: &[[
            "shove(d in orthogonal, t in tiles(portal)); shove(d in [right, down, up + left], t in tiles(portal | cask))",
            "let body = cells(t)~require all(c + d is floor | t for c in body)/nfor c in body { grid[c] = floor }/nfor c in body { grid[c + d] = t }~;
             let body = cells(t)/nrequire all(c + d * i is floor | coin | t for c in body for i in 1..=2)~for c in body { grid[c] = floor }~for c in body { grid[c + d * 2] = t };
             let body = cells(t)/nrequire not any(not inside(c + d) or (c + d not in body and c + d is not floor) for c in body)~for c in body { grid[c] = floor }/nfor c in body { grid[c + d] = t };
             let body = cells(t)/nrequire all(inside(c + d) for c in body) and any(c + d is floor | wall for c in body)~for c in body { grid[c + d] = t }",
        ]],
        after: "",
        queries: LEAST,
        goals: "bottom_right is portal; any(c.col == cols - 1 for c in cells(portal)); all(c + down is not floor for c in cells(portal))",
        slips: "for c in body { grid[c + up] = coin }; for c in cells(coin) { grid[c] = t }; require any(c - d is t for c in body);
            for c in body { grid[wrap(c + d)] = floor }; for c in body { grid[c] = grid[top_left] }; cost count(body)",
        bad_goals: "[c is portal for c in border] == [c.col == 0 for c in border]; [grid[c] for c in cells()] == [floor for c in cells()];
            count(portal) == 1; all(c + left is portal or c.row == 0 for c in cells(cask))",
        palettes: "........ppq; ......#pp$*; .........+p",
        size: (4, 4),
        weight: 2,
    },
];
