//! A diagnostic as a library user prints it, through miette.

use gridspec::{Diagnostic, Options, Origin, Spec};
use miette::{GraphicalReportHandler, GraphicalTheme, Report};

const SPEC: &str = "puzzle \"Dots\"\ninput { grid }\nsymbols { dot '.' | '·' }\nanswer count(dot)\n";

fn error(input: &str) -> Diagnostic {
    Spec::compile(SPEC).unwrap().solve(input, &Options::new()).unwrap_err()
}

fn drawn(report: Report) -> String {
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor());
    handler.render_report(&mut text, report.as_ref()).unwrap();
    text
}

#[test]
fn both_sources_are_drawn_with_true_places_and_nothing_raw() {
    let input = format!("{}\x1b.\n", "·".repeat(70_000));
    let error = error(&input).with_source(Origin::Spec, "dots.puzzle", SPEC);
    let text = drawn(Report::new(error.with_source(Origin::Input, "in.txt", &input)));
    let places = ["unknown-tile", "[in.txt:1:70001]", "␛", "[dots.puzzle:2:9]", "the only symbol"];
    assert!(places.map(|part| text.find(part).unwrap_or_else(|| panic!("no {part} in\n{text}"))).is_sorted(), "{text}");
    assert!(!text.contains('\x1b') && text.len() < 2000, "{text}");
}

#[test]
fn miettes_own_source_gets_the_labels_of_one_text() {
    let text = drawn(Report::new(error("..x\n")).with_source_code("..x\n"));
    assert!(text.contains("1 │ ..x") && text.contains("unknown tile") && !text.contains("read here"), "{text}");
}

#[test]
fn the_wrong_text_is_no_panic() {
    for wrong in ["", "é", "\n\n"] {
        assert!(drawn(Report::new(error("...x\n").with_source(Origin::Input, "in", wrong))).contains("no symbol"));
    }
}

#[test]
fn a_specs_text_in_a_message_stays_text() {
    let spec = Spec::compile("puzzle \"A\"\ninput { read n; expect n > 1, \"\x1b[2J\" }\nanswer n").unwrap();
    let text = drawn(Report::new(spec.solve("1", &Options::new()).unwrap_err()));
    assert!(text.contains("␛[2J") && !text.contains('\x1b'), "{text}");
}
