//! `gridspec replay`

use gridspec::{Case, Engine, Options, Spec, tooling};
use insta::assert_snapshot;

use super::{BABY_SHARK, SNAKY_WALK, SOKOBAN, example, walker};
use crate::support::{Folder, Ran, examples};

const STEP: &str = "state { here = find('S') }\nmove step(d in orthogonal) { go d }";

fn shipped(name: &str, input: &str, moves: &str) -> Ran {
    Folder::new().with("input", input).run_with(&["replay", name, "input", "-"], moves)
}

fn own(folder: &Folder, moves: &str) -> Ran {
    folder.run_with(&["replay", "spec.puzzle", "input", "-"], moves)
}

/// The code of the one fault that is found.
#[track_caller]
fn fault(ran: Ran) -> String {
    assert_eq!((ran.code, ran.stderr.matches("error[").count()), (1, 1), "{ran}");
    ran.stderr.split_once("error[").unwrap().1.split(']').next().unwrap().to_owned()
}

#[test]
fn the_moves_of_every_engine_replay_for_every_example() {
    let mut with_moves = 0;
    for example in examples() {
        let spec = Spec::compile(&example.text).unwrap();
        let mut has_moves = false;
        for ((input, _), engine) in example
            .cases
            .iter()
            .flat_map(|case| [Engine::Auto, Engine::Generic, Engine::Reference].map(|engine| (case, engine)))
        {
            let solution = spec.solve(input, &Options::new().engine(engine).moves(true)).unwrap();
            let moves = |case: &Case| case.moves().unwrap_or_default().join("\n") + "\n";
            let bare: String = solution.cases().iter().map(moves).collect();
            let headed: String = solution.cases().iter().map(|case| case.output().to_owned() + &moves(case)).collect();
            for list in [bare, headed] {
                let verdicts = tooling::replay(&spec, input, &list, &Options::new(), &mut Vec::new()).unwrap();
                assert_eq!(verdicts.len(), solution.cases().len());
                for (verdict, case) in verdicts.iter().zip(solution.cases()) {
                    assert_eq!(verdict.fault, None, "{} on {engine:?}\n{input}\n{list}", example.name);
                    assert_eq!(verdict.cost.map(|_| verdict.moves), case.moves().map(<[_]>::len), "{}", example.name);
                    has_moves |= verdict.moves > 0;
                }
            }
        }
        with_moves += usize::from(has_moves);
    }
    assert!(with_moves >= 29, "{with_moves}");
}

#[test]
fn a_best_list_passes_however_it_is_spaced() {
    let moves = "\u{feff}4\r\n\r\n  step( down )\r\nstep (right)\nstep(up)\t\nstep(right)";
    assert_eq!(shipped("snaky-walk", SNAKY_WALK, moves).answer(), "4 legal moves, goal met, cost 4, best 4\n");
}

#[test]
fn either_start_may_be_meant() {
    for moves in ["step(down)\nstep(right)", "step(right)\nstep(down)"] {
        assert_eq!(shipped("snaky-walk", "2 2\nS.\n.G\n", moves).code, 0);
    }
    let rest = "state { here in cells('S') }\nmove step(d in orthogonal) { go d }";
    for answer in ["answer min cost until here is 'G'", "answer { seek here is 'G'; print spent }"] {
        let folder = walker(&format!("{rest}\n{answer}"), "S.G.S\n");
        for way in ["left", "right"] {
            assert_eq!(own(&folder, &format!("step({way})\nstep({way})")).code, 0, "{answer} {way}");
        }
    }
}

#[test]
fn a_failed_require_shows_its_values() {
    assert_snapshot!(shipped("snaky-walk", SNAKY_WALK, "step(right)\nstep(right)\n"));
}

#[test]
fn only_the_side_that_failed_is_shown() {
    assert_snapshot!(own(&example("sokoban", SOKOBAN), "step(right)\nstep(right)\nstep(right)\n"));
}

#[test]
fn a_missed_deadline_shows_what_was_spent() {
    let rest = "state { here = find('S') }\nmove step { go right; require spent + 1 < cols - 2 }";
    assert_snapshot!(own(&walker(&format!("{rest}\nanswer min cost until here is 'G'"), "S..G\n"), "step\nstep\n"));
}

#[test]
fn a_blocked_go_names_the_cell() {
    assert_snapshot!(shipped("snaky-walk", SNAKY_WALK, "step(down)\nstep(right)\nstep(down)\n"));
}

#[test]
fn the_loser_of_a_tie_is_named() {
    assert_snapshot!(shipped("baby-shark", BABY_SHARK, "swim(left)\nswim(down)\n"));
}

#[test]
fn each_kind_of_fault_has_its_code() {
    let best = "step(down)\nstep(right)\nstep(up)\nstep(right)\n";
    for (moves, code) in [
        (String::new(), "goal-not-met"),
        ("4\nstep(down)".to_owned(), "goal-not-met"),
        ("stpe(down)".to_owned(), "unknown-move"),
        ("step down".to_owned(), "unknown-move"),
        (format!("{best}4"), "unknown-move"),
        ("step(dwn)".to_owned(), "illegal-move"),
        ("step".to_owned(), "illegal-move"),
        (format!("{best}step(down)"), "surplus-move"),
        (format!("5\n{best}"), "wrong-answer"),
        (format!("step(down)\nstep(right)\nstep(up)\nstep(left)\n{best}"), "not-best"),
    ] {
        assert_eq!(fault(shipped("snaky-walk", SNAKY_WALK, &moves)), code, "{moves}");
    }
}

#[test]
fn the_clauses_of_the_query_hold() {
    let ask =
        |clauses: &str| walker(&format!("{STEP}\nmove hop {{ go right * 2 }}\nanswer min cost {clauses}"), "S.G.\n");
    assert_eq!(fault(own(&ask("until here is 'G' using step"), "hop")), "illegal-move");
    assert_eq!(fault(own(&ask("until here is 'G' within 1"), "step(right)\nstep(right)")), "illegal-move");
    assert_eq!(fault(own(&ask("where here is 'G'"), "hop\nstep(right)\nstep(left)")), "not-best");
    assert_eq!(own(&ask("until here is 'G' from here = top_right"), "step(left)").code, 0);
}

#[test]
fn any_path_may_be_long_and_an_unsolvable_case_has_no_moves() {
    let folder = walker(&format!("{STEP}\nanswer any path until here is 'G'"), "S.G\n");
    let detour = "step(right)\nstep(left)\nstep(right)\nstep(right)";
    assert_eq!(own(&folder, detour).answer(), "4 legal moves, goal met, cost 4, best 2\n");
    assert_eq!(shipped("snaky-walk", "1 3\nS.G\n", "-1").answer(), "no moves, and the answer has none\n");
    assert_eq!(fault(shipped("snaky-walk", "1 3\nS.G\n", "step(right)")), "goal-not-met");
}

#[test]
fn a_script_is_followed_through_its_locals_seeks_and_plays() {
    let script = "answer { for t in ['a', 'b'] { seek here is t }; play using drift; print spent }";
    let folder = walker(&format!("{STEP}\nmove drift {{ go right }}\n{script}"), "S..\n.a.\nb..\n");
    let list = |legs: [&str; 3]| legs.join(" ").replace(' ', "\n");
    let play = "drift drift";
    assert_eq!(own(&folder, &list(["step(right) step(down)", "step(down) step(left)", play])).code, 0);
    assert_eq!(own(&folder, &list(["step(down) drift", "step(left) step(down)", play])).code, 0);
    let start = ["step(right) step(down)", "step(down) step(left)"];
    for (end, code) in
        [("drift", "goal-not-met"), ("step(right)", "illegal-move"), ("drift drift step(up)", "surplus-move")]
    {
        assert_eq!(fault(own(&folder, &list([start[0], start[1], end]))), code, "{end}");
    }
    assert_eq!(fault(own(&folder, &list(["step(down) step(down) step(up) step(right)", start[1], play]))), "not-best");
}

#[test]
fn each_case_gets_a_verdict() {
    let folder = walker(&format!("{STEP}\nanswer min cost until here is 'G' else \"NO\""), "SG\n\nS.\n\nG.S\n");
    let report = "case 1: 1 legal move, goal met, cost 1, best 1\ncase 2: no moves, and the answer has none\n\
                  case 3: 2 legal moves, goal met, cost 2, best 2\n";
    let printed = folder.run(&["run", "spec.puzzle", "input", "--moves"]).answer();
    assert_eq!(own(&folder, &printed).answer(), report);
    assert_eq!(own(&folder, "step(right)\nstep(left)\nstep(left)").answer(), report);
    let short = own(&folder, "step(right)\nstep(left)");
    assert!(short.stdout.ends_with("case 3: 1 legal move, not a solution, best 2\n"), "{short}");
}

#[test]
fn json_and_exit_codes() {
    let folder = Folder::new().with("input", SNAKY_WALK).with("bad", "2 3\nS.G\n").with("moves", "step(up)");
    let ran = folder.run(&["replay", "snaky-walk", "input", "moves", "--json"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, "{\"best\":4,\"cost\":null,\"moves\":0,\"passed\":false}\n"));
    let fault: serde_json::Value = serde_json::from_str(&ran.stderr).unwrap();
    assert_eq!((&fault["code"], &fault["line"]), (&"illegal-move".into(), &23.into()));
    folder.run(&["replay", "snaky-walk", "bad", "moves"]).failure(4);
    folder.run(&["replay", "snaky-walk", "input", "missing"]).failure(2);
    folder.run(&["replay", "snaky-walk", "-", "-"]).failure(2);
}

#[test]
fn a_case_that_prints_nothing_does_not_hide_the_next_answer() {
    let spec = gridspec::Spec::compile(
        "puzzle \"Quiet\"
        input { cases { read W; grid 1 by W } }
        state { here = top_left }
        move on { go right }
        answer { if seek here is 'G' { print spent } }",
    );
    let (input, list) = ("2\n.G\n1\n.\n3\n..G\n", "1\non\n2\non\non\n");
    let verdicts = gridspec::tooling::replay(&spec.unwrap(), input, list, &gridspec::Options::new(), &mut Vec::new());
    let found: Vec<_> = verdicts.unwrap().into_iter().map(|verdict| (verdict.moves, verdict.fault)).collect();
    assert_eq!(found, [(1, None), (0, None), (2, None)]);
}

#[test]
fn a_dear_arrival_from_one_start_does_not_end_the_way_from_another() {
    let spec = gridspec::Spec::compile(
        "puzzle \"Two starts\"
        input { grid }
        state { here in cells('S') }
        move on { cost if here is 'S' and here.row == 0 { 1 } else { 0 }; go left }
        move rise { cost 0; require here.col == 0; go up }
        answer { seek here == top_left; print spent }",
    );
    let (input, list) = (".S.\n..S\n", "0\non\non\nrise\n");
    let verdicts = gridspec::tooling::replay(&spec.unwrap(), input, list, &gridspec::Options::new(), &mut Vec::new());
    let verdict = verdicts.unwrap().remove(0);
    assert_eq!((verdict.moves, verdict.cost, verdict.fault), (3, Some(0), None));
}

#[test]
fn letters_are_moves() {
    let sokoban = example("sokoban", "######\n#@ $.#\n######\n");
    for moves in ["rR", "2\nrr", "r\nR\n", "R, R", "\"EE\"", ">>", "step(right)\nr"] {
        assert_eq!(own(&sokoban, moves).answer(), "2 legal moves, goal met, cost 2, best 2\n", "{moves}");
    }
    let illegal = own(&sokoban, "ruR");
    assert!(illegal.stderr.contains("<stdin>:1:2") && illegal.stderr.contains("step(up) is illegal"), "{illegal}");
    assert!(own(&sokoban, "rlrlxR").stderr.contains("`x` is not a move"));
    // Read as a compass, the keys of a game would be other moves.
    assert_eq!(
        ["dd", "ddss", "rE"].map(|moves| fault(own(&sokoban, moves))),
        ["illegal-move", "unknown-move", "unknown-move"]
    );
    let levels = example("sokoban", "#####\n#@$.#\n#####\n\n######\n#.$ @#\n######\n");
    for moves in ["R\nlL\n", "1\nR\n2\nlL\n"] {
        assert_eq!(own(&levels, moves).answer().matches("goal met").count(), 2, "{moves}");
    }
}

#[test]
fn a_list_keeps_to_one_alphabet() {
    let spec = |moves: &str| {
        walker(&format!("state {{ here = find('S') }}\n{moves}\nanswer min cost until here is 'G'"), "G..\n..S\n")
    };
    let waits = spec("move step(d in orthogonal) { go d }\nmove wait { require true }");
    for (moves, made) in [("NWW", 3), ("N\nW\nW", 3), ("U\nW\nW\nW\nLL", 6)] {
        assert!(own(&waits, moves).stdout.starts_with(&format!("{made} legal moves, goal met")), "{moves}");
    }
    let king = spec("move step(d in orthogonal + diagonal) { go d }");
    for moves in ["NW, W", "NW\nW", "UL\nL"] {
        assert_eq!(own(&king, moves).answer(), "2 legal moves, goal met, cost 2, best 2\n", "{moves}");
    }
    assert_eq!(fault(own(&king, "NW EWW")), "unknown-move");
}

#[test]
fn a_first_line_of_moves_is_no_answer() {
    let sokoban = example("sokoban", "######\n#@ $.#\n######\n");
    for moves in ["'rR'", "[\"r\",\"R\"]", "[\n'r',\n'R'\n]"] {
        assert_eq!(own(&sokoban, moves).answer(), "2 legal moves, goal met, cost 2, best 2\n", "{moves}");
    }
    assert_eq!(["2r", "Solution: rR"].map(|moves| fault(own(&sokoban, moves))), ["unknown-move"; 2]);
    assert!(own(&sokoban, "2r").stderr.contains("run-length"));
}

#[test]
fn a_letter_must_name_one_move() {
    let spec = |moves: &str| {
        walker(&format!("state {{ here = find('S') }}\n{moves}\nanswer min cost until here is 'G'"), "S.G\n")
    };
    let named = spec("move A { go right }\nmove back { go left }");
    assert!(own(&named, "AbAA").stdout.starts_with("4 legal moves, goal met"));
    let walk = "move walk(d in orthogonal) { go d; require here is '.' }";
    let apart = spec(&format!("{walk}\nmove enter(d in orthogonal) {{ go d; require here is 'G' }}"));
    assert_eq!(own(&apart, "rR").code, 0);
    let alike = own(&spec(&format!("{walk}\nmove run(d in orthogonal) {{ go d }}")), "RR");
    assert!(alike.stderr.contains("`R` may be `walk(right)` or `run(right)`"), "{alike}");
}

#[test]
fn an_answer_that_spells_the_path_is_its_own_list_of_moves() {
    let answer = "answer { let n = min cost until here is 'G'; print n; print join(['R'] * n) }";
    let folder = walker(&format!("{STEP}\n{answer}"), "S.G\n");
    for moves in ["2\nRR\n", "2\nRR\nstep(right)\nstep(right)\n"] {
        assert_eq!(own(&folder, moves).answer(), "2 legal moves, goal met, cost 2, best 2\n", "{moves}");
    }
}
