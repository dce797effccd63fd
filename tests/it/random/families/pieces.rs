//! Puzzles that move pieces about, for which a bound is derived; with slips that make, lose or rename a piece.
//!
//! In a template `;` separates alternatives, `/n` ends a line, and `~` is where a slip goes.

use crate::random::puzzle::Puzzle;
use crate::random::writer::Writer;

struct Kind {
    states: &'static str,
    moves: &'static str,
    slips: &'static str,
    goals: &'static str,
    /// Each keeps its promise under every cost, if there is no slip.
    estimates: &'static str,
    palettes: &'static str,
    sizes: &'static [[usize; 2]],
}

/// The start, turned or mirrored: a goal that has the right pieces.
const PICTURES: &str = "let picture = table(grid[cell(rows - 1 - c.row, cols - 1 - c.col)] for c in cells());
    let picture = table(grid[wrap(c + right)] for c in cells()); let picture = table(grid[wrap(c + down)] for c in cells())";
const TILE_GOALS: &str = "all(grid[c] == picture[c] for c in cells()); all(grid[c] == picture[c] for c in cells());
    grid == picture; count(c for c in cells() if grid[c] != picture[c]) == 0;
    [grid[c] for c in cells()] == [picture[c] for c in cells()];
    count(c for c in cells() if grid[c] != picture[c]) <= 2; all(grid[c] == picture[c] for c in row(0));
    sum(if grid[c] == picture[c] { 1 } else { 0 } for c in cells()) == rows * cols;
    [grid[c] for c in cells() if c is not start] == [picture[c] for c in cells() if picture[c] is not start];
    bottom_right is start and top_left is key; any(c is cask and c + right is key for c in cells());
    all(c.row == 0 for c in cells(key)); find(start) == bottom_right; all(find(t) != top_left for t in tiles(start | door));
    top_left is cask or bottom_right is cask;
    all(c + right is not key for c in cells(key)) and bottom_left is start; count(key) == 0;
    sort([grid[c] for c in cells()]) == [grid[c] for c in cells()]";
const TILE_SLIPS: &str = "if top_left is cask { grid[top_left] = coin }; if top_left is 'a' { grid[top_left] = 'b' };
    require top_left is not 'b'; if bottom_left is key { grid[bottom_left] = grid[top_right] };
    cost abs(top_left.value) % 3; require grid[top_left] <= grid[bottom_right]; require count(cask) < 3;
    if grid[top_left] == grid[top_right] { cost 2 }; require spent < 9; require bottom_right is not key or top_left is key";

const KINDS: [Kind; 7] = [
    // Tiles slide into a gap.
    Kind {
        states: "here = find(start)",
        moves: "move slide(d in orthogonal) {/ngo d/ngrid[here - d] = grid[here]/ngrid[here] = start~};
            move slide(d in [left, down, right, up]) {/nlet next = here + d/nrequire open(next)/n(grid[here], grid[next]) = (grid[next], grid[here])/nhere = next~};
            move slide(d in [right, down]) {/nlet next = wrap(here + d)/ngrid[here] = grid[next]/ngrid[next] = start/nhere = next~};
            move slide(d in orthogonal, n in 1..=2) {/nfor i in 0..n {/ngo d/ngrid[here - d] = grid[here]/ngrid[here] = start/n}~}",
        slips: TILE_SLIPS,
        goals: TILE_GOALS,
        estimates: "",
        palettes: "=abcpq$AB; =abcpq$AB; =aabb$$pq; =abc#$pqA",
        sizes: &[[2, 2], [2, 3], [3, 2], [2, 3]],
    },
    // Tiles are swapped or turned round, with no gap.
    Kind {
        states: "",
        moves: "move turn(c in cells() if inside(c + down + right)) {/nlet t = grid[c]/ngrid[c] = grid[c + down]/ngrid[c + down] = grid[c + down + right]/ngrid[c + down + right] = grid[c + right]/ngrid[c + right] = t~};
            move swap(c in cells(), d in [right, down] if inside(c + d)) {/n(grid[c], grid[c + d]) = (grid[c + d], grid[c])~};
            move shift(d in [right, down], c in [top_left, bottom_right]) {/nlet old = grid/nfor e in cells() {/nif (if d == right { e.row == c.row } else { e.col == c.col }) { grid[wrap(e + d)] = old[e] }/n}~};
            move leap(c in cells(key | cask), d in knight if c + d is start) {/ngrid[c + d] = grid[c]/ngrid[c] = start~}",
        slips: TILE_SLIPS,
        goals: TILE_GOALS,
        estimates: "",
        palettes: "=abc$pqAB; =aab$$..b; =a..$...b",
        sizes: &[[2, 2], [2, 3], [3, 2]],
    },
    // Tiles slide over a floor, alone or as blocks.
    Kind {
        states: "",
        moves: "move slide(c in cells(key | cask), d in orthogonal if c + d is floor) {/nlet p = c/nwhile p + d is floor { p += d }/ngrid[p] = grid[c]/ngrid[c] = floor~};
            move slide(t in tiles(key | cask | portal), d in orthogonal) {/nlet body = cells(t)/nrequire all(c + d is floor | t for c in body)/nfor c in body { grid[c] = floor }/nfor c in body { grid[c + d] = t }~};
            move slide(c in cells(key | cask), d in orthogonal) {/nrequire c + d is floor/ngrid[c + d] = grid[c]/ngrid[c] = floor~}",
        slips: TILE_SLIPS,
        goals: "any(c is cask and c + right is key for c in cells()); bottom_right is cask; all(c.row == 0 for c in cells(key));
            any(c + down is 'a' and c + right is 'b' for c in cells(cask)); top_left is key and top_right is key;
            top_left is 'a' and top_right is cask; grid[top_left] == grid[top_right] and top_left is key;
            count(c for c in row(0) if c is floor) == 0; all(grid[c] == picture[c] for c in cells() if c is 'a' | cask)",
        estimates: "",
        palettes: "=$ab.....#...; =$abc........; =$aab........; =$pqab.......",
        sizes: &[[3, 3], [2, 4], [3, 3]],
    },
    // A walker pushes or pulls the cells of a set.
    Kind {
        states: "here = find(start)/nboxes = cells(cask)",
        moves: "move step(d in orthogonal) {/ngo d/nif here in boxes {/nrequire open(here + d) and here + d not in boxes/nboxes = boxes - here + (here + d)/n}~};
            move step(d in orthogonal) {/ngo d/nif here in boxes {/nlet to = if open(here + d) and here + d not in boxes { here + d } else { here }/nboxes = boxes - here + to/n}~};
            move step(d in orthogonal, pulls in [false, true]) {/ngo d/nrequire here not in boxes/nif pulls {/nrequire here - d * 2 in boxes/nboxes -= here - d * 2/nboxes += here - d/n}~};
            move step(d in orthogonal) {/ngo d/nif here in boxes {/nlet p = here/nwhile open(p + d) and p + d not in boxes { p += d }/nrequire p != here/nboxes = boxes - here + p/n}~};
            move step(d in orthogonal) {/ngo d/nif here in boxes {/nlet p = here/nwhile p in boxes { p += d }/nrequire open(p)/nboxes = boxes - here + p/n}~}",
        slips: "boxes -= top_left; if here is goal { boxes += bottom_left }; cost count(boxes & row(0)); require spent < 12;
            if here == top_right { here = bottom_left }; boxes = {wrap(b + down) for b in boxes}; require top_left not in boxes;
            if top_left in boxes and bottom_right not in boxes { boxes = boxes - top_left + bottom_right }",
        goals: "all(b is goal for b in boxes); all(b is goal for b in boxes); boxes == cells(goal); any(b is goal for b in boxes);
            all(g in boxes for g in cells(goal)); count(boxes & cells(goal)) == count(boxes); count(boxes - cells(goal)) == 0;
            all(b is goal for b in boxes) and here is start; all(b.row == 0 for b in boxes); count(boxes & cells(goal)) >= 1",
        estimates: "",
        palettes: "=$$GG............; =$GG.#...........; =$$GGG#..........; =$$G.............",
        sizes: &[[3, 4], [4, 4], [2, 5]],
    },
    // Pieces are the items of a list, or variables.
    Kind {
        states: "stack = [c.value % 5 for c in cells()][..4]/nrobots = [top_left, bottom_right]",
        moves: "move flip(n in 2..=count(stack)) {/nstack = reverse(stack[..n]) + stack[n..]~};
            move swap(i in 1..count(stack)) {/nlet t = stack[0]/nstack[0] = stack[i]/nstack[i] = t~};
            move roll(i in 0..2, d in orthogonal) {/nwhile open(robots[i] + d) and robots[i] + d not in robots { robots[i] += d }~};
            move both(d in orthogonal) {/nrobots = [if open(r + d) { r + d } else { r } for r in robots]~}",
        slips: "stack[0] = (stack[0] + 1) % 3; cost stack[1]; require stack[0] != 2; stack = sort(stack[..2]) + stack[2..];
            require robots[0] != robots[1]; robots = [robots[1], robots[0]]",
        goals: "stack == sort(stack); stack[0] == max(stack); robots[0] is start; all(r is start | key for r in robots);
            all(stack[i - 1] <= stack[i] for i in 1..count(stack)); robots[0] == robots[1]; stack == [0, 1, 2, 3];
            find(start) in robots or stack[3] == min(stack); sum(stack[..2]) == 1",
        estimates: "",
        palettes: "=0123a.#.....; =0123..a.....",
        sizes: &[[2, 3], [3, 4]],
    },
    // A set only grows and forbids, or only shrinks.
    Kind {
        states: "here = find(start)/nseen = {find(start)}",
        moves: "move step(d in orthogonal) {/ngo d/nrequire here not in seen/nseen += here~};
            move step(d in orthogonal) {/ngo d/nif here is coin {/nrequire here not in seen/nseen += here/n}~};
            move step(d in orthogonal) {/ngo d/nif here is coin { seen += here }/nrequire count(seen) <= K + 1~};
            move step(d in knight + [right]) {/ngo d/nrequire all(s != here for s in seen)/nseen = seen + {here}~}",
        slips: "if here is key { seen -= here + left }; cost count(seen) % 2; require here is not key or top_left in seen;
            if here + down in seen { go up }; if here is key { seen = cells(coin) - seen }; require seen != {top_left, here};
            require min(seen) <= here; require spent < 5; if count(seen) > 3 { cost 0 }",
        goals: "here is goal; here is goal; here is goal; here is goal and top_left not in seen; here is goal and count(seen) > 3;
            count(seen) == count(c for c in cells() if open(c)); all(c in seen for c in cells(coin)); here is goal and count(seen) < 5",
        estimates: "",
        palettes: "=G***a#......; =G**.........",
        sizes: &[[3, 3], [3, 4], [2, 4]],
    },
    // A walker with a promise.
    Kind {
        states: "here = find(start)/nbroken = 0",
        moves: "move step(d in orthogonal) {/ngo d/nif here is coin { broken += 1 }/nrequire broken <= K/ncost 1~}",
        slips: "if here is key { broken = 0 }; require spent < 7; if here is key { grid[here] = coin }",
        goals: "here == bottom_right; here == bottom_right and broken < 2",
        estimates: "distance(here, bottom_right); rows - 1 - here.row; 0; -5; distance(here, bottom_right) / 2;
            (if here is wall { infinity } else { min(1, cols - 1 - here.col) })",
        palettes: "=***a##..................",
        sizes: &[[3, 4], [4, 6]],
    },
];

const COSTS: &str = "; ; ; ; cost 2; cost 0; cost K; cost 1000003; if top_left is start { cost 3 }; cost 7_000_000_000";

pub fn any_piece_puzzle(mut writer: Writer) -> Puzzle {
    let kind = &KINDS[writer.rng.usize(..KINDS.len())];
    writer.layered = false;
    writer.write(PICTURES);
    if !kind.states.is_empty() {
        writer.line(&format!("state {{/n{}/n}}", kind.states));
    }
    let slip = if writer.chance(35) { writer.pick(kind.slips) } else { "" };
    let (moves, cost) = (writer.pick(kind.moves), writer.pick(COSTS));
    let text = moves.replace('~', &format!("/n{slip}/n{cost}/n"));
    writer.line(&writer.skin.literals(&text));
    let estimate = writer.pick(kind.estimates);
    let query = match writer.pick("min cost; min cost; min cost; any path") {
        "min cost" if !estimate.is_empty() => format!("min cost estimate {estimate}"),
        plain => plain.to_owned(),
    };
    let (clause, goal) = (writer.pick("until; until; until; where"), writer.pick(kind.goals));
    let within = writer.pick("; ; ; ; ; within 4 + K");
    writer.line(&writer.skin.literals(&format!("answer {query} {within} {clause} {goal}")));
    let (palette, [rows, cols]) = (writer.pick(kind.palettes), kind.sizes[writer.rng.usize(..kind.sizes.len())]);
    let cases = (0..writer.rng.usize(1..=3)).map(|_| writer.board(palette, [1, rows, cols])).collect();
    writer.into_puzzle(cases)
}
