//! The specs, outputs and commands that the reference, the cookbook and the tutorial show.

use std::fs;
use std::process::Command;

use gridspec::{Engine, Options, Spec};

use crate::support::{Folder, Ran, repository};

enum Piece {
    /// The words after the opening fence, and the text.
    Block(Vec<String>, String),
    /// A row of a table headed `| expression | prints |`.
    Row(String, String),
}

fn pieces(page: &str) -> Vec<Piece> {
    let text = fs::read_to_string(repository(page)).unwrap();
    let (mut lines, mut pieces) = (text.lines(), Vec::new());
    while let Some(line) = lines.next() {
        if let Some(words) = line.strip_prefix("```") {
            let body = lines.by_ref().take_while(|line| *line != "```").flat_map(|line| [line, "\n"]).collect();
            pieces.push(Piece::Block(words.split(' ').map(str::to_owned).collect(), body));
        } else if line == "| expression | prints |" {
            for row in lines.by_ref().skip(1).take_while(|row| !row.is_empty()) {
                let row = row.strip_prefix("| `").and_then(|row| row.strip_suffix("` |")).unwrap().replace("\\|", "|");
                let (expression, printed) = row.split_once("` | `").unwrap();
                pieces.push(Piece::Row(expression.to_owned(), printed.replace('⏎', "\n")));
            }
        }
    }
    pieces
}

fn compile(text: &str) -> Spec {
    Spec::compile(text).unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"))
}

fn assert_gives(text: &str, input: &str, output: &str) {
    for engine in [Engine::Auto, Engine::Generic, Engine::Reference] {
        let solution = compile(text).solve(input, &Options::new().engine(engine));
        let solution = solution.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(solution.output().trim_end(), output.trim_end(), "{engine:?}\n{text}");
        assert_eq!(solution.warnings(), [], "{text}");
    }
}

/// Runs each spec's examples, and each table's expressions as the answer of the spec above it. Counts both.
fn run_specs(page: &str) -> (usize, usize) {
    let (mut latest, mut specs, mut rows) = (String::new(), 0, 0);
    for piece in pieces(page) {
        match piece {
            Piece::Block(words, text) if words[0] == "puzzle" => {
                let spec = compile(&text);
                assert!(spec.warnings().is_empty() && !spec.examples().is_empty(), "{:?}\n{text}", spec.warnings());
                spec.examples().iter().for_each(|example| assert_gives(&text, example.input(), example.output()));
                (latest, specs) = (text, specs + 1);
            }
            Piece::Block(..) => {}
            Piece::Row(expression, printed) => {
                let (rules, _) = latest.split_once("\nanswer ").unwrap();
                let text = format!("{rules}\nanswer {{ print {expression} }}");
                assert_gives(&text, compile(&latest).examples()[0].input(), &printed);
                rows += 1;
            }
        }
    }
    (specs, rows)
}

#[test]
fn the_reference_is_right() {
    let (specs, rows) = run_specs("docs/language.md");
    assert!(specs >= 17 && rows >= 80, "{specs} specs, {rows} rows");
}

#[test]
fn the_cookbook_is_right() {
    assert!(run_specs("docs/cookbook.md").0 >= 18);
}

#[test]
fn the_tutorial_can_be_followed() {
    assert!(follow("docs/tutorial.md") >= 10);
}

#[test]
fn the_page_on_solutions_can_be_followed() {
    assert!(follow("docs/solutions.md") >= 3);
}

/// A block named after a file is saved there, a `diff` edits its file, and a `console` block is typed in. Counts the
/// commands.
fn follow(page: &str) -> usize {
    let (mut folder, mut commands) = (Folder::new(), 0);
    for piece in pieces(page) {
        let Piece::Block(words, text) = piece else { continue };
        match &words[..] {
            [kind, file] if kind == "diff" => {
                let edited = text.split("@@\n").fold(folder.read(file), |old, hunk| patched(&old, hunk));
                folder = folder.with(file, edited);
            }
            [_, file] => folder = folder.with(file, text),
            [kind] if kind == "console" => {
                for exchange in format!("\n{text}").split("\n$ ").skip(1) {
                    let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                    let output = typed(&folder, command);
                    if shown.contains("Your answer:") {
                        assert_counterexample(&folder, shown);
                        assert_counterexample(&folder, &output);
                    } else {
                        assert!(matches(output.trim_end(), shown.trim_end()), "$ {command}\n{output}");
                    }
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}

fn patched(old: &str, hunk: &str) -> String {
    let side = |mark: char| -> String {
        let kept = hunk.lines().filter(|line| !line.starts_with(mark));
        kept.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
    };
    assert_eq!(old.matches(&side('+')).count(), 1, "{hunk}");
    old.replace(&side('+'), &side('-'))
}

/// What a terminal would show for a command.
fn typed(folder: &Folder, command: &str) -> String {
    let mut words: Vec<_> = command.split(' ').collect();
    // The reader gets a new seed each time, but a test must not.
    if words.get(1) == Some(&"stress") {
        words.splice(2..2, ["--seed", "1"]);
    }
    let ran: Ran = match words[0] {
        "gridspec" => folder.run(&words[1..]),
        // From the repository, so that the same toolchain is chosen.
        "rustc" => {
            let (source, folder) = (folder.path().join(words[1]), folder.path());
            let mut rustc = Command::new("rustc");
            rustc.arg(source).arg("--out-dir").arg(folder).current_dir(repository("")).output().unwrap().into()
        }
        other => panic!("the tutorial uses {other}"),
    };
    ran.stderr + &ran.stdout
}

/// Each `…` in `shown` stands for any text.
fn matches(output: &str, shown: &str) -> bool {
    let Some((first, rest)) = shown.split_once('…') else { return output == shown };
    let Some(output) = output.strip_prefix(first) else { return false };
    (0..=output.len()).any(|skipped| output.get(skipped..).is_some_and(|tail| matches(tail, rest)))
}

/// The input that `stress` finds depends on its seed, so a report is checked by running both programs on its input.
fn assert_counterexample(folder: &Folder, report: &str) {
    let after = |heading: &str| report.split_once(heading).unwrap_or_else(|| panic!("{report}")).1.lines().skip(1);
    let input: String = after("Input:").take_while(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
    let (right, wrong) = (after("Right answer:").next().unwrap(), after("Your answer:").next().unwrap());
    assert_ne!(right, wrong);
    assert_eq!(folder.run_with(&["run", "maze.puzzle"], &input).answer().trim_end(), right);
    let path = folder.path().join("found.txt");
    fs::write(&path, input).unwrap();
    let solution = Command::new(folder.path().join("solution")).stdin(fs::File::open(path).unwrap()).output().unwrap();
    assert_eq!(Ran::from(solution).answer().trim_end(), wrong);
}
