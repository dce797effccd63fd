//! Says a spec again in other words, so that an engine meets each meaning in shapes that no template has.
//!
//! There is no parser here. Text is cut into *pieces*, a bracket with all that it holds being one. Reserved words cut
//! those into *phrases*, and `and`, `or` and `not` cut a phrase into *operands*, each with at most one comparison.
//! A rewording may evaluate more than the original, and so meet an error that the original does not.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::puzzle::Puzzle;

/// What ends a phrase, beside a block and the end of a statement.
const KEYWORDS: &str = ", = += -= *= /= %= if else for while let fn move require go cost print stop answer seek play trail \
    reachable on until where within from using mod ties by each settle suppose take return wait distinct estimate";
const BEFORE_CONDITIONS: [&str; 6] = ["until", "where", "require", "if", "while", "seek"];
const COMPARISONS: [&str; 7] = ["==", "!=", "<", "<=", ">", ">=", "is"];
const OPERATORS: &str = "+ - * / % & .. ..= in and or not";
/// The symbols that can stand for a tile, having only one.
const LONE_TILES: [&str; 6] = ["floor", "wall", "start", "goal", "coin", "cask"];
/// A function cannot hold these, and a deadline must stay as it is.
const IMMOVABLE: [&str; 10] =
    ["spent", "trail", "cost", "peak", "path", "paths", "reachable", "seek", "take", "changed"];

#[derive(Clone)]
struct Piece {
    /// White space stands before it.
    is_spaced: bool,
    /// A token, or the opening bracket.
    word: String,
    inside: Vec<Piece>,
    /// A `{` that holds statements and not a set.
    is_block: bool,
}

struct Reworder {
    rng: Rng,
    /// How often a rewording that fits is made.
    percent: u32,
    /// Every name that a `let`, a `for`, an `each` or a parameter binds anywhere.
    locals: BTreeSet<String>,
    /// Only `go` moves `here`, so that it is always on the board.
    stays_on_board: bool,
    functions: Vec<String>,
    names: u32,
}

pub fn reworded(puzzle: &Puzzle, seed: u64) -> Puzzle {
    let text = puzzle.lines.join("\n");
    let items = pieces(&mut tokens(&text).into_iter());
    let mut rng = Rng::with_seed(seed);
    let mut reworder = Reworder {
        // A light touch leaves a reduction most of its conditions, and a heavy one nests the rewordings.
        percent: [15, 35, 70][rng.usize(..3)],
        rng,
        locals: BTreeSet::new(),
        stays_on_board: ["here = ", "here += ", "here -= ", "(here, ", ", here) =", "grid = "]
            .map(|sets| text.matches(sets).count())
            .iter()
            .sum::<usize>()
            <= usize::from(text.contains("state {\nhere = ")),
        functions: Vec::new(),
        names: 0,
    };
    find_locals(&items, &mut reworder.locals);
    let text = reworder.statements(&items, false);
    Puzzle {
        lines: text.lines().map(|line| line.trim().to_owned()).chain(reworder.functions).collect(),
        ..puzzle.clone()
    }
}

/// Each token, and whether white space stands before it.
fn tokens(text: &str) -> Vec<(bool, &str)> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        let from = rest.trim_start_matches(' ');
        let Some(first) = from.chars().next() else { return tokens };
        let is_word = |char: char| char.is_alphanumeric() || char == '_';
        let length = match first {
            '"' | '\'' => from[1..].find(first).expect("the quote is closed") + 2,
            _ if is_word(first) => from.find(|char| !is_word(char)).unwrap_or(from.len()),
            _ => {
                let long = ["..=", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%="]
                    .into_iter()
                    .find(|op| from.starts_with(op));
                long.map_or(first.len_utf8(), str::len)
            }
        };
        tokens.push((from.len() < rest.len(), &from[..length]));
        rest = &from[length..];
    }
}

/// Up to the bracket that closes them.
fn pieces<'t>(tokens: &mut impl Iterator<Item = (bool, &'t str)>) -> Vec<Piece> {
    let mut found: Vec<Piece> = Vec::new();
    while let Some((is_spaced, word)) = tokens.next().filter(|(_, word)| ![")", "]", "}"].contains(word)) {
        let wants_operand = |last: &Piece| {
            (last.is_in(KEYWORDS) || last.is_in(OPERATORS) || COMPARISONS.contains(&&*last.word) || last.word == "\n")
                && !last.is_in("else answer settle suppose")
        };
        let is_block = word == "{" && found.last().is_some_and(|last| !wants_operand(last));
        let inside = if ["(", "[", "{"].contains(&word) { pieces(tokens) } else { Vec::new() };
        found.push(Piece { is_spaced, word: word.to_owned(), inside, is_block });
    }
    found
}

impl Piece {
    fn is_in(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.word)
    }

    /// With this text between its brackets, if it has any.
    fn around(&self, inside: &str) -> String {
        let close = match &*self.word {
            "(" => ")",
            "[" => "]",
            "{" if self.is_block && !inside.ends_with('\n') => " }",
            "{" => "}",
            _ => "",
        };
        format!("{}{}{inside}{close}", if self.is_spaced { " " } else { "" }, self.word)
    }
}

fn verbatim(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.around(&verbatim(&piece.inside))).collect()
}

fn mentions(pieces: &[Piece], word: &str) -> bool {
    // A text may name it between braces.
    let is_word = |piece: &Piece| piece.word == word || piece.word.starts_with('"') && piece.word.contains(word);
    pieces.iter().any(|piece| is_word(piece) || mentions(&piece.inside, word))
}

/// Whether the name is mentioned outside the brackets in which a `for` or a `let` binds it.
fn is_free(pieces: &[Piece], name: &str) -> bool {
    let is_bound = pieces.windows(2).any(|pair| pair[0].is_in("let for") && binders(&pair[1]).contains(&name));
    let reads = |piece: &Piece| match piece.inside.is_empty() {
        true => mentions(std::slice::from_ref(piece), name),
        false => is_free(&piece.inside, name),
    };
    !is_bound && pieces.iter().any(reads)
}

fn is_movable(pieces: &[Piece]) -> bool {
    !IMMOVABLE.iter().any(|word| mentions(pieces, word))
}

fn position(pieces: &[Piece], word: &str) -> Option<usize> {
    pieces.iter().position(|piece| piece.word == word)
}

/// The names in a name or a tuple of names.
fn binders(piece: &Piece) -> Vec<&str> {
    match &*piece.word {
        "(" => piece.inside.iter().flat_map(binders).collect(),
        "," | "_" => Vec::new(),
        name => vec![name],
    }
}

fn find_locals(pieces: &[Piece], locals: &mut BTreeSet<String>) {
    for (place, piece) in pieces.iter().enumerate() {
        match &pieces[place..] {
            [_, names, ..] if piece.is_in("let for each") => {
                locals.extend(binders(names).into_iter().map(String::from))
            }
            [_, _, parameters, ..] if piece.is_in("move fn") && parameters.word == "(" => {
                let firsts = parameters.inside.split(|piece| piece.word == ",").filter_map(<[Piece]>::first);
                locals.extend(firsts.map(|name| name.word.clone()));
            }
            _ => {}
        }
        find_locals(&piece.inside, locals);
    }
}

impl Reworder {
    fn wants(&mut self) -> bool {
        self.rng.u32(..100) < self.percent
    }

    fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// The statements of a block, or else the items of the spec.
    fn statements(&mut self, pieces: &[Piece], is_block: bool) -> String {
        let lines = pieces.split(|piece| piece.word == "\n").map(|line| match line.first().map(|first| &*first.word) {
            Some("state" | "enum") => verbatim(line),
            _ if is_block => self.statement(line),
            _ => self.phrases(line),
        });
        lines.collect::<Vec<String>>().join("\n")
    }

    fn statement(&mut self, pieces: &[Piece]) -> String {
        let [first, rest @ ..] = pieces else { return String::new() };
        if !is_movable(rest) || !self.wants() {
            return self.phrases(pieces);
        }
        let is_plain = !rest.iter().any(|piece| piece.is_in("or if else"));
        match (&*first.word, rest) {
            ("require", _) if let Some(and) = position(rest, "and").filter(|_| is_plain) => {
                format!(" require {}\nrequire {}", self.condition(&rest[..and]), self.condition(&rest[and + 1..]))
            }
            ("if", [condition @ .., block]) if is_plain => {
                let lines: Vec<_> =
                    block.inside.split(|piece| piece.word == "\n").filter(|line| !line.is_empty()).collect();
                match lines[..] {
                    [[require, demand @ ..]] if require.word == "require" => {
                        format!(" require not ({}) or ({})", self.condition(condition), self.condition(demand))
                    }
                    _ => self.phrases(pieces),
                }
            }
            ("go", _) if self.rng.bool() => format!(" here += {}\nrequire open(here)", self.phrases(rest)),
            ("require" | "go" | "cost", _) => self.through_let(&first.word, rest),
            ("(", _) => self.phrases(pieces),
            // A lone `[]` or `{}` has no type of its own.
            (name, [op, value @ ..]) if op.is_in("= += -=") && !["[]", "{}"].contains(&verbatim(value).trim()) => {
                self.through_let(&format!("{name} {}", op.word), value)
            }
            _ => self.phrases(pieces),
        }
    }

    fn through_let(&mut self, head: &str, value: &[Piece]) -> String {
        let name = self.fresh_name("via");
        format!(" let {name} = {}\n{head} {name}", self.phrases(value))
    }

    fn phrases(&mut self, pieces: &[Piece]) -> String {
        let (mut text, mut before, mut rest) = (String::new(), "", pieces);
        loop {
            let end = rest.iter().position(|piece| piece.is_block || piece.is_in(KEYWORDS)).unwrap_or(rest.len());
            let phrase = &rest[..end];
            text += &if BEFORE_CONDITIONS.contains(&before) { self.condition(phrase) } else { self.operands(phrase) };
            let Some(next) = rest.get(end) else { return text };
            text += &next.around(&self.statements(&next.inside, true));
            (before, rest) = (&next.word, &rest[end + 1..]);
        }
    }

    /// Perhaps moves the condition into a function, whose parameters are the locals that it reads.
    fn condition(&mut self, pieces: &[Piece]) -> String {
        let is_phrase = !pieces.iter().any(|piece| piece.is_block || piece.is_in(KEYWORDS));
        let text = if is_phrase { self.operands(pieces) } else { self.phrases(pieces) };
        // A lone `not` stands before a `take`.
        if ["", "not"].contains(&verbatim(pieces).trim()) || !is_movable(pieces) || !self.wants() {
            return text;
        }
        let read: Vec<&str> = self.locals.iter().map(String::as_str).filter(|name| is_free(pieces, name)).collect();
        let parameters = read.join(", ");
        let call = format!("{}({parameters})", self.fresh_name("holds"));
        self.functions.push(format!("fn {call} = {}", text.trim()));
        format!(" {call}")
    }

    fn operands(&mut self, pieces: &[Piece]) -> String {
        // The `not` of `is not` and of `not in` belongs to its comparison.
        let is_logic = |place: &usize| match &*pieces[*place].word {
            "not" => {
                pieces.get(place + 1).is_none_or(|next| next.word != "in")
                    && (*place == 0 || pieces[place - 1].word != "is")
            }
            word => word == "and" || word == "or",
        };
        match (0..pieces.len()).find(is_logic) {
            Some(place) => {
                self.operand(&pieces[..place]) + &pieces[place].around("") + &self.operands(&pieces[place + 1..])
            }
            None => self.operand(pieces),
        }
    }

    fn operand(&mut self, pieces: &[Piece]) -> String {
        let comparison = pieces.iter().position(|piece| COMPARISONS.contains(&&*piece.word));
        let Some(place) = comparison.filter(|_| !mentions(pieces, "spent") && self.wants()) else {
            return self.terms(pieces);
        };
        let (a, op, b) = (self.terms(&pieces[..place]), &*pieces[place].word, self.terms(&pieces[place + 1..]));
        let (a, b) = (a.trim(), b.trim());
        let (opposite, mirrored) = match op {
            "is" => return format!(" ({})", self.tile_test(a, b)),
            "==" if b == "0" && pieces[0].word == "count" && place == 2 => return format!(" (not ({a} > 0))"),
            "==" => ("!=", "=="),
            "!=" => ("==", "!="),
            "<" => (">=", ">"),
            "<=" => (">", ">="),
            ">" => ("<=", "<"),
            _ => ("<", "<="),
        };
        if self.rng.bool() { format!(" (not ({a} {opposite} {b}))") } else { format!(" ({b} {mirrored} {a})") }
    }

    fn tile_test(&mut self, subject: &str, pattern: &str) -> String {
        match pattern.strip_prefix("not ") {
            Some(pattern) => format!("not ({})", self.tile_test(subject, pattern)),
            // Any other subject may be a tile.
            None if subject != "here" => format!("not ({subject} is not {pattern})"),
            None if !LONE_TILES.contains(&pattern) || self.rng.bool() => format!("here in cells({pattern})"),
            None if self.stays_on_board => format!("grid[here] == {pattern}"),
            None => format!("inside(here) and grid[here] == {pattern}"),
        }
    }

    /// Pieces with no comparison or logic between them.
    fn terms(&mut self, pieces: &[Piece]) -> String {
        match pieces {
            [] => String::new(),
            [fold, generator, rest @ ..]
                if fold.is_in("any all")
                    && let Some(place) = position(&generator.inside, "for")
                    && self.wants() =>
            {
                let (item, clauses) = generator.inside.split_at(place);
                let (item, clauses) = (self.phrases(item), self.phrases(clauses));
                let fold = match &*fold.word {
                    "any" => format!(" (count(0{clauses} if ({item})) > 0)"),
                    _ => format!(" (not any(not ({item}){clauses}))"),
                };
                fold + &self.terms(rest)
            }
            [first, rest @ ..] => first.around(&self.phrases(&first.inside)) + &self.terms(rest),
        }
    }
}
