//! `gridspec analyze`

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

const PRELUDE: &str = "puzzle \"T\"\ninput { grid }
symbols { floor '.'; wall '#' blocks; start 'S'; goal 'G'; pit 'x'; spring 'j' }\nstate { here = find(start) }\n";
const WALK: &str = "move step(d in orthogonal) { require here is not pit; go d }
move jump { require here is spring; go right * 2 }\n";

fn run(rules: &str, grid: &str, flags: &[&str]) -> Ran {
    let folder = Folder::new().with("my.puzzle", format!("{PRELUDE}{rules}")).with("in", grid.replace('/', "\n"));
    folder.run(&[&["analyze", "my.puzzle", "in"], flags].concat())
}

/// Each field of `expected` must be so, on both engines.
#[track_caller]
fn check(rules: &str, grid: &str, expected: Value) {
    for engine in ["generic", "reference"] {
        let found: Value = serde_json::from_str(&run(rules, grid, &["--json", "--engine", engine]).stdout).unwrap();
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&found[field], value, "{field} of {found}");
        }
    }
}

fn walk(ask: &str) -> String {
    format!("{WALK}answer {ask}")
}

#[test]
fn a_level_in_words() {
    let expected = "search               line 7
best cost            3
best solutions       1
states               6
dead ends            1 (16.7%); the nearest is at cost 2: step(left) step(left)
moves never legal    none
moves always needed  step(right), jump
";
    assert_eq!(run(&walk("min cost until here is goal"), "x.Sj#.G", &[]).answer(), expected);
}

#[test]
fn solutions_dead_ends_and_moves() {
    let best = walk("min cost until here is goal");
    let expected = json!({ "best": 4, "best_solutions": 6, "states": 9, "dead_ends": 0, "dead_end_moves": null,
        "unused_moves": ["jump"], "needed_moves": ["step(right)", "step(down)"], "unknown": {} });
    check(&best, "S../.../..G", expected);
    check(
        &best,
        "S.#G",
        json!({ "solvable": false, "best": null, "best_solutions": 0, "dead_end_share": 1.0, "dead_end_moves": [] }),
    );
    // Either way round will do, but some step is needed.
    check(
        &walk("any path until here is goal"),
        "GSG",
        json!({ "best": 1, "best_solutions": 2, "needed_moves": ["step"] }),
    );
    // `where` goes on through the goal, and `until` does not.
    check(&walk("min cost where here is goal"), "SG.x", json!({ "states": 4, "dead_ends": 1 }));
    check(&best, "SG.x", json!({ "states": 2, "dead_ends": 0 }));
    check(&walk("min cost within 3 until here is goal"), "..S.G", json!({ "states": 5, "dead_ends": 2 }));
    check(&walk("{ if seek here is goal { print spent } }"), "S.G", json!({ "best": 2, "best_solutions": 1 }));
    // The search sets out from where the script has got to.
    for search in ["if seek here is goal { print spent }", "print min cost until here is goal"] {
        check(&walk(&format!("{{ take step(right); {search} }}")), "S..G", json!({ "best": 2, "states": 4 }));
    }
    check(&walk("min cost distinct here until here is goal"), "S#G", json!({ "solvable": false }));
}

#[test]
fn counts_that_are_not_plain() {
    let rules = |cost: &str, ask: &str| {
        format!("move step(d in [right, down]) {{ go d; cost {cost} }}\nanswer {ask} until here is goal")
    };
    check(&rules("here.row - 1", "max cost"), "S../..G", json!({ "best": 0, "best_solutions": 1 }));
    let open = format!("S{0}/{1}{0}G", ".".repeat(39), format!("{}/", ".".repeat(40)).repeat(38));
    check(&rules("1", "min cost"), &open, json!({ "best_solutions": "vast" }));
    let free = "move step(d in orthogonal) { go d; cost 0 }\nanswer min cost until here is goal";
    check(free, "S.G", json!({ "best_solutions": "infinity" }));
}

#[test]
fn what_the_graph_cannot_show_is_unknown() {
    let timed = "move step(d in orthogonal) { go d; require spent < 2 }\nanswer min cost until here is goal";
    check(timed, ".S.G", json!({ "best": 2, "best_solutions": 1, "dead_ends": null, "needed_moves": null }));
    check(&walk("max cost distinct here until here is goal"), "S./.G", json!({ "best": 2, "states": null }));
    check(&walk("count(reachable here)"), "S.x.", json!({ "solvable": null, "states": 3, "unused_moves": ["jump"] }));
}

#[test]
fn at_a_limit_it_says_what_is_unknown() {
    let spec =
        "puzzle \"T\"\nstate { n = 0 }\nmove up { n += 1 }\nmove never { require n < 0 }\nanswer min cost where n == 3";
    let ran = Folder::new().with("my.puzzle", spec).run_with(&["analyze", "my.puzzle", "--json", "--timeout", "1"], "");
    let found: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.code, &found["best"], &found["best_solutions"]), (5, &json!(3), &json!(1)));
    for field in ["states", "dead_ends", "unused_moves", "needed_moves"] {
        assert_eq!((&found[field], &found["unknown"][field]), (&Value::Null, &json!("the time limit was reached")));
    }
}
