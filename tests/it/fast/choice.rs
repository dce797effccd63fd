//! Cosmetic edits keep a fast path. An edit of a rule loses it, and the answers stay those of the reference engine.

use fastrand::Rng;

use super::{agreed, compile, grids, shipped};

/// Replacements in the spec.
type Edit = &'static [(&'static str, &'static str)];

/// What an edit does to an input.
type Conversion = fn(String) -> String;

const GRIDS: u64 = 25;

fn edited(name: &str, edit: Edit) -> String {
    edit.iter().fold(shipped(name), |text, (old, new)| {
        assert!(text.contains(old), "{name} has no {old}");
        text.replace(old, new)
    })
}

fn grid(name: &str, seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let shape = (rng.usize(3..=5), rng.usize(3..=5));
    match name {
        "zmija" => grids::zmija(rng, shape),
        "snaky-walk" => grids::snaky_walk(rng, shape),
        _ => grids::baby_shark(rng, (shape.0 + 1, shape.0 + 1), 4),
    }
}

fn keeps(name: &str, edits: &[(Edit, Conversion)]) {
    for (edit, convert) in edits {
        let spec = compile(&edited(name, edit));
        for seed in 0..GRIDS {
            assert_eq!(agreed(&spec, &convert(grid(name, seed))).0, format!("fast:{name}"), "{edit:?}");
        }
    }
}

/// Each edit must also change some answer, or taking the fast path would have gone unnoticed.
fn loses(name: &str, edits: &[Edit]) {
    let original = compile(&shipped(name));
    let before: Vec<String> = (0..GRIDS).map(|seed| agreed(&original, &grid(name, seed)).1).collect();
    for edit in edits {
        let spec = compile(&edited(name, edit));
        let (engines, after): (Vec<_>, Vec<_>) = (0..GRIDS).map(|seed| agreed(&spec, &grid(name, seed))).unzip();
        assert!(engines.iter().all(|engine| !engine.starts_with("fast")), "{edit:?}");
        assert_ne!(before, after, "{edit:?}");
    }
}

fn same(input: String) -> String {
    input
}

#[test]
fn cosmetic_edits_keep_zmija() {
    keeps(
        "zmija",
        &[
            (&[("facing", "way"), ("apple", "food"), ("move A", "move on"), ("Zmija", "Snake")], same),
            (&[("'J'", "'🍎'"), ("'.'", "'_'")], |input| input.replace('J', "🍎").replace('.', "_")),
            (&[("'J'", "'J' | 'K'")], |input| input.replacen('J', "K", 1)),
            (&[("2..=1000", "1..=5000"), ("== 0", "== 0 else \"none\" // why not")], same),
            (&[("move A { go facing }", ""), ("after {", "move A { go facing }\nafter {")], same),
            (&[("  facing = right\n", ""), ("state {", "state { facing = right")], same),
            (
                &[("  go up\n", ""), ("facing.back", "facing.back; go up"), ("count(apple) == 0", "0 == count(apple)")],
                same,
            ),
        ],
    );
}

#[test]
fn cosmetic_edits_keep_snaky_walk() {
    keeps(
        "snaky-walk",
        &[
            (
                &[
                    ("last", "before"),
                    ("goal", "exit"),
                    ("step(d", "hop(way"),
                    ("d.axis", "way.axis"),
                    ("go d", "go way"),
                ],
                same,
            ),
            (&[("'#'", "'█'"), ("'G'", "'x'")], |input| input.replace('#', "█").replace('G', "x")),
            (&[("'#'", "'#' | '~'")], |input| input.replacen('#', "~", 2)),
            (&[("1..=1000", "1..=9"), ("else -1", "else \"No way in {H} rows\"")], same),
            (&[(" else -1", "")], same),
            (&[("else -1", "else never\nlet never = H * W")], same),
            (
                &[
                    ("  here = find(start)\n", ""),
                    ("[horizontal, vertical]", "[vertical, horizontal]; here = find(start)"),
                ],
                same,
            ),
            (&[("d.axis != last", "last != d.axis"), ("orthogonal", "[up, down, left, right]")], same),
            (&[("'G' once", "'G'")], same),
        ],
    );
}

#[test]
fn cosmetic_edits_keep_baby_shark() {
    fn unspaced(input: String) -> String {
        input.replace(' ', "")
    }
    keeps(
        "baby-shark",
        &[
            (&[("size", "bulk"), ("eaten", "meals"), ("fish", "prey"), ("swim", "glide"), ("2..=20", "1..=999")], same),
            (&[("shark 9", "shark 77")], |input| input.replace('9', "77")),
            (&[("1..=6", "1..=8")], same),
            (
                &[(" of numbers", ""), ("water 0", "water '0'"), ("1..=6", "'1'..='6'"), ("shark 9", "shark '9'")],
                unspaced,
            ),
            (&[("  size  = 2\n", ""), ("  eaten = 0\n}\n\nmove", "  eaten = 0; size = 2\n}\n\nmove")], same),
            (&[("here.value < size", "size > here.value"), ("here.row, here.col", "here"), ("= water", "= 0")], same),
        ],
    );
}

#[test]
fn rule_edits_lose_zmija() {
    loses(
        "zmija",
        &[
            &[("facing = right", "facing = left")],
            &[("facing = right", "facing in [up]")],
            &[("go facing }", "go facing; cost 2 }")],
            &[("go facing }", "go facing * 2 }")],
            &[("  go up\n", "  go up; cost 3\n")],
            &[("  go up\n", "  go up; require here is not apple\n")],
            &[("facing.back", "facing.left")],
            &[("  facing = facing.back\n", "")],
            &[("move B", "move C { go down }\nmove B")],
            &[("'J'", "'J' blocks")],
            &[("= empty }", "= empty; cost 2 }")],
            &[("= empty }", "= apple }")],
            &[("if here is apple", "if here is apple and facing == right")],
            &[("count(apple) == 0", "count(apple) <= 1")],
            &[("count(apple) == 0", "count(apple) == 0 within 6")],
            &[("count(apple) == 0", "count(apple) == 0 using A")],
            &[("min cost", "max cost"), ("until", "where")],
            &[("here   = find(snake)", "here = bottom_right")],
        ],
    );
}

#[test]
fn rule_edits_lose_snaky_walk() {
    loses(
        "snaky-walk",
        &[
            &[("last in [horizontal, vertical]", "last = horizontal")],
            &[("[horizontal, vertical]", "[vertical]")],
            &[("d.axis != last", "d.axis == last")],
            &[("d.axis != last", "d.axis != last or d == up")],
            &[("  last = d.axis\n", "")],
            &[("go d", "go d; go d")],
            &[("go d", "go d; cost 2")],
            &[("orthogonal", "[right, down]")],
            &[("orthogonal", "orthogonal if d != left")],
            &[("'#' blocks", "'#'")],
            &[("'G' once", "'G' once blocks")],
            &[("answer", "after { require here.row != 1 }\nanswer")],
            &[("answer", "move wait { last = vertical }\nanswer")],
            &[("here is goal", "here is goal and last == vertical")],
            &[("here is goal", "here is goal within 3")],
            &[("here is goal", "here is goal where last == vertical")],
            &[("here is goal", "here is goal from here = top_left")],
            &[("here is goal", "here is start")],
            &[("min cost until here is goal", "(min cost until here is goal) + 1")],
            &[("min cost", "count best paths")],
        ],
    );
}

#[test]
fn rule_edits_lose_baby_shark() {
    loses(
        "baby-shark",
        &[
            &[("size  = 2", "size  = 3")],
            &[("  eaten = 0\n}\n\nmove", "  eaten = 1\n}\n\nmove")],
            &[("value <= size", "value < size")],
            &[("value < size", "value <= size")],
            &[("orthogonal", "compass")],
            &[("go d", "go d; cost 2")],
            &[("here.row, here.col", "here.col, here.row")],
            &[("here.row, here.col", "-here.row, here.col")],
            &[(" ties by", " within 2 ties by")],
            &[("eaten += 1", "eaten += 2")],
            &[("eaten == size", "eaten == size + 1")],
            &[("size += 1", "size += 2")],
            &[("      eaten = 0\n", "")],
            &[("print spent", "print spent + eaten")],
            &[("while seek", "if seek")],
            &[("1..=6", "1..=6 value 1")],
            &[("water 0", "water 0 blocks")],
            &[("1..=6", "1..=9"), ("size  = 2", "size  = 10")],
        ],
    );
}

#[test]
fn an_input_that_breaks_a_condition_goes_to_the_generic_engine() {
    let spec = compile(&edited("snaky-walk", &[("'G' once", "'G'")]));
    for (input, answer) in [("2 4\nG.SG\n....\n", "1"), ("2 2\nS.\n..\n", "-1")] {
        let (engine, found) = agreed(&spec, input);
        assert_eq!((engine.starts_with("fast"), found.as_str()), (false, answer));
    }
    let layered = compile(&edited("snaky-walk", &[("grid H by W", "grid 2 by H by W")]));
    let (engine, found) = agreed(&layered, "2 2\nS.\n..\n\n..\n.G\n");
    assert_eq!((engine.starts_with("fast"), found.as_str()), (false, "-1"));
}
