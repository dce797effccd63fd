//! What each kind of rule, script and query means to a picture, a list of moves and a player.

use gridspec::tooling::{self, Command, Game, Screen, Setup};
use gridspec::{Diagnostic, Engine, Options, Spec};

use super::pictures::assert_well_formed;
use crate::support::Folder;

const WALKER: &str = "input { grid }
symbols { floor '.'; wall '#' blocks; start 'S'; goal 'G'; digit '0'..='9' }
state { here = find(start) }";
const STEP: &str = "move step(d in orthogonal) { go d }";
const CLIMB: &str = "move step(d in orthogonal) { go d; cost if here is digit { here.value } else { 0 } }";
const BLINKER: &str = r#"input { read turns }
move life {
  each c in cells() {
    let near = count(d for d in compass if c + d is '#')
    grid[c] = if near == 3 or near == 2 and c is '#' { '#' } else { '.' }
  }
  require changed
}
answer { grid = picture("...\n###\n..."); play within turns; print spent }"#;
const SCREEN: Screen = Screen { width: 100, colour: false };
const DOWN: Command = Command::Steer(1, 0);
const UP: Command = Command::Steer(-1, 0);
const RIGHT: Command = Command::Steer(0, 1);

struct Level {
    text: String,
    spec: Spec,
    input: String,
}

impl Level {
    fn new(items: &[&str], input: &str) -> Level {
        let text = format!("puzzle \"Level\"\n{}\n", items.join("\n"));
        Level { spec: Spec::compile(&text).unwrap(), text, input: input.to_owned() }
    }

    /// The drawing and the picture. Every engine's moves must replay.
    #[track_caller]
    fn drawn(&self) -> (String, String) {
        let [drawn, _] = [Engine::Reference, Engine::Generic].map(|engine| {
            let options = Options::new().engine(engine);
            let solution = self.spec.solve(&self.input, &options.clone().moves(true)).unwrap();
            let (case, mut warnings) = (&solution.cases()[0], Vec::new());
            let list = case.moves().unwrap().join("\n");
            assert_eq!(
                tooling::replay(&self.spec, &self.input, &list, &options, &mut warnings).unwrap()[0].fault,
                None
            );
            let svg = tooling::svg(&self.spec, case, &options).unwrap().unwrap();
            assert_well_formed(&svg);
            (tooling::show(&self.spec, case, SCREEN, &options).unwrap().unwrap(), svg)
        });
        drawn
    }

    fn fault(&self, list: &str) -> Option<Diagnostic> {
        tooling::replay(&self.spec, &self.input, list, &Options::new(), &mut Vec::new()).unwrap().remove(0).fault
    }

    /// The message, and each label on the spec after the words that it points at.
    #[track_caller]
    fn refusal(&self, list: &str) -> String {
        let fault = self.fault(list).unwrap();
        let labels = fault.labels().iter().filter(|label| label.origin() == gridspec::Origin::Spec);
        labels.fold(fault.message().to_owned(), |all, label| {
            format!("{all}; `{}` {}", &self.text[label.range()], label.text())
        })
    }

    /// The screen after these commands, on one line.
    fn played(&self, commands: &[Command]) -> String {
        let play = |mut game: Game<'_>| {
            commands.iter().for_each(|command| game.obey(*command));
            game.view(Screen { width: 200, ..SCREEN }, 40).join(" / ")
        };
        let setup = Setup::new(&self.spec, &self.input, 0, &Options::new()).unwrap().unwrap();
        play(Game::new(&setup, &Options::new()).unwrap())
    }
}

/// These commands, and then so many hints that are each followed.
fn then_hints(commands: &[Command], hints: usize) -> Vec<Command> {
    [commands, &[Command::Hint, Command::Confirm].repeat(hints)].concat()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}

#[test]
fn an_automaton_is_told_from_its_start_even_if_no_board_is_read() {
    let level = Level::new(&[BLINKER], "2");
    let expected = "the start   move 1      move 2\n\
                    . . .       . # .       . . .\n\
                    # # #       . # .       # # #\n\
                    . . .       . # .       . . .\n\n\
                    2 moves, cost 2: life×2\n";
    assert_eq!(level.drawn().0, expected);
    assert_has(&level.played(&[Command::Confirm]), ". # .  / . # .  / . # . ");
    assert_has(&level.played(&then_hints(&[], 2)), "Solved, at the best cost.");
}

#[test]
fn a_window_on_a_large_automaton_shows_where_it_changes() {
    let rules = "input { grid }
        move fall { each c in cells('o') if c + down is '.' { grid[c] = '.'; grid[c + down] = 'o' }; require changed }
        answer { play; print spent }";
    let empty = ".".repeat(300) + "\n";
    let level = Level::new(&[rules], &format!("{}o{}\n{empty}{empty}", ".".repeat(250), ".".repeat(49)));
    assert_eq!(level.drawn().0.matches("columns 242–258").count(), 2);
    assert_has(&level.played(&[Command::Confirm]), " o ");
}

#[test]
fn drawing_stops_at_the_time_limit() {
    let level = Level::new(&[BLINKER], "5000");
    let solution = level.spec.solve(&level.input, &Options::new().moves(true)).unwrap();
    let (case, options) = (&solution.cases()[0], Options::new().timeout(std::time::Duration::ZERO));
    assert_eq!(tooling::show(&level.spec, case, SCREEN, &options).unwrap_err().code(), "time-limit");
    assert_eq!(tooling::svg(&level.spec, case, &options).unwrap_err().code(), "time-limit");
}

#[test]
fn takes_are_one_path_without_those_that_failed_or_were_supposed() {
    let script =
        "answer { suppose { take step(right) }; for d in [up, down, right, right, up] { take step(d) }; print spent }";
    let level = Level::new(&[WALKER, STEP, script], "S.G\n...\n");
    assert_eq!(level.drawn().0, "↓ . @\n→ → ↑\n\n@ here\n4 moves, cost 4: step(down) step(right)×2 step(up)\n");
    assert_eq!(level.refusal("step(right)"), "the move here is step(down); `take step(d)` makes that move next");
    assert_has(&level.played(&[RIGHT]), "the move here is step(down)");
    assert_has(&level.played(&then_hints(&[DOWN], 3)), "Solved, at the best cost.");
}

#[test]
fn each_seek_is_held_against_its_own_goal() {
    let script = "fn visit(target) { seek here == target }
        answer { let far = bottom_right; suppose { seek here == far }; visit(bottom_left); visit(top_right); print \
        spent }";
    let level = Level::new(&[WALKER, STEP, script], "S.G\n...\n");
    for way in ["step(up)\nstep(right)\nstep(right)", "step(right)\nstep(right)\nstep(up)"] {
        assert_eq!(level.fault(&format!("step(down)\n{way}")), None);
    }
    assert_has(&level.played(&[RIGHT, DOWN, Command::Hint]), "Hint: step(left).");
    assert_has(&level.played(&then_hints(&[DOWN, RIGHT], 2)), "Solved, at the best cost.");
}

#[test]
fn a_script_may_replace_the_board_with_one_of_another_size() {
    let script = r#"answer {
          seek here is goal
          grid = picture("....\n.##.\nG...")
          seek here is goal
          here = top_left
          grid = picture(".G")
          take step(right)
          print spent
        }"#;
    let level = Level::new(&[WALKER, STEP, script], "S.G\n");
    let (text, svg) = level.drawn();
    let panels = "moves 1–2   moves 3–6   move 7\n→ → @       ↓ ← ← .     → @
            ↓ # # .
            @ . . .\n";
    assert!(text.starts_with(panels), "{text}");
    // What lies beyond the first board and the last is painted out.
    assert_eq!(svg.matches("<path fill=\"#fff\"").count(), 2);
    assert_has(&level.played(&[RIGHT, RIGHT]), ". # # . ");
    assert_has(&level.played(&then_hints(&[], 7)), "Solved, at the best cost.");
}

#[test]
fn a_query_from_another_board_is_drawn_and_judged_on_that() {
    let query = r#"answer min cost until here == bottom_right from grid = picture("..\n#.")"#;
    let level = Level::new(&[WALKER, STEP, query], "S\n");
    assert!(level.drawn().0.starts_with("→ ↓\n# @\n"));
    assert_has(&level.refusal("step(down)"), "leads to cell(1, 0), which holds '#' and blocks");
}

#[test]
fn under_min_peak_the_score_is_the_dearest_move() {
    let level =
        Level::new(&[WALKER, CLIMB, "let best = min peak until here is goal within 8\nanswer best"], "S5G\n223\n9..\n");
    let (text, svg) = level.drawn();
    assert_has(&text, "4 moves, peak 3:");
    assert_has(&svg, "move 4 of 4 · peak 3");
    assert_eq!(
        level.fault(&("step(down)\nstep(up)\n".repeat(5) + "step(down)\nstep(right)\nstep(right)\nstep(up)")),
        None
    );
    assert_eq!(level.refusal("step(right)\nstep(right)"), "the dearest move costs 5, but the least peak is 3");
    assert_eq!(level.refusal("step(down)\nstep(down)"), "the move brings the peak to 9; `8` allows at most 8");
    assert_has(&level.played(&then_hints(&[DOWN, UP], 4)), "Solved, at the best peak.");
    let folder = Folder::new().with("spec.puzzle", &level.text).with("input", &level.input);
    let ran = folder.run_with(&["replay", "spec.puzzle", "input", "-"], "step(right)\nstep(right)");
    assert_eq!(ran.stdout, "2 legal moves, goal met, peak 5, best 3\n");
}

#[test]
fn under_distinct_a_repeat_is_refused_and_hints_avoid_it() {
    for distinct in ["here", "(here, mark)"] {
        let script =
            format!("answer {{ let mark = 1; print mark * (max cost distinct {distinct} until here is goal) }}");
        let level = Level::new(&[WALKER, STEP, &script], "S.G\n...\n...\n");
        assert_has(&level.drawn().0, "8 moves, cost 8:");
        assert_has(&level.refusal("step(down)\nstep(up)"), "as it was at the start");
        assert_has(&level.played(&[DOWN, RIGHT, Command::Steer(0, -1)]), "as it was after 1 move");
        assert_has(&level.played(&then_hints(&[RIGHT], 7)), "Solved, at the best cost.");
        let trapped = [RIGHT, DOWN, DOWN, Command::Steer(0, -1), Command::Hint];
        assert_has(&level.played(&trapped), "the goal cannot be reached from here");
    }
}

#[test]
fn waiting_is_paid_for() {
    let rules = "move step(d in orthogonal) { go d; if here is digit { wait until here.value } }\nanswer min cost \
        until here is goal";
    let level = Level::new(&[WALKER, rules], "S9G\n.4.\n");
    assert_has(&level.drawn().0, "4 moves, cost 7:");
    assert_eq!(level.refusal("step(right)\nstep(right)"), "the moves cost 11, but the least cost is 7");
    assert_has(&level.played(&then_hints(&[DOWN, UP], 4)), "Solved, at the best cost.");
}

#[test]
fn a_refusal_shows_the_values_wherever_the_require_stands() {
    let rules = "fn clear(c) { for d in [down] { if c + d is wall { return false } }; return true }
        fn stuck(c) = c is wall or c is start and stuck(c + down)
        fn demand(c) { require c is not digit }
        move block { require clear(here) }
        move recurse { require not stuck(here) }
        move once { demand(here + right) }
        move twice { demand(here + right); demand(here) }
        move pass { each c in cells() { require c is not wall } }
        move idle { require here is start and changed }
        move busy { here += right; require not changed or here is floor }
        answer min cost until here is goal";
    let level = Level::new(&[WALKER, STEP, rules], "S1G\n#..\n");
    for (name, labels) in [
        ("block", "`require` fails; `here` is cell(0, 0); `clear(here)` is false"),
        ("recurse", "`require` fails; `here` is cell(0, 0); `stuck(here)` is true"),
        ("once", "`require` fails; `c` is cell(0, 1), which holds '1'"),
        ("twice", "`require c is not digit` fails"),
        ("pass", "`require` fails; `c` is cell(1, 0), which holds '#'"),
        ("idle", "`require` fails; `changed` is false: the move leaves the board and the state as they were"),
        (
            "busy",
            "`require` fails; `changed` is true: the move has changed something; `here` is cell(0, 1), which holds '1'",
        ),
    ] {
        assert_eq!(level.refusal(name), format!("{name} is illegal; {labels}"));
    }
}

#[test]
fn arguments_and_variables_may_be_tuples_records_tables_and_texts() {
    let rules = r#"input { read target }
        state { tally = table(0 for c in box(cell(0, 0), cell(9, 9))); last = (total = 0, by = (0, up)) }
        move add(order in [(what = "turn on", k = 1), (what = "turnon", k = 2)],
                 way in [(1, left)], _t in [picture("a ")]) {
          last = (total = last.total + order.k, by = way)
          tally[cell(0, 0)] += 1
        }
        answer min cost until last.total >= target"#;
    let level = Level::new(&[rules], "2");
    let (text, svg) = level.drawn();
    assert_has(&text, r#"add((what = "turnon", k = 2), (1, left), table(['a', ' ']))"#);
    assert_has(&svg, "last = (total = 2, by = (1, left))");
    assert_eq!(level.fault(r#"add((what="turnon",k=2),(1,left),table(['a',' ']))"#), None);
    assert_has(&level.refusal(r#"add((what="turn on",k=2),(1,left),table(['a',' ']))"#), "has no such arguments");
    assert_has(&level.played(&[Command::Pick(0)]), "…   last = (total = 1, by = (1, left))");
}

#[test]
fn a_cell_in_a_record_is_a_piece() {
    let rules = "input { grid }
        state { me = (at = find('S'), facing = right) }
        move ahead { me.at += me.facing; require inside(me.at) }
        move turn { me.facing = me.facing.right }
        answer min cost until me.at is 'G'";
    let level = Level::new(&[rules], "S.\n.G\n");
    assert_has(&level.drawn().0, "S M      S M      S .\n. G      . G      . M\n\nM me\n");
    assert_has(&level.played(&[Command::Pick(1)]), "me = (at = cell(0, 0), facing = down)");
}
