//! The `looks` item, and what each drawing makes of it.

use gridspec::tooling::{self, Figure, Screen, Sketch};
use gridspec::{Options, Spec};

const RULES: &str = "puzzle \"Test\"
input { grid }
symbols { floor '.'; wall '#' blocks; start 'S' once; goal 'G'; key 'a'..='c'; box '$' }
state { here = find(start); boxes = cells(box); steps = 0 }
move step(d in orthogonal) { go d; require here not in boxes and steps == 0 and here is not key }
answer min cost until here is goal
";
const LEVEL: &str = "S.#a\n$.Gb\n";

fn spec(looks: &str) -> Spec {
    Spec::compile(&format!("{RULES}looks {{ {looks} }}")).unwrap()
}

/// The topmost figure on a cell of the level.
fn figure(looks: &str, cell: usize) -> Figure {
    let spec = spec(looks);
    let terrain = Sketch::new(&spec, LEVEL, 0, &Options::new()).unwrap().scene().unwrap().terrain.unwrap();
    terrain.tiles[usize::from(terrain.cells[cell])].last().unwrap().clone()
}

fn drawings(looks: &str, colour: bool) -> (String, String) {
    let (spec, options) = (spec(looks), Options::new().moves(true));
    let solution = spec.solve(LEVEL, &options).unwrap();
    assert_eq!(solution.output(), "3\n");
    let text = tooling::show(&spec, &solution.cases()[0], Screen { width: 80, colour }, &options);
    (text.unwrap().unwrap(), tooling::svg(&spec, &solution.cases()[0], &options).unwrap().unwrap())
}

#[test]
fn the_narrowest_look_gives_the_colour_and_the_sign() {
    let looks = "'a' \"#f00\"; key blue \"🔑\"; 'a'..='z' \"k\"";
    let [a, b] = [3, 7].map(|cell| figure(looks, cell));
    assert_eq!((a.fill.as_deref(), a.sign.as_str()), (Some("#ff0000"), "🔑"));
    assert_eq!((b.fill.as_deref(), b.sign.as_str()), (Some("#3b82f6"), "🔑"));
    assert_eq!(figure("goal '1'; goal '2'", 6).sign, "2");
}

#[test]
fn a_piece_has_the_look_of_its_marker_unless_it_has_its_own() {
    assert_eq!(figure("box \"📦\"", 4).sign, "📦");
    let own = figure("box red \"📦\"; boxes \"👨‍👩‍👧\"", 4);
    assert_eq!((own.fill.as_deref(), own.sign.as_str()), (Some("#ef4444"), "👨‍👩‍👧"));
}

#[test]
fn a_terminal_and_a_picture_show_them() {
    let looks = "here \"🐍\"; wall \"#123456\" \"<\"; goal \"❤️\"; key \" \"";
    let (text, svg) = drawings(looks, false);
    assert!(text.starts_with(" →  ↓  <  a\n $  → 🐍  b\n"), "{text}");
    assert!(drawings(looks, true).0.contains("48;5;23m"));
    assert!(
        ["🐍</text>", "❤️</text>", "fill=\"#123456\"", ">&lt;</text>"].iter().all(|own| svg.contains(own)),
        "{svg}"
    );
}

#[test]
fn a_wrong_look_says_what_to_write() {
    for (looks, message, help) in [
        ("wal red", "unknown name `wal`", "did you mean `wall`?"),
        ("wall gren", "unknown colour `gren`", "did you mean `green`?"),
        ("wall chartreuse", "unknown colour", "black, blue"),
        ("wall X", "unknown colour", "`\"X\"`"),
        ("wall #334155", "written in quotes", "`\"#334155\"`"),
        ("wall \"#33415\"", "neither a colour nor a sign", "three or six"),
        ("wall \"abc\"", "neither a colour nor a sign", "fits one cell"),
        ("wall \"\u{1b}\"", "neither a colour nor a sign", "fits one cell"),
        ("wall \"\u{202e}a\"", "neither a colour nor a sign", "fits one cell"),
        ("wall red blue", "already has a colour", "a line of its own"),
        ("wall = red", "nothing stands between", ""),
        ("steps red", "`steps` is not drawn", "a symbol"),
        ("wall", "expected a colour or a sign", "`wall grey`"),
    ] {
        let errors = Spec::compile(&format!("{RULES}looks {{\n  {looks}\n}}")).unwrap_err();
        let told = format!("{} / {}", errors[0].message(), errors[0].help().unwrap_or_default());
        assert!(errors.len() == 1 && told.contains(message) && told.contains(help), "{looks}: {errors:?}");
    }
}

#[test]
fn looks_are_formatted_and_the_word_is_still_a_name() {
    let formatted =
        tooling::format("puzzle \"T\"\nlet looks=1\nanswer looks\nlooks{'a'..='c' red;'x'  \"X\"}").unwrap();
    assert!(formatted.ends_with("looks {\n  'a'..='c' red\n  'x'       \"X\"\n}\n"), "{formatted}");
    assert_eq!(Spec::compile(&formatted).unwrap().solve("", &Options::new()).unwrap().output(), "1\n");
}
