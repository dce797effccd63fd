//! The templates of expressions and of assignments. `values` says how to read them.

/// A sort, its leaves, and its compound forms.
pub const OF_SORT: [[&str; 3]; 36] = [
    [
        "int",
        "0; 1; 2; 3; 7; (-1); (-5); 63; 64; K; K; M; rows; cols; `spot`.row; `spot`.col; `spot`.value; `pair`.second; case",
        "(`int` + `int`); (`int` - `int`); (`int` % 50 * (`int` % -50)); (`int` / 2); (`int` / -3); (`int` % 7); abs(`int`);
         (`int` / (abs(`int`) + 1)); (`wide` % 1009); ((`ext` else `int`) % 1009); `cell`.row; `cell`.col; `dir`.row;
         `tile`.value; `pair`.first; `trip`.fuel; count(`[X]`); count(`{X}`); count(`[X]`); count(`{X}`); count(`each int`);
         count(`pattern`); count(coin); (sum(`[int]`) % 1009); (sum(`{int}`) % 1009); (sum(`each int`) % 1009);
         pow(`int` % -9, `int` % 4); sign(`ext`); distance(`spot`, `spot` + `dir`); (index(`[X]`, `X`) else -1); `actor`.load;
         `<X>`.rows; `<X>`.cols; count(`[{cell}]`); count(subsets(few(`{X}`), `int` % 4)); count(`{cell}`);
         (sum(a * b.row for (a, b) in few(`[duo]`)) % 1009); sum(count(s) + count(s & `{int}`) for s in subsets(0..4, K))",
    ],
    [
        "wide",
        "4_611_686_018_427_387_904; 4_611_686_018_427_387_903; (-4_611_686_018_427_387_904); (-4_611_686_018_427_387_905);
         (4_611_686_018_427_387_902 + K); 2_305_843_009_213_693_952; 4_294_967_296; (-2_147_483_649); 65_536; `int`; `int`",
        "(`wide` + `int`); (`wide` - `int`); (-`wide`); abs(`wide`); (`wide` / 2 + `wide` / 2); (`wide` / 2 - `wide` / 2);
         (`wide` / 4 * 3); (`int` % 1000 * 1_000_000_000_000_007); (`wide` % 2_147_483_647 * (`wide` % -2_147_483_647));
         (`wide` / (abs(`wide`) + 1)); (`wide` % (abs(`wide`) + 1)); sum(n / 1024 for n in few(`[wide]`))",
    ],
    [
        "ext",
        "infinity; (-infinity); infinity; (-infinity); 9_223_372_036_854_775_807; (-9_223_372_036_854_775_807); `wide`; `int`",
        "min(`[ext]`); max(`{ext}`); min(`{int}`); max(`[wide]`); min(`each ext`); max(`each int`); (-`ext`); abs(`ext`);
         (`ext` else `ext`); (infinity - `wide`); (`wide` - infinity); (min(`[int]`) + `int`); (max(`{wide}`) - `int`)",
    ],
    [
        "bool",
        "true; (`spot` is `pattern`); (`int` `compare` `int`); (`int` % 2 == 0); (`spot` `compare` `spot`)",
        "(`bool` and `bool`); (`bool` or `bool`); (not `bool`); (`X` `compare` `X`); (`[X]` `compare` `[X]`);
         (`{X}` `compare` `{X}`); (`X` in `[X]`); (`X` in `{X}`); (`X` not in `{X}`); (`cell` is not `pattern`);
         (`tile` is `pattern`); open(`cell`); inside(`cell`); any(`each bool`); all(`each bool`); (count(`pattern`) == 0);
         (`ext` `compare` `ext`); (`int` in `int`..=`int`); bit(`wide`, `int` % 70); (`cell` in `<X>`);
         (`<X>` `compare` `<X>`); (grid == `<tile>`); (`cell` in box(`spot`, `spot` + up)); (`duo` `compare` `duo`)",
    ],
    [
        "dir",
        "up; down; left; right; still; (down + right); above; knight[K]",
        "`dir`.left; `dir`.back; (`dir` + `dir`); (`dir` * (`int` % 3)); (`cell` - `cell`); dir(`int` % 5, `int` % -5);
         sign(`dir`)",
    ],
    [
        "spot",
        "top_left; bottom_right; top_right; bottom_left; wrap(cell(K, M))",
        "wrap(`cell`); wrap(cell(`int`, `int`)); cells()[`int` % (rows * cols)];
         (if count(start) == 1 { find(start) } else { `spot` }); (if count(goal | key) == 1 { find(goal | key) } else { `spot` });
         `actor`.at",
    ],
    [
        "cell",
        "`spot`; (`spot` + `dir`); cell(-1, K); cell(rows, cols); `trip`.place",
        "(`cell` + `dir`); (`cell` - `dir`); cell(`int`, `int`); cell(`int` % 3, `int` % 9, -70_000)",
    ],
    ["tile", "floor; wall; coin; goal; grid[`spot`]; grid[`spot`]", "grid[`spot`]; `sheet`[cell(`int` % H2, `int` % W2)]"],
    ["pose", "standing; lying; rolling", ""],
    ["pair", "pairs[0]; pairs[M - 1]", "pairs[`int` % M]; (first = `int`, second = `int`)"],
    ["trip", "trips[0]; trips[K % M]", "trips[`int` % M]"],
    ["duo", "(`int`, `spot`)", "(`int`, `spot`); max((c.value, c) for c in few(`{spot}`) + [`spot`])"],
    ["nest", "(`tile`, [`int`], (`bool`, `dir`))", "(`tile`, few(`[int]`), (`bool`, `dir`))"],
    ["actor", "(at = `spot`, load = `int`, bag = {`int`})", "(at = `spot`, load = `int`, bag = set(few(`{int}`)))"],
    ["sheet", "other", ""],
    [
        "text",
        "\"none\"; \"{K} of {M}\"; \"\"",
        "\"{`int`} and {`X`}\"; \"<{`[X]`}>\"; join(`[X]`); join(`{X}`); join(`each tile`); join(`[X]`, \", \"); join([`text`, \"-\"])",
    ],
    ["pattern", "floor; wall; coin; goal; key; digit; floor | coin; key | door | digit", "`tile`; goal | `tile`"],
    ["compare", "==; ==; !=; <; <=; >; >=", ""],
    ["[int]", "(0..K); (-2..=M); [3, 1, 2, 1]", "(`int` % 5..`int` % 9); [n * 7 % 11 for n in 0..70]; [0 for _n in 0..M + K]; steps(`[int]`)"],
    ["[[int]]", "[[n * m for n in 0..3] for m in 0..=K]; [0..n for n in 0..=M]", "[[`int` for _n in 0..2] for _m in 0..3]"],
    ["[spot]", "ray(`spot`, right); ray(`spot`, up)", "ray(`cell`, down); sort(cells(`pattern`)); [c for c in `[cell]` if inside(c)]"],
    ["[dir]", "orthogonal; compass; knight", "steps(`[spot]`); steps(`{cell}`)"],
    ["[tile]", "[floor, coin]", "[grid[c] for c in border]"],
    ["[pair]", "pairs", ""],
    ["[trip]", "trips", ""],
    [
        "{int}",
        "{n for n in -K..M}; {64, 63, 0}; {n * 37 % 101 - 50 for n in 0..90}; {70 - n for n in 0..=66 + K}",
        "{n + `int` % 100 for n in 0..65}; {n * n * (1 - n % 2 * 2) for n in 0..70}; {n * 64 for n in -2..K}",
    ],
    [
        "{wide}",
        "`{int}`; {n * 7919 % 83 * 50_000_000_000_000_003 for n in 0..70}; {4_611_686_018_427_387_904 - n for n in -2..M}",
        "{n + `wide` for n in few(`[int]`)}",
    ],
    ["{spot}", "cells(`pattern`); cells(`pattern`); border; cells(); row(K); col(M - 2)", "{c for c in cells() if (c.row + c.col + `int`) % 3 == 0}; box(`spot`, `spot`); box(`{spot}`);
         row(`int` % 7 - 1); col(`int`); region(`cell`, `pattern`); region(`spot`, `{spot}`, `links`); (cells() & `{cell}`);
         {c for c in `[cell]` if open(c)}"],
    [
        "{cell}",
        "`{spot}`; {c + up for c in border}; {cell(n % 9 - 2, n / 9 - 2) for n in 0..70}",
        "{c + `dir` for c in cells(`pattern`)}; {t.place for t in trips}; box(`spot` + up, `spot` + right); cells(`<X>`);
         region(`cell`, `{cell}`); region(`cell`, `[cell]`, `links`)",
    ],
    [
        "[{spot}]",
        "regions(`pattern`); regions(floor, compass)",
        "regions(`pattern`, `links`); regions(`{spot}`); regions(`[spot]`, `links`); regions(`each spot`)",
    ],
    ["[{cell}]", "`[{spot}]`", "regions(`{cell}`); regions(`[cell]`, `links`); regions(`each cell`); `[{spot}]`"],
    [
        "links",
        "orthogonal; compass; [right]; {down * 2, left}; [above, down, still]; [(top_left, bottom_right)]",
        "few(`[dir]`); [(`cell`, `cell`), (`spot`, `spot`)]; {(c, c + `dir`) for c in few(`{spot}`)};
         [(c, c + e) for c in border for e in orthogonal if c + e is grid[c]]",
    ],
    ["<tile>", "grid; grid; art", ""],
    ["<int>", "table(0); table(c.row * 3 - c.col for c in box(cell(0, 0), cell(1, M)))", ""],
    ["{dir}", "{e for e in compass}; {e * K for e in knight}", "{c - `spot` for c in cells(`pattern`)}"],
    ["{tile}", "tiles(`pattern`); tiles(key | digit | coin | floor)", "{grid[c] for c in cells()}"],
];

/// The leaves and compound forms of every list.
pub const OF_LIST: [&str; 2] = [
    "[`I`]; [`I`, `I`]; [`I`, `I`, `I`]; [`I` for _n in 0..K]",
    "(`T` + `T`); (`T` + [`I`]); ([`I`] + `T`); (`T` + []); [`each I`]; [`each I`]; sort(`T`); sort(`{I}`); sort(`each I`);
     few(`T`); few(`{I}`); reversed(`T`); [`I`, `I`]; reverse(`T`); reverse(`{I}`); `T`[`int` % 4..`int` % 7];
     `T`[`int` % 5 - 1..]; `{I}`[..`int`]; `{I}`[1..=K]; ([`I`] * (`int` % 4)); (few(`T`) * K);
     item_or(orderings(few(`T`)), `int`, `T`)",
];

/// The leaves and compound forms of every set.
pub const OF_SET: [&str; 2] = [
    "{`I`}; {`I`, `I`}; {`I`, `I`, `I`}; {`I` for _n in 0..K}",
    "(`T` + `T`); (`T` - `T`); (`T` + `I`); (`T` - `I`); {`each I`}; {`each I`}; {x for x in `[I]`}; toggled(`T`, `I`); {`I`, `I`};
     (`T` & `T`); (`T` & `T`); set(`[I]`); item_or(subsets(few(`[I]`), `int` % 4), `int`, `T`)",
];

/// The leaves and compound forms of every table. None is empty.
pub const OF_TABLE: [&str; 2] = [
    "table(`I`); table(`I` for c in box(cell(-1, 2), cell(K - 1, 3)))",
    "`T`.right; `T`.left; `T`.back; mirror(`T`); table([`I`, `I`][(c.row + c.col * K) % 2] for c in box(cell(0, 0), cell(2, K)));
     table(value_at(`T`, c) for c in box(cell(1, 1), cell(M % 3, 2)))",
];

/// Compound forms of every sort that has an order.
pub const OF_ORDERED: &str = "(if `bool` { `T` } else { `T` }); item_or(`[T]`, `int`, `T`); item_or(`{T}`, `int`, `T`);
    min(`[T]` + [`T`]); max(`{T}` + {`T`}); min(`T`, `T`); max(`T`, `T`); [`T`, `T`][`int` % 2]; second_of(max((`int`, `T`), (`int`, `T`)));
    (held = `T`, tag = `int`).held";

/// Forms that may fail at run time, for any sort that has an order and then for ints.
pub const RISKY: [&str; 2] = [
    "`[T]`[`int` % 3]; `{T}`[1]; `[T]`[-K]",
    "(`int` / `int`); (`int` % K); `cell`.value; find(`pattern`).row; (`wide` * 2 % 7); ((`wide` + `wide`) % 7); (`ext` * 1 % 7);
     (sum(`[wide]`) % 7); ((`ext` - `ext` else 0) % 7); min(`{cell}`).row; `<int>`[`cell`]; (pow(`int`, `int`) % 7);
     count([0] * (`int` % 5 - 1)); table(1 for c in few(`{spot}`)).rows",
];

/// Assignments to `@`, by its sort or else by its opening bracket. Ints stay small, so that a loop does not overflow.
pub const CHANGES: [[&str; 2]; 13] = [
    [
        "int",
        "@ = `int` % 1000; @ += `int` % 100; @ -= `int` % 100; @ += 1; @ = (@ * 31 + `int`) % 1009;
        @ *= `int` % 9/n@ %= 1009; @ /= -2",
    ],
    ["wide", "@ = `wide`; @ += `int` % 100; @ -= 1; @ = -@"],
    ["ext", "@ = `ext`; @ = min(@, `ext`); @ = -@"],
    ["bool", "@ = `bool`; @ = not @"],
    ["cell", "@ = `cell`; @ += `dir`; @ -= down"],
    ["spot", "@ = `spot`; @ = wrap(@ + `dir`)"],
    [
        "actor",
        "@ = `T`; @.at = `spot`; @.load += `int` % 9; @.bag += `int` % 9; @.bag -= `{int}`; (@.load, @.at) = `duo`",
    ],
    ["pair", "@ = `T`; @.first = `int` % 1000; @.second -= 1; (@.first, @.second) = (@.second, @.first)"],
    ["<", "@ = `T`; @ = @.right; @ = mirror(@); @[top_left] = `I`"],
    ["text", "@ = `text`; @ = \"{@},{`int`}\""],
    [
        "[",
        "@ = `T`; @ += `T`; @ += [`I`]; @ += [`I`]; @ += @; @ = [`I`] + @; @ = sort(@); @ = reversed(@); @ = [];
         @ = [@[n] for n in 1..count(@)]; @ += [item_or(@, `int`, `I`)]; @ = @ + `T` + @; @ = @[1..]; @ = @[..K]",
    ],
    [
        "{",
        "@ = `T`; @ += `T`; @ -= `T`; @ += `I`; @ += `I`; @ -= `I`; @ += @; @ -= @; @ = `T` - @; @ = toggled(@, `I`);
         @ -= item_or(@, `int`, `I`); @ = @ - item_or(@, 0, `I`) + `I`",
    ],
    ["", "@ = `T`"],
];
