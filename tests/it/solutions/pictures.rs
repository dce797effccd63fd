//! `run --show` and `run --svg`

use gridspec::tooling::{self, Screen};
use gridspec::{Options, Spec};
use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

use super::{BABY_SHARK, SNAKY_WALK, SOKOBAN, example, walker};
use crate::support::{Folder, Ran, examples, gridspec, repository};

const SHOW: [&str; 4] = ["run", "spec.puzzle", "input", "--show"];

/// Checks that the tags nest, and that each animation has a time for each value.
#[track_caller]
pub(super) fn assert_well_formed(svg: &str) {
    let mut open = Vec::new();
    for tag in svg.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
        let items = |name: &str| Some(tag.split_once(name)?.1.split('"').next()?.split(';').count());
        assert!(items(" keyTimes=\"").is_none_or(|times| Some(times) == items(" values=\"")), "{tag}");
        match tag.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None if tag.ends_with('/') => {}
            None => open.extend(tag.split(' ').next()),
        }
    }
    assert!(open.is_empty() && svg.starts_with("<svg ") && !svg.contains("NaN"));
}

#[test]
fn a_walker_is_one_grid() {
    assert_snapshot!(gridspec(&["run", "snaky-walk", "--show"], SNAKY_WALK).answer());
}

#[test]
fn pieces_are_drawn_where_they_are() {
    assert_snapshot!(example("sokoban", SOKOBAN).run(&SHOW).answer());
}

#[test]
fn a_changing_board_is_told_in_steps() {
    assert_snapshot!(gridspec(&["run", "baby-shark", "--show"], BABY_SHARK).answer());
}

#[test]
fn a_route_that_crosses_itself_is_told_in_steps() {
    let rest = "symbols { floor '.'; key 'k'; start 'S' }\nstate { here = find(start); held = false }\n\
                move step(d in orthogonal) { go d; held = held or here is key }\nanswer min cost until held and here.col == 0";
    assert_snapshot!(walker(rest, ".S..k\n").run(&SHOW).answer());
}

#[test]
fn colour_comes_only_when_asked_for_and_adds_nothing_else() {
    let folder = example("sokoban", SOKOBAN);
    let run = |name: &str| Ran::from(folder.command(&SHOW).env("CLICOLOR_FORCE", "1").env(name, "1").output().unwrap());
    let (plain, coloured) = (run("NO_COLOR").answer(), run("FORCE_COLOR").answer());
    let stripped: String = format!("m{coloured}").split('\x1b').map(|part| part.split_once('m').unwrap().1).collect();
    assert_ne!(plain, coloured);
    assert!(stripped.lines().map(str::trim_end).eq(plain.lines()), "{stripped}");
}

#[test]
fn every_example_can_be_drawn_within_the_screen() {
    for example in examples() {
        let spec = Spec::compile(&example.text).unwrap();
        for (input, _) in &example.cases {
            for case in spec.solve(input, &Options::new().moves(true)).unwrap().cases() {
                let text = tooling::show(&spec, case, Screen { width: 60, colour: false }, &Options::new()).unwrap();
                let svg = tooling::svg(&spec, case, &Options::new()).unwrap();
                assert_eq!([text.is_some(), svg.is_some()], [case.moves().is_some(); 2], "{}", example.name);
                assert!(text.iter().flat_map(|text| text.lines()).all(|line| line.width() <= 60), "{}", text.unwrap());
                svg.iter().for_each(|svg| assert_well_formed(svg));
            }
        }
    }
}

#[test]
fn a_long_path_on_a_wide_grid_gives_small_pictures() {
    let input = format!("100 1000\n{}Z{}\n", format!("{}\n", "J".repeat(1000)).repeat(99), "J".repeat(999));
    let folder = Folder::new();
    let text = folder.run_with(&["run", "zmija", "--show", "--svg", "route.svg"], input).answer();
    assert!(text.starts_with("99999\n") && text.lines().count() < 100, "{text}");
    assert!(text.lines().all(|line| line.width() <= 100), "{text}");
    assert_well_formed(&folder.read("route.svg"));
    assert!(folder.read("route.svg").len() < 1 << 20);
}

#[test]
fn a_spec_with_no_grid_shows_its_moves() {
    let text = "puzzle \"Double\"\nstate { n = 1 }\nmove twice { n = n * 2 }\nanswer min cost until n == 8\n";
    let folder = Folder::new().with("spec.puzzle", text).with("input", "");
    assert_eq!(folder.run(&[&SHOW[..], &["--svg", "a.svg"]].concat()).answer(), "3\n\n3 moves, cost 3: twice×3\n");
    assert_well_formed(&folder.read("a.svg"));
}

#[test]
fn a_users_text_stays_text() {
    let rest = "state { here = top_left }\nmove step { go right }\nanswer \"<b>&{(min cost until here == top_right)}\"";
    let folder = walker(rest, "<&\x1b\"\u{202e}.\n>\x07]]>'\n");
    let text = folder.run(&[&SHOW[..], &["--svg", "a.svg"]].concat()).answer();
    let svg = folder.read("a.svg");
    assert_well_formed(&svg);
    assert!(svg.contains("&lt;b&gt;&amp;5") && !(svg + &text).contains(['\x1b', '\x07', '\u{202e}']));
}

#[test]
fn svg_replaces_only_a_picture() {
    let folder = Folder::new().with("input", SNAKY_WALK).with("old.svg", "old");
    folder.run_with(&["run", "snaky-walk", "--svg", "input"], SNAKY_WALK).failure(2);
    folder.run(&["run", "snaky-walk", "input", "input", "--svg", "old.svg"]).failure(2);
    let unsolvable = folder.run_with(&["run", "snaky-walk", "--svg", "old.svg"], "1 3\nS.G\n");
    assert!(unsolvable.code == 0 && unsolvable.stderr.contains("old.svg was not written"), "{unsolvable}");
    assert_eq!([folder.read("input"), folder.read("old.svg")], [SNAKY_WALK, "old"]);
    assert_eq!(folder.run(&["run", "snaky-walk", "input", "--svg", "old.svg"]).answer(), "4\n");
    assert_well_formed(&folder.read("old.svg"));
    assert_eq!(folder.run(&["run", "snaky-walk", "input", "--svg", "missing/new.svg"]).code, 2);
}

#[cfg(unix)]
#[test]
fn svg_goes_through_a_link_only_to_a_picture_and_in_one_step() {
    use std::fs::{hard_link, metadata};
    use std::os::unix::fs::symlink;
    let folder = Folder::new().with("input", SNAKY_WALK).with("notes.txt", "mine").with("old.svg", "old");
    let (path, draw) =
        (|name: &str| folder.path().join(name), |name| folder.run(&["run", "snaky-walk", "input", "--svg", name]));
    for (target, link) in [("notes.txt", "notes.svg"), ("old.svg", "link.svg"), ("new.svg", "dangling.svg")] {
        symlink(target, path(link)).unwrap();
    }
    hard_link(path("old.svg"), path("backup")).unwrap();
    draw("notes.svg").failure(2);
    for (target, link) in [("old.svg", "link.svg"), ("new.svg", "dangling.svg")] {
        assert_eq!(draw(link).answer(), "4\n");
        assert_well_formed(&folder.read(target));
        assert!(path(link).is_symlink());
    }
    // The old file was swapped out, and never written to.
    assert_eq!([folder.read("notes.txt"), folder.read("backup")], ["mine", "old"]);
    assert_eq!(metadata(path("new.svg")).unwrap().permissions(), metadata(path("input")).unwrap().permissions());
    assert!(draw("/dev/stdout").answer().starts_with("4\n<svg"));
}

#[test]
fn beside_json_the_drawing_goes_to_standard_error() {
    let ran = gridspec(&["run", "snaky-walk", "--show", "--json"], SNAKY_WALK);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["output"], "4\n");
    assert!(ran.stderr.contains("4 moves, cost 4"), "{ran}");
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let read = |path: &str| std::fs::read_to_string(repository(path)).unwrap();
    let folder = example("sokoban", &read("docs/sokoban.in"));
    folder.run(&["run", "spec.puzzle", "input", "--engine", "reference", "--svg", "a.svg"]).answer();
    assert!(folder.read("a.svg") == read("docs/sokoban.svg"), "draw it again as docs/solutions.md says");
}
