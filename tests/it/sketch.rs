//! Levels that are drawn: painting and resizing a board through its text.

use gridspec::tooling::{Analysis, Highlight, Sketch};
use gridspec::{Options, Spec};

use crate::support::{example_spec, examples};

fn sketch<'a>(spec: &'a Spec, text: &'a str, case: usize) -> Sketch<'a> {
    Sketch::new(spec, text, case, &Options::new()).unwrap()
}

#[test]
fn a_stroke_changes_only_its_cells() {
    let spec = example_spec("snaky-walk");
    let level = sketch(&spec, "2  3\r\nS..\r\n..G", 0);
    assert_eq!(level.painted(&[1, 4], "#").unwrap().text, "2  3\r\nS#.\r\n.#G");
    assert_eq!(level.painted(&[1, 2], "S").unwrap().text, "2  3\r\n..S\r\n..G");
    assert_eq!(level.painted(&[1], "##").unwrap_err().code(), "cannot-draw");
    assert_eq!(
        sketch(&example_spec("tomatoes"), "2 2\n1  0\n0  0\n", 0).painted(&[1], "-1").unwrap().text,
        "2 2\n1  -1\n0  0\n"
    );
}

#[test]
fn a_level_that_is_not_valid_yet_can_be_drawn_on() {
    let (spec, text) = (example_spec("snaky-walk"), "1 4\nS?S.\n");
    let level = sketch(&spec, text, 0);
    let error = spec.solve(text, &Options::new()).unwrap_err();
    assert_eq!(level.cell_at(error.labels()[0].range()), Some(1));
    assert_eq!(level.painted(&[1], "S").unwrap().text, "1 4\n.S..\n");
}

#[test]
fn a_collection_keeps_its_titles_and_its_other_levels() {
    let (spec, first) = (example_spec("sokoban"), "; One\n#####\n#@$.#\n#####\n\nTitle: Two\n");
    let text = format!("{first}####\n#+$###\n#    #\n######\n");
    let level = sketch(&spec, &text, 1);
    assert_eq!(level.cases(), 2);
    // The goal stays where the player stood on it.
    assert_eq!(level.painted(&[13], "@").unwrap().text, format!("{first}####\n#.$###\n#@   #\n######\n"));
    // A cell of a short row has no text yet.
    assert_eq!(level.painted(&[5], "#").unwrap().text, format!("{first}#### #\n#+$###\n#    #\n######\n"));
    assert_eq!(level.resized([5, 6]).unwrap().text, format!("{first}####\n#+$###\n#    #\n#    #\n######\n"));
}

#[test]
fn the_header_follows_the_size() {
    let spec = example_spec("snaky-walk");
    let level = sketch(&spec, "2 2\nS#\n.G\n", 0);
    assert_eq!(level.resized([3, 4]).unwrap().text, "3 4\nS#..\n.G..\n....\n");
    assert!(level.resized([5000, 2]).unwrap().text.starts_with("1000 2\n"));
    assert_eq!(
        sketch(&example_spec("tomatoes"), "2 2\n1 0\n0 0\n", 0).resized([2, 3]).unwrap().text,
        "3 2\n1 0 0\n0 0 0\n"
    );

    let square =
        Spec::compile("puzzle \"T\"\ninput { read n in 1..=2; grid n by n; read xs = n of int in 7..=7 }\nanswer xs")
            .unwrap();
    let larger = sketch(&square, "1\nb\n7\n", 0).resized([1, 2]).unwrap().text;
    assert_eq!(larger, "2\nba\naa\n7 7\n");
    assert_eq!(sketch(&square, &larger, 0).resized([3, 2]).unwrap_err().code(), "cannot-draw");
}

#[test]
fn a_new_size_draws_nothing_of_its_own() {
    let spec = example_spec("snaky-walk");
    let narrower = sketch(&spec, "3 5\nS.#..\n.##..\n....G\n", 0).resized([3, 4]).unwrap();
    assert_eq!(narrower.text, "3 4\nS.#.\n.##.\n...G\n");
    assert_eq!(sketch(&spec, "1 2\n#.\n", 0).resized([1, 3]).unwrap().text, "1 3\n#..\n");

    let rules =
        "input { read W, T; cases T { grid 1 by W; read target = grid 1 by W } }\nsymbols { floor '.'; wall '#' }";
    let spec = Spec::compile(&format!("puzzle \"T\"\n{rules}\nanswer 0")).unwrap();
    let wider = sketch(&spec, "2 2\n#.\n.#\n##\n..\n", 0).resized([1, 5]).unwrap();
    assert_eq!((&*wider.text, wider.is_rewritten), ("5 2\n#....\n.#...\n##...\n.....\n", false));
}

#[test]
fn a_lost_comment_is_told_of() {
    let spec = Spec::compile("puzzle \"T\"\ninput { ignore \";\"; grid }\nanswer 0").unwrap();
    let is_rewritten = |text: &str| sketch(&spec, text, 0).resized([2, 3]).unwrap().is_rewritten;
    assert!(is_rewritten("ab\n; between\ncd\n") && !is_rewritten("; above\nab\ncd\n"));
}

#[test]
fn one_case_of_several_is_made_anew() {
    let (spec, room) = (example_spec("sokoban"), "#####\n#@$.#\n#####\n");
    let text = format!("; One\n{room}\n; Two\n{room}\n; Three\n{room}");
    let level = sketch(&spec, &text, 1);
    assert_eq!(level.alone().1, room);
    let new = level.replaced("######\n#@ $.#\n######\n").unwrap().text;
    assert_eq!(new, format!("; One\n{room}\n; Two\n######\n#@ $.#\n######\n\n; Three\n{room}"));

    let spec = Spec::compile("puzzle \"T\"\ninput { read W in 1..=50, T in 1..=9; cases T { grid 1 by W } }\nanswer 0")
        .unwrap();
    let level = sketch(&spec, "3 2\n...\n...\n", 1);
    let (generator, alone) = level.alone();
    let new = level.replaced(&generator.typical(1).unwrap()).unwrap().text;
    assert!(
        alone == "3 1\n...\n" && new.starts_with("3 2\n...\n") && new.len() == 12 && !new.ends_with("...\n"),
        "{new}"
    );
}

#[test]
fn a_cell_that_is_read_is_moved() {
    let spec = example_spec("maze-coordinates");
    assert_eq!(sketch(&spec, "1 3\n1  1\n1  2\n...\n", 0).pinned("goal", 2).unwrap().text, "1 3\n1  1\n1  3\n...\n");
}

#[test]
fn every_example_can_be_painted_with_every_brush_and_resized() {
    let (mut strokes, mut resized) = (0, 0);
    for example in examples() {
        let (spec, input) = (Spec::compile(&example.text).unwrap(), &example.cases[0].0);
        let level = sketch(&spec, input, 0);
        let Some(old) = level.scene().and_then(|scene| scene.terrain) else { continue };
        let drawn = |text: &str| sketch(&spec, text, 0).scene().unwrap().terrain.unwrap();
        let cell = old.cells.len() / 2;
        for brush in level.brushes().iter().filter(|brush| !brush.is_pin) {
            let (tile, figures) = brush.tiles.last().unwrap();
            let new =
                drawn(&level.painted(&[cell], tile).unwrap_or_else(|error| panic!("{}: {error}", example.name)).text);
            let (found, wanted) = (new.tiles[usize::from(new.cells[cell])].last().unwrap(), figures.last().unwrap());
            assert_eq!(
                (new.shape, found.form, &found.sign),
                (old.shape, wanted.form, &wanted.sign),
                "{}",
                example.name
            );
            strokes += 1;
        }
        if level.free_sides()[0] {
            let [_, rows, cols] = old.shape;
            let text = level.resized([rows + 1, cols]).or_else(|_| level.resized([rows - 1, cols]));
            assert_eq!(drawn(&text.unwrap().text).shape[1].abs_diff(rows), 1, "{}", example.name);
            resized += 1;
        }
    }
    assert!(strokes > 100 && resized > 30, "{strokes} {resized}");
}

#[test]
fn a_keyword_that_is_a_name_is_not_coloured_as_one() {
    let text = "puzzle \"//\" // é\nlet cost = 1\nanswer cost";
    let found: Vec<_> =
        Analysis::new(text.to_owned()).highlights().into_iter().map(|(at, sort)| (&text[at], sort)).collect();
    use Highlight::{Comment, Keyword, Number, Text};
    let wanted = [
        ("puzzle", Keyword),
        ("\"//\"", Text),
        ("// é", Comment),
        ("let", Keyword),
        ("1", Number),
        ("answer", Keyword),
    ];
    assert_eq!(found, wanted);
}
