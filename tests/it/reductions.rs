//! Each reduction of the generic engine, where it applies and where one of its conditions is broken.
//!
//! A broken case is built so that the reduction, if it were made, would change the answer.

use gridspec::{Engine, Options, Spec, tooling};

use crate::support::SETTINGS;

const PRELUDE: &str = "puzzle \"Test\"
input { grid }
symbols { floor '.'; wall '#' blocks; start 'S'; goal 'G'; coin '*'; rock 'x'; key 'k'; door 'D'; pad 'a'..='c'; box '$' }
";

/// Both engines must give `answer`, and the generic one must use `technique` or not, as `applies` says.
#[track_caller]
fn check(technique: &str, applies: bool, rules: &str, grid: &str, answer: &str) {
    for (moves, engine) in check_answer(rules, grid, answer) {
        assert!(engine.split('+').skip(1).any(|word| word == technique) == applies, "{engine} with moves {moves}");
    }
}

/// Both engines must give `answer`. Gives the generic engine's name, without moves and with them.
#[track_caller]
fn check_answer(rules: &str, grid: &str, answer: &str) -> Vec<(bool, String)> {
    let spec = Spec::compile(&format!("{PRELUDE}{rules}")).unwrap();
    let solve = |options: Options| spec.solve(&grid.replace('/', "\n"), &options).unwrap();
    assert_eq!(solve(Options::new().engine(Engine::Reference)).output().trim_end(), answer, "the reference");
    let mut engines = Vec::new();
    for (moves, setting) in
        SETTINGS.into_iter().filter(|setting| setting.is_eager).flat_map(|setting| [(false, setting), (true, setting)])
    {
        let solution = solve(setting.apply(Options::new().engine(Engine::Generic).moves(moves)));
        let engine = solution.cases()[0].engine();
        assert_eq!(solution.output().trim_end(), answer, "{engine}");
        engines.push((moves, engine.to_owned()));
    }
    engines
}

#[test]
fn dominance() {
    let rules = |rest: &str| {
        format!(
            "state {{ here = find(start); n = 0 }}
            move step(d in orthogonal) {{ go d; if here is rock {{ n += 1 }}; require n <= 2; {rest}"
        )
    };
    check("dominance", true, &rules("}\nanswer min cost until here is goal"), "SxxxG/.#x#./...x.", "8");
    // The goal is not closed in the counter's direction.
    check("dominance", false, &rules("}\nanswer min cost until here is goal and n == 2"), "xS.G", "6");
    // The counter flows into a cost.
    check("dominance", false, &rules("cost 9 - 4 * n }\nanswer min cost until here is goal"), "xS.....G", "18");
    // Every value is asked for.
    check("dominance", false, &rules("}\nanswer reachable n where here is goal"), "xS.G", "{0, 1, 2}");
}

#[test]
fn small_sets() {
    let rules = |update: &str, goal: &str| {
        format!(
            "state {{ coins = cells(coin) }}
            fn pushed(c, d) = if open(c + d) {{ c + d }} else {{ c }}
            move tilt(d in [left, right]) {{ {update} }}
            answer min cost until {goal}"
        )
    };
    let map = "coins = {pushed(c, d) for c in coins}";
    check("small-sets", true, &rules(map, "count(coins) == 1"), "*.*..*", "5");
    // Coins that have merged count once.
    check(
        "small-sets",
        true,
        &rules(&format!("{map}; for c in coins {{ cost 10 }}"), "coins == {top_left}"),
        "**.*",
        "50",
    );
    // The set shrinks, or grows.
    let falls = "coins = {c for c in coins if c != top_left}";
    check("small-sets", false, &rules(&format!("{map}; {falls}"), "count(coins) == 0"), "..**", "3");
    check("small-sets", false, &rules(&format!("{map}; coins += top_right"), "count(coins) == 4"), "*.*....", "2");
    // It is not small.
    check("small-sets", false, &rules(map, "count(coins) == 1"), "*********", "8");
}

#[test]
fn starts_share_a_result_only_if_each_reaches_the_other() {
    let rules = |step: &str, sizes: &str| {
        format!(
            "state {{ here = top_left; bar = rock }}
            move step(d in orthogonal) {{ {step} }}
            fn size(c, t) = count(reachable here from here = c, bar = t)
            answer {sizes}"
        )
    };
    let each = "[size(c, rock) for c in cells() if open(c)]";
    check("components", true, &rules("go d", each), "...#..", "[3, 3, 3, 2, 2]");
    // A rock can be left only to the right.
    check_answer(&rules("require here is not rock or d == right; go d", each), "...x...", "[7, 7, 7, 4, 4, 4, 4]");
    check_answer(&rules("require d == right; go d", each), ".....", "[5, 4, 3, 2, 1]");
    // A value that the moves read changes between two searches, and then the board does.
    let barred = "go d; require here is not bar";
    let both = "[size(top_left, t) for t in [rock, rock, rock, coin, rock]]";
    check_answer(&rules(barred, both), "..*.x", "[4, 4, 4, 2, 4]");
    let writes =
        "{ for k in 0..3 { print [size(c, rock) for c in cells() if c.col < 3]; grid[cell(0, 5 - k)] = rock } }";
    check_answer(&rules(barred, writes), "......", "[6, 6, 6]\n[5, 5, 5]\n[4, 4, 4]");
}

#[test]
fn hubs() {
    let rules = |jump: &str, ask: &str| {
        format!(
            "state {{ here = find(start); jumped = false }}
            move step(d in orthogonal) {{ go d }}
            move jump(to in cells(grid[here])) {{ require here is pad; {jump}; here = to; jumped = true }}
            answer {ask}"
        )
    };
    let best = "min cost until here is goal";
    check("hubs", true, &rules("cost 1", best), "Sa.a#aG", "3");
    // The first source cannot jump to itself, so only the second reaches it.
    check("hubs", true, &rules("require to != here", "min cost until jumped and here == cell(0, 1)"), "Sa.a", "3");
    // The cost depends on where the jump starts.
    check("hubs", false, &rules("cost 10 * (to.col - here.col) * (to.col - here.col)", best), "Sa.a#aG", "44");
    // Paths are counted.
    check("hubs", false, &rules("cost 1", "count best paths until here is goal"), "aSa#aG", "2");
}

#[test]
fn runs() {
    let rules = |lengths: &str, rest: &str| {
        format!(
            "state {{ here = find(start) }}
            move hop {{ go right; cost 0; require here.col == 1 }}
            move slide(d in orthogonal, k in {lengths}) {{ for i in 1..=k {{ go d }}; {rest} }}
            answer min cost until here is goal"
        )
    };
    check("runs", true, &rules("1..=5", "cost 1"), "S...........G", "3");
    // From the cell passed, the slide would be too short.
    check("runs", false, &rules("5..=5", "cost 1"), "S....G", "1");
    // Longer slides cost less.
    check("runs", false, &rules("1..=5", "cost 6 - k"), "S....G", "1");
    let rook = "state { here = find(start) }\nmove rook(d in orthogonal, to in ray(here, d)) { here = to }\nanswer";
    check("runs", true, &format!("{rook} min cost until here is goal"), "S..#/.#../...G", "2");
    // The cell passed is one where paths stop.
    check("runs", false, &format!("{rook} count(reachable here until here.col > 0)"), "S...", "3");
}

#[test]
fn consumables() {
    let rules = |writes: &str| {
        format!(
            "state {{ here = find(start) }}
            move step(d in orthogonal) {{ go d; {writes} }}
            answer count(reachable count(coin))"
        )
    };
    check("consumables", true, &rules("if here is coin { grid[here] = floor }"), "*S*", "3");
    // What was eaten grows again, so two tiles are written.
    check(
        "consumables",
        false,
        &rules("if here is coin { grid[here] = floor } else { grid[here] = coin }"),
        "*S*",
        "4",
    );
    // The guess that only open cells are written is wrong here, and must cost no more than a new start.
    let digger = "state { here = find(start) }
        move step(d in orthogonal) { require inside(here + d); grid[here + d] = floor; go d }
        answer min cost until here == top_right";
    check("consumables", true, digger, "S##G", "3");
}

#[test]
fn contraction() {
    let rules = |walk: &str, effects: &str, goal: &str| {
        format!(
            "state {{ here = find(start); held = false }}
            move step(d in orthogonal) {{ go d; {walk} }}
            after {{ if here is key {{ held = true; {effects} }}; if here is door {{ require held }} }}
            answer min cost until {goal}"
        )
    };
    check("contraction", true, &rules("", "", "here is goal"), "k.S.D.G", "8");
    // The mode is read on every cell.
    check("contraction", false, &rules("cost if held { 1 } else { 9 }", "", "here is goal"), "kS....G", "15");
    // A terminal moves the walker.
    check("contraction", false, &rules("", "here = top_right + left", "here is goal"), "kS....G", "2");
    // The goal may hold between terminals.
    check("contraction", false, &rules("", "", "held and here.col == 3"), "kS....G", "4");
    // The only way to the far coin is over the near one, eaten already.
    let cleaner = "state { here = find(start) }
        move step(d in orthogonal) { go d; if here is coin { grid[here] = floor } }
        answer min cost until count(coin) == 0";
    check("contraction", true, cleaner, "**.S.*..*", "11");
    check("contraction", true, cleaner, "**.S.*#.*", "infinity");
}

#[test]
fn collect_all() {
    let rules = |dirs: &str, rest: &str| {
        format!(
            "state {{ here = find(start) }}
            move step(d in {dirs}) {{ go d; {rest} }}
            after {{ if here is coin {{ grid[here] = floor }} }}
            answer min cost until count(coin) == 0"
        )
    };
    check("collect-all", true, &rules("[right, down]", ""), "S*./.*./.**", "4");
    check("collect-all", true, &rules("[right, down]", ""), "S*/*.", "infinity");
    // A cell can be come back to.
    check("collect-all", false, &rules("[left, right]", ""), "*S.*", "4");
    // The cost depends on what has been eaten.
    check("collect-all", false, &rules("[right]", "cost count(coin)"), "S*.*", "4");
    // Rows are swept upward, each in its own direction, and one move skips a row.
    let climber = "state { here = find(start); facing = right }
        move on { go facing }
        move climb(n in 1..=2) { go up * n; facing = facing.back }
        after { if here is coin { grid[here] = floor } }
        answer min cost until count(coin) == 0";
    check("collect-all", true, climber, "..*/*../###/S.*", "8");
    // No order of rows fits, though no cell can be come back to.
    check("collect-all", true, &rules("[up + right, down + right]", ""), ".*.*/S.*.", "3");
    // A move that stays on its cell is followed there.
    let turner = "state { here = find(start); facing = right }
        move on { go facing }
        move turn { facing = if facing == right { down } else { right }; cost 5 }
        after { if here is coin { grid[here] = floor } }
        answer min cost until count(coin) == 0";
    check("collect-all", true, turner, "S*./.**", "13");
}

#[test]
fn collect_all_stops_its_path_where_the_goal_first_holds() {
    let rules = "state { here = find(start) }
        move on { go right; cost 0 }
        after { if here is coin { grid[here] = floor } }
        answer min cost until count(coin) == 0";
    let spec = Spec::compile(&format!("{PRELUDE}{rules}")).unwrap();
    let solution = spec.solve("S*..", &tooling::eager(Options::new().moves(true))).unwrap();
    assert_eq!(solution.cases()[0].moves(), Some(&["on".to_owned()][..]));
}

#[test]
fn dead_pieces() {
    let rules = |push: &str, goal: &str| {
        format!(
            "state {{ here = find(start); boxes = cells(box) }}
            move step(d in orthogonal) {{
              go d
              if here in boxes {{ let next = here + d; require open(next) and next not in boxes; {push}; boxes = boxes - here + next }}
            }}
            answer min cost until {goal}"
        )
    };
    let all = "all(b is goal for b in boxes)";
    check("dead-pieces", true, &rules("", all), "...../G$S$G/.....", "3");
    check_answer(&rules("", all), "$.S$G/....G", "infinity");
    // One box has to be pushed into a corner, and may be left there.
    check("dead-pieces", false, &rules("", "any(b is goal for b in boxes)"), "S$./#.#/#$#/#G#", "3");
    // A box is lost in the corner, so that is no dead cell.
    let falls = rules("", all).replace("+ next }", "+ next - top_left }");
    check("dead-pieces", false, &falls, ".$S$G", "3");
    // A push needs the other box, which one piece's table takes as unknown.
    check_answer(&rules("require count(boxes) == 2", all), "G$S$G/.....", "3");
}

#[test]
fn a_cell_whose_piece_can_never_move_is_not_dead() {
    // The only way out is over the box in the corner, which is put back where it was.
    let rules = "state { here = find(start); boxes = cells(box | coin) }
        move step(d in orthogonal) {
          go d
          if here in boxes {
            let to = if open(here + d) and here + d not in boxes { here + d } else { here }
            boxes = boxes - here + to
          }
        }
        answer min cost until here is key and all(b is goal | coin for b in boxes)";
    check("dead-pieces", true, rules, ".....#/S$.G.#/.....#/##.###/##*.k./######", "7");
}

#[test]
fn a_piece_may_pass_over_a_dead_cell_within_one_move() {
    let rules = |moves: &str| {
        format!(
            "state {{ here = find(start); boxes = cells(box) }}
            {moves}
            answer min cost until all(b is goal for b in boxes)"
        )
    };
    let push = |piece: &str, dir: &str| {
        format!("require open({piece} + {dir}); boxes = boxes - ({piece}) + ({piece} + {dir})")
    };
    let step = format!("move step(d in orthogonal) {{ go d; if here in boxes {{ {} }}", push("here", "d"));
    let twice = format!("{step}; if here + d in boxes {{ {} }} }}", push("here + d", "d"));
    check("dead-pieces", false, &rules(&twice), "S$.G/.$.G", "4");
    // The second push is in `after`.
    let belt = format!("{step} }}\nafter {{ if cell(0, 2) in boxes {{ {} }} }}", push("cell(0, 2)", "right"));
    check("dead-pieces", false, &rules(&belt), "S$.G/.$G#", "4");
    // The second push is demanded.
    let demanded = format!("{step}; require here + d in boxes; {} }}", push("here + d", "d"));
    let walk = "move walk(d in orthogonal) { go d; require here not in boxes }";
    check("dead-pieces", false, &rules(&format!("{demanded}\n{walk}")), "S$.G/.$.G", "4");
}

#[test]
fn unread_variables() {
    let rules = |ask: &str| {
        format!(
            "state {{ here = find(start); last = up }}\nmove step(d in orthogonal) {{ go d; last = d }}\nanswer {ask}"
        )
    };
    check("unread", true, &rules("count(reachable here)"), "S..", "3");
    check("unread", false, &rules("count(reachable last)"), "S..", "3");
}

#[test]
fn sweep() {
    let rules = |dirs: &str| {
        format!(
            "state {{ here = find(start) }}\nmove step(d in {dirs}) {{ go d }}\nanswer count paths until here is goal"
        )
    };
    check("sweep", true, &rules("[right, down]"), "S../.../..G", "6");
    check("sweep", true, &rules("[down, down * 9]"), "S/././././././././G", "2");
    check("sweep", true, &rules("[right, up]"), "..G/.../S..", "6");
    // Moves lead to earlier rows and to later ones.
    check("sweep", false, &rules("[up + right, down + right]"), ".../S.G/...", "2");
}

#[test]
fn time_expanded() {
    let rules = |step: &str, ask: &str| {
        format!(
            "state {{ here = find(start); time = 0 }}
            move step(d in orthogonal) {{ go d; {step} }}
            move rest {{ }}
            after {{ time = (time + 1) % 4; require here is not rock or time == 0 }}
            answer {ask}"
        )
    };
    let best = "min cost until here is goal";
    check("bit-parallel", true, &rules("", best), "Sx.G", "6");
    // The clock comes round, and the search ends.
    check("bit-parallel", true, &rules("", best), "SxxG", "infinity");
    check("bit-parallel", true, &rules("", &format!("{best} within 5")), "Sx.G", "infinity");
    // A step off a row's end must not come back on the next row, nor be lost between two words.
    check("bit-parallel", true, &rules("", best), &format!("{}S/G{}", "#".repeat(63), "#".repeat(63)), "infinity");
    check("bit-parallel", true, &rules("", best), &format!("G{}S", ".".repeat(130)), "131");
    // A cell sets the clock.
    check("bit-parallel", false, &rules("if here is key { time = 2 }", best), "SkxG", "3");
    // Steps cost more than rests.
    check("bit-parallel", false, &rules("cost 2", best), "Sx.G", "9");
    // The starts differ in their clocks.
    check("bit-parallel", false, &rules("", &format!("{best} from time in [0, 3]")), "Sx.G", "3");
}

#[test]
fn contraction_with_a_key_that_is_put_down() {
    let rules = |key: &str| {
        format!(
            "state {{ here = find(start); held = false }}
            move step(d in orthogonal) {{ go d }}
            after {{ if here is key {{ held = {key} }}; if here is door {{ require held }}; if here is rock {{ require not held }} }}
            answer min cost until here is goal"
        )
    };
    check("contraction", true, &rules("true"), "k.S.D.G", "8");
    check("contraction", true, &rules("true"), "k.S.DxG", "infinity");
    check("contraction", true, &rules("not held"), "kSDkxG", "6");
}

#[test]
fn a_loop_of_seeks() {
    let rules = |body: &str| {
        format!(
            "state {{ here = find(start); eaten = 0 }}
            move step(d in orthogonal) {{ go d; require here is not rock or eaten >= 3 }}
            answer {{
              let score = 0
              while seek here is coin ties by -here.col {{ eaten += 1; {body} }}
              print eaten, score, spent
            }}"
        )
    };
    let eat = "grid[here] = floor";
    check("script", true, &rules(&format!("score += here.col * spent; {eat}")), "*x*S*.*", "4 36 9");
    // One turn prints.
    check("script", true, &rules(&format!("{eat}; if eaten == 3 {{ print here.col }}")), "*x*S*.*", "2\n4 0 9");
    // The board is read after it is written.
    check("script", true, &rules(&format!("{eat}; if here is floor {{ score += 1 }}")), "*x*S*.*", "4 4 9");
}

#[test]
fn a_tie_in_a_compiled_turn_is_still_an_error() {
    let rules = "state { here = find(start) }
        move step(d in orthogonal) { go d }
        answer { while seek here is coin ties by here.row { grid[here] = floor }; print spent }";
    let spec = Spec::compile(&format!("{PRELUDE}{rules}")).unwrap();
    let error = spec.solve("*....S**......*", &tooling::eager(Options::new())).unwrap_err();
    assert_eq!(error.code(), "unresolved-tie");
}

#[test]
fn acyclic() {
    let rules = |dirs: &str, ask: &str| {
        format!("state {{ here in cells(start) }}\nmove step(d in {dirs}) {{ go d; cost here.col - 1 }}\nanswer {ask}")
    };
    let paid = |rules: String| rules.replace("here.col - 1", "1");
    let count = "count paths until here is goal";
    // One start lies on the way from the other.
    check("acyclic", true, &paid(rules("[up + right, down + right]", count)), "...../S.S.G/.....", "6");
    check("acyclic", true, &rules("[up + left, down + left]", "max cost until here is goal"), "...../G...S/.....", "2");
    // Each search of a script finds the marks and counts clear.
    let each = "[(count paths until here is goal from here = c) for c in cells(start)]";
    check("acyclic", true, &paid(rules("[up + right, down + right]", each)), "...../S.S.G/.....", "[4, 2]");
    // There is a cycle, beside the way to the goal and then on it.
    check("acyclic", false, &paid(rules("[left, right, down]", count)), "SG/.#/..", "1");
    check("acyclic", false, &paid(rules("[left, right]", count)), "G.S", "infinity");
}

#[test]
fn a_sweep_skips_to_its_next_start() {
    let rules = "state { here = top_left }
        move step(d in [right, down]) { go d }
        answer count paths from here in cells(start)";
    let far_apart = format!("S.#/.##/{}S../###", "###/".repeat(40));
    check("sweep", true, rules, &far_apart, "6");
}

#[test]
fn queries_see_each_write_of_a_script() {
    let rules = "state { here = find(start) }
        move step(d in orthogonal) { go d }
        answer { for c in cells(wall) { print count(reachable here); grid[c] = floor } }";
    check_answer(rules, "S#.#.#.#.", "1\n3\n5\n7");
}

#[test]
fn a_state_with_very_many_ways_in_is_counted_right() {
    let rules = "state { here = top_right }
        move home(n in 0..70000) { require here != top_left; here = top_left }
        answer count paths until here == top_left";
    check("acyclic", false, rules, "..", "70000");
}

#[test]
fn a_seek_from_several_starts_finds_the_nearest_ends_of_all() {
    let rules = "state { here in cells(start) }
        move step(d in orthogonal) { go d }
        answer { if seek here is coin ties by -here.col { print here.col } }";
    check_answer(rules, "*S..S*", "5");
}

#[test]
fn depth_first() {
    let rules = |step: &str, query: &str| {
        format!("state {{ here = top_left; n = 0 }}\nmove step(d in orthogonal) {{ {step} }}\nanswer {query}")
    };
    let (ring, longest) = (".....\n.#.#.\n.....", "max cost distinct here until here == top_right");
    check("depth-first", true, &rules("go d", longest), ring, "8");
    check("depth-first", true, &rules("go d", "count paths distinct here until here == top_right"), ring, "4");
    check("depth-first", true, &rules("go d", &format!("{longest} within 7")), ring, "4");
    // Several states have one key, so no corridor may be contracted.
    check("depth-first", true, &rules("go d; n = (n + 1) % 3", longest), ring, "8");
    // Without `distinct` the states never end, or meet an error.
    check("depth-first", false, &rules("go d; n += 1", longest), ring, "8");
    check("depth-first", false, &rules("go d; n += 1; cost 1 + 0 / (n - 30)", longest), ring, "8");
    // A least cost needs no search of its own.
    check("depth-first", false, &rules("go d", "min cost distinct here until here == top_right"), ring, "4");
}

#[test]
fn a_write_of_a_tile_that_is_on_no_cell_stays_compiled() {
    let rules = "let marks = table(if c.col == 1 { 'x' } else { '$' } for c in cells())
        state { here = top_left }
        move step { go right; grid[here] = marks[here] }
        answer min cost until count(rock) == 1 and count(box) == 2";
    check("evaluated", false, rules, "....", "3");
}
