//! `gridspec fmt`

use std::fs;
use std::path::{Path, PathBuf};

use gridspec::tooling::format;
use gridspec::{Options, Spec};

use crate::support::{Folder, entries, examples, gridspec, repository};

const UNTIDY: &str = "puzzle   \"T\";answer 1+2";
const TIDY: &str = "puzzle \"T\"\n\nanswer 1 + 2\n";

fn specs_under(folder: &Path) -> Vec<PathBuf> {
    let specs = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => specs_under(&path),
        Some(extension) if extension == "puzzle" => vec![path],
        _ => Vec::new(),
    };
    entries(folder).into_iter().flat_map(specs).collect()
}

#[test]
fn every_spec_in_the_repository_is_formatted() {
    let folders = entries(&repository("")).into_iter().filter(|path| path.is_dir() && !path.ends_with("target"));
    let folders = folders.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.'));
    let specs: Vec<PathBuf> = folders.flat_map(|folder| specs_under(&folder)).collect();
    assert!(specs.len() > 33);
    let arguments: Vec<&str> =
        ["fmt", "--check"].into_iter().chain(specs.iter().map(|path| path.to_str().unwrap())).collect();
    assert_eq!(gridspec(&arguments, "").answer(), "");
}

/// Changes every run of blanks. If `wildly`, it also adds line ends and comments wherever they mean nothing.
fn scramble(spec: &str, wildly: bool, random: &mut fastrand::Rng) -> String {
    let mut scrambled = String::new();
    let mut rest = spec;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap(),
            '"' if rest.starts_with("\"\"\"") => rest[3..].find("\"\"\"").unwrap() + 6,
            '"' | '\'' => rest[1..].find(first).unwrap() + 2,
            _ => first.len_utf8(),
        };
        let blanks = ["", " ", "\t", "   ", "\u{A0}"][random.usize(..5)];
        match first {
            ' ' => scrambled.extend([" ", blanks]),
            '\n' if random.bool() => scrambled.extend([blanks, "\r\n", blanks]),
            '\n' if wildly && random.bool() => scrambled.push_str("\n\n// note\n\n"),
            ',' | '(' | '[' | '{' if wildly && random.bool() => {
                scrambled.extend([&rest[..1], if random.bool() { "\n" } else { " // note\n" }]);
            }
            ',' | '(' | '[' | '{' | ')' | ']' | '}' => scrambled.extend([blanks, &rest[..1], blanks]),
            _ => scrambled.push_str(&rest[..length]),
        }
        rest = &rest[length..];
    }
    scrambled
}

#[test]
fn scrambled_examples_keep_their_comments_and_answers() {
    let mut random = fastrand::Rng::with_seed(7);
    for example in examples() {
        assert_eq!(format(&scramble(&example.text, false, &mut random)).unwrap(), example.text);
        for round in 0..5 {
            let scrambled = scramble(&example.text, true, &mut random);
            let formatted = format(&scrambled).unwrap_or_else(|errors| panic!("{errors:?}\n{scrambled}"));
            assert_eq!(format(&formatted).unwrap(), formatted, "{scrambled}");
            assert_eq!(formatted.matches("//").count(), scrambled.matches("//").count(), "{scrambled}");
            if let Some((input, output)) = example.cases.get(round) {
                let solution = Spec::compile(&formatted).unwrap().solve(input, &Options::new()).unwrap();
                assert_eq!(solution.output(), output, "{formatted}");
            }
        }
    }
}

#[test]
fn the_layout() {
    let untidy = r#"

// The title.
puzzle"Layout" // why
input{read N,trips=N of(p as cell from 1,fuel in 1 ..= 9);grid N by N
}
symbols{ floor'.' // plain
  teleporter 'a' ..= 'z'|'*' value - 1 // jumps

  // Apart, so aligned apart.
  wall '#'blocks}
enum Pose{standing,lying}
let a=-1;let longer=[1,2,
3,4]


let 格 = {
1, // one
2
}
fn f(x,y)=x [0] . row- -y
state{
here=top_left
}
move idle{

}
move step(d in orthogonal if d!=up){ // opens

  if not open(here+d){cost 2}
  else{go d}


  if a>0{a=0;cost 1}
  // otherwise
  else if a<0{a=1}
  // closes

}
answer min cost until here==bottom_right
within 10
else if a>0{"{a+1}"}else{"b"}
example """
        . .

          #
        """gives"1"
// The end.

"#;
    let formatted = format(untidy).unwrap();
    assert_eq!(format(&formatted).unwrap(), formatted);
    assert_eq!(format(&untidy.replace('\n', "\r\n")).unwrap(), formatted);
    insta::assert_snapshot!(formatted);
}

#[test]
fn the_layout_of_functions_tuples_and_steps() {
    let untidy = r#"puzzle "Layout"
input{read xs=many of line of int in 1..=9 apart",",way as"n"|"ne";grid of digits}
let shape=picture("""
      ab
      c
      """)
let longer=( at=top_left,facing=up )
fn a()=1
fn twice( x ){return x*2}
fn tilt(d){settle{each(c,_)in pairs if c+d is empty{grid[c]-=1}};return}
fn b()=xs[ 1 .. ] [ ..= 2 ]&{1}
move step(d in orthogonal){go d;wait  until here . value}
answer{
for(a,b)in[(1,2)]{( a,xs[ 0 ] . at )=(b,a);a*=2}
suppose{if not take step (up){break}else{tilt (up)}}
if true{print """
x
"""}
print min peak
distinct(here,facing)
estimate 0
}
"#;
    let formatted = format(untidy).unwrap();
    assert_eq!(format(&formatted).unwrap(), formatted);
    insta::assert_snapshot!(formatted);
}

#[test]
fn files_are_rewritten_and_check_only_reports() {
    let folder = Folder::new().with("a.puzzle", UNTIDY).with("b.puzzle", TIDY);
    insta::assert_snapshot!(folder.run(&["fmt", "--check", "a.puzzle", "b.puzzle"]).failure(1));
    assert_eq!(folder.read("a.puzzle"), UNTIDY);
    assert_eq!(folder.run(&["fmt", "a.puzzle", "b.puzzle"]).answer(), "");
    assert_eq!(folder.read("a.puzzle"), TIDY);
    assert_eq!(entries(folder.path()).len(), 2);
    assert_eq!(gridspec(&["fmt", "-"], UNTIDY).answer(), TIDY);
    assert_eq!(gridspec(&["fmt", "--check", "zmija"], "").answer(), "");
}

#[test]
fn what_cannot_be_read_surely_is_left_alone() {
    let legacy = b"puzzle   \"Caf\xe9\"\nanswer 1";
    let folder =
        Folder::new().with("a.puzzle", "puzzle  \"T\"\nanswer (1").with("b.puzzle", legacy).with("c.puzzle", UNTIDY);
    let said = folder.run(&["fmt", "a.puzzle", "b.puzzle", "c.puzzle"]).failure(3);
    assert!(said.contains("unclosed-bracket") && said.contains("cannot-format"), "{said}");
    assert_eq!(folder.read("a.puzzle"), "puzzle  \"T\"\nanswer (1");
    assert_eq!(fs::read(folder.path().join("b.puzzle")).unwrap(), legacy);
    assert_eq!(folder.read("c.puzzle"), TIDY);
    assert!(folder.run(&["fmt", "missing.puzzle"]).failure(2).contains("unreadable-file"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new().with("real.puzzle", UNTIDY).with("locked.puzzle", UNTIDY);
    let path = |name: &str| folder.path().join(name);
    fs::set_permissions(path("real.puzzle"), PermissionsExt::from_mode(0o664)).unwrap();
    fs::set_permissions(path("locked.puzzle"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("real.puzzle", path("link.puzzle")).unwrap();
    assert!(folder.run(&["fmt", "link.puzzle", "locked.puzzle"]).failure(2).contains("unwritable-file"));
    assert!(path("link.puzzle").is_symlink());
    assert_eq!((folder.read("real.puzzle"), folder.read("locked.puzzle")), (TIDY.to_owned(), UNTIDY.to_owned()));
    assert_eq!(fs::metadata(path("real.puzzle")).unwrap().permissions().mode() & 0o777, 0o664);
}
