//! Runs the cases in tests/language on every engine. Their format is in the README there.

use std::path::Path;
use std::time::Duration;
use std::{env, fs, panic};

use gridspec::{Diagnostic, Engine, Options, Severity, Solution, Spec};

use crate::support::SETTINGS;

const RULINGS: u32 = 45;

#[derive(Clone, Default)]
struct Case {
    /// The file and the line of the `=>`.
    place: String,
    group: String,
    spec: String,
    input: String,
    expected: String,
    /// The `+` lines: a word and the rest.
    extras: Vec<(String, String)>,
}

#[test]
fn every_case_holds_on_every_engine() {
    let wanted = env::var("CASES").unwrap_or_default();
    let cases: Vec<Case> = cases().into_iter().filter(|case| case.place.starts_with(&wanted)).collect();
    assert!(!cases.is_empty(), "no case is at {wanted}");
    // A panic is reported with its case, and hides no other.
    let check = |case: &Case| panic::catch_unwind(|| case.check()).unwrap_or_else(|_| Err("it panics".to_owned()));
    let faults: Vec<String> =
        cases.iter().filter_map(|case| check(case).err().map(|fault| case.report(&fault))).collect();
    assert!(faults.is_empty(), "{} cases fail:\n\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn every_ruling_has_cases() {
    let cases = cases();
    let has_cases = |ruling: &u32| cases.iter().any(|case| case.group.starts_with(&format!("ruling {ruling}:")));
    assert_eq!((1..=RULINGS).find(|ruling| !has_cases(ruling)), None);
}

fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cases"));
    paths.sort();
    paths.iter().flat_map(|path| parse(path)).collect()
}

fn parse(path: &Path) -> Vec<Case> {
    let text = fs::read_to_string(path).unwrap();
    let (mut cases, mut shared, mut own) = (Vec::<Case>::new(), Case::default(), String::new());
    let mut previous = "";
    for (number, line) in text.lines().enumerate() {
        let rest = line.get(2..).unwrap_or_default();
        match line.chars().next() {
            Some('#') => {
                assert_eq!(own, "", "{}:{number}: a case has no `=>`", path.display());
                shared = Case { group: rest.trim().to_owned(), ..Case::default() };
            }
            Some('<') => {
                if !previous.starts_with('<') {
                    shared.input.clear();
                }
                shared.input += &format!("{rest}\n");
            }
            Some('?') => match rest.split_once(" => ") {
                None => own += &format!("{rest}\n"),
                Some((last, expected)) => cases.push(Case {
                    place: format!("{}:{}", path.file_name().unwrap().display(), number + 1),
                    spec: format!("puzzle \"Case\"\n{}{}{last}\n", shared.spec, std::mem::take(&mut own)),
                    expected: expected.to_owned(),
                    ..shared.clone()
                }),
            },
            Some('+') => {
                let (word, value) = rest.split_once(' ').unwrap();
                cases.last_mut().unwrap().extras.push((word.to_owned(), value.to_owned()));
            }
            _ => shared.spec += &format!("{line}\n"),
        }
        previous = line;
    }
    assert_eq!(own, "", "{}: the last case has no `=>`", path.display());
    cases
}

impl Case {
    fn check(&self) -> Result<(), String> {
        let spec = match Spec::compile(&self.spec) {
            Ok(spec) => spec,
            Err(diagnostics) => {
                let first = diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error).unwrap();
                return same(&format!("compiling ({first})"), &failure(first), &self.expected);
            }
        };
        if let Some(code) = self.extra("check") {
            same("checking", spec.warnings().first().map_or("(none)", Diagnostic::code), code)?;
        }
        let is_large = self.extra("size") == Some("large");
        let can_list = !is_large && self.extra("moves") != Some("(too many)");
        let generic = SETTINGS.into_iter().filter(|_| !is_large).map(|setting| (Engine::Generic, setting));
        let engines = [Engine::Reference, Engine::Auto].map(|engine| (engine, SETTINGS[0])).into_iter().chain(generic);
        for ((engine, setting), moves) in engines.flat_map(|engine| [(engine, false), (engine, true)]) {
            if moves && !can_list {
                continue;
            }
            let options = setting.apply(Options::new().engine(engine).moves(moves).timeout(Duration::from_secs(60)));
            let blamed = |fault| format!("{engine:?} with moves {moves} and {setting:?}: {fault}");
            self.check_with(&spec, &options, engine, moves).map_err(blamed)?;
        }
        Ok(())
    }

    fn check_with(&self, spec: &Spec, options: &Options, engine: Engine, moves: bool) -> Result<(), String> {
        let solved = spec.solve(&self.input, options);
        let found = solved.as_ref().map_or_else(failure, written);
        let mut expected = self.expected.clone();
        for (word, value) in &self.extras {
            let solution = || solved.as_ref().map_err(|error| format!("{}: {error}", error.code()));
            match word.as_str() {
                "reference" if engine == Engine::Reference || found.starts_with('!') => expected = format!("!{value}"),
                "moves" if moves => {
                    let taken = solution()?.cases()[0].moves().map(|moves| moves.join(", "));
                    same(word, taken.as_deref().unwrap_or("(none)"), value)?;
                }
                "warning" => same(word, solution()?.warnings().first().map_or("(none)", Diagnostic::code), value)?,
                "validate" => {
                    let verdict = spec.validate(&self.input, options).err();
                    same(word, verdict.as_ref().map_or("ok", Diagnostic::code), value)?;
                }
                "reference" | "moves" | "check" | "size" => {}
                _ => return Err(format!("`+ {word}` means nothing")),
            }
        }
        same(&solved.err().map_or("the output".to_owned(), |error| format!("solving ({error})")), &found, &expected)?;
        for example in spec.examples() {
            let found = spec.solve(example.input(), options).map_err(|error| error.to_string())?;
            let trimmed = |text: &str| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
            same("an example", &trimmed(found.output()), &trimmed(example.output()))?;
        }
        Ok(())
    }

    fn extra(&self, wanted: &str) -> Option<&str> {
        self.extras.iter().find(|(word, _)| word == wanted).map(|(_, value)| value.as_str())
    }

    fn report(&self, fault: &str) -> String {
        format!("{} ({}): {fault}\n", self.place, self.group)
    }
}

fn failure(error: &Diagnostic) -> String {
    format!("!{}", error.code())
}

/// The output as a case writes it.
fn written(solution: &Solution) -> String {
    match solution.output().strip_suffix('\n') {
        Some(lines) => lines.trim_end_matches(' ').replace('\n', "\\n"),
        None => format!("(nothing){}", solution.output()),
    }
}

fn same(what: &str, found: &str, expected: &str) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("{what} gives `{found}`, not `{expected}`")) }
}
