//! A spec as a run of tokens, each with the comments before it and its place in the layout.

use unicode_width::UnicodeWidthStr;

use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::token;

/// A block stays on its header's line only if that is then no wider than this.
const WIDTH: usize = 100;
pub(super) const INDENT: usize = 2;

pub(super) struct Piece<'t> {
    pub(super) text: &'t str,
    pub(super) rule: Rule,
    /// The rule that it is a part of.
    pub(super) parent: Rule,
    pub(super) place: Place,
    /// The blocks around it.
    pub(super) depth: usize,
    pub(super) space_before: bool,
    /// Set where it lines up with the pieces of neighbouring lines that have the same rule here.
    pub(super) column: Option<Rule>,
    pub(super) before: Trivia<'t>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// On a new line after a blank one.
    Apart,
    /// On a new line, after a blank one if the author left any.
    Entry,
    /// On a new line, as the first of its block.
    FirstEntry,
    /// On a new line, as the end of a block.
    Closing,
    /// On the same line, unless a comment is in the way.
    Joined,
    /// On a new line if the author put it on one.
    Free,
}

/// What stands between two tokens.
#[derive(Default)]
pub(super) struct Trivia<'t> {
    /// The comment that ends the earlier token's line.
    pub(super) trailing: Option<&'t str>,
    /// The whole lines between: comments, or empty.
    pub(super) lines: Vec<&'t str>,
    pub(super) has_line_end: bool,
}

impl Piece<'_> {
    pub(super) fn starts_line(&self) -> bool {
        match self.place {
            Place::Joined => self.before.has_comment(),
            Place::Free => self.before.has_line_end,
            _ => true,
        }
    }
}

impl<'t> Trivia<'t> {
    fn of(text: &'t str, is_first: bool) -> Trivia<'t> {
        let comment = |line: &'t str| line.find("//").map_or("", |start| line[start..].trim_end());
        let mut lines: Vec<&str> = token::lines(text).map(|line| comment(&text[line.range()])).collect();
        let has_line_end = lines.len() > 1;
        let trailing = if is_first { None } else { Some(lines.remove(0)).filter(|comment| !comment.is_empty()) };
        lines.pop_if(|last| last.is_empty());
        lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
        Trivia { trailing, lines, has_line_end }
    }

    fn has_comment(&self) -> bool {
        self.trailing.is_some() || self.lines.iter().any(|line| !line.is_empty())
    }
}

/// The last piece is the end of the text.
pub(super) fn of<'t>(text: &'t str, tree: Pair) -> Vec<Piece<'t>> {
    let mut walk = Walk { text, pieces: Vec::new(), end: 0, depth: 0 };
    let mut previous = None;
    for item in tree.into_inner().filter(|item| item.as_rule() != Rule::separator) {
        let (rule, start) = (item.as_rule(), walk.pieces.len());
        // A function with a block stands apart, like a move.
        let has_block = item.clone().into_inner().any(|part| part.as_rule() == Rule::block);
        let is_run =
            !has_block && previous == Some(rule) && matches!(rule, Rule::definition | Rule::function | Rule::enum_item);
        let place = match rule {
            Rule::title => Place::FirstEntry,
            _ if is_run || rule == Rule::EOI => Place::Entry,
            _ => Place::Apart,
        };
        walk.entry(item, place);
        if matches!(rule, Rule::definition | Rule::function)
            && !has_block
            && let Some(equals) = walk.pieces[start..].iter_mut().find(|piece| piece.rule == Rule::equals)
        {
            equals.column = Some(rule);
        }
        previous = Some(rule).filter(|_| !has_block);
    }
    walk.pieces
}

struct Walk<'t> {
    text: &'t str,
    pieces: Vec<Piece<'t>>,
    /// Where the last piece ends.
    end: usize,
    depth: usize,
}

impl Walk<'_> {
    /// An item, a statement, a symbol, a look or a state variable.
    fn entry(&mut self, pair: Pair, place: Place) {
        let (rule, start) = (pair.as_rule(), self.pieces.len());
        self.part(pair, rule);
        self.pieces[start].place = place;
        if matches!(rule, Rule::symbol | Rule::variable) {
            self.pieces[start + 1].column = Some(rule);
        }
        if rule == Rule::look
            && let Some(first) = self.pieces[start + 1..].iter_mut().find(|piece| piece.parent == Rule::look)
        {
            first.column = Some(rule);
        }
        self.collapse(start);
    }

    fn part(&mut self, pair: Pair, parent: Rule) {
        match pair.as_rule() {
            Rule::gap | Rule::separator => {}
            Rule::block | Rule::symbols | Rule::looks | Rule::state => self.block(pair),
            _ if pair.clone().into_inner().is_empty() => self.token(&pair, parent),
            rule => pair.into_inner().for_each(|inner| self.part(inner, rule)),
        }
    }

    fn block(&mut self, pair: Pair) {
        let mut place = Place::FirstEntry;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::separator => {}
                Rule::k_symbols | Rule::k_looks | Rule::k_state | Rule::open_brace | Rule::close_brace => {
                    self.token(&part, Rule::block)
                }
                _ => {
                    self.depth += 1;
                    self.entry(part, std::mem::replace(&mut place, Place::Entry));
                    self.depth -= 1;
                }
            }
        }
    }

    fn token(&mut self, pair: &Pair, parent: Rule) {
        let (rule, span) = (pair.as_rule(), pair.as_span());
        let text = &self.text[span.start()..span.end()];
        let place = match (rule, parent) {
            (Rule::close_brace, Rule::block) => Place::Closing,
            (Rule::k_else | Rule::k_if, Rule::if_statement) | (Rule::open_brace, Rule::choice) => Place::Joined,
            _ => Place::Free,
        };
        let before = Trivia::of(&self.text[self.end..span.start()], self.pieces.is_empty());
        let mut piece =
            Piece { text, rule, parent, place, depth: self.depth, space_before: false, column: None, before };
        piece.space_before = self.pieces.last().is_some_and(|last| has_space_between(last, &piece));
        self.pieces.push(piece);
        self.end = span.end();
    }

    /// Puts the entry that has just ended on one line, if each of its blocks holds one short statement with no block.
    fn collapse(&mut self, start: usize) {
        let Some((first, rest)) = self.pieces[start..].split_first_mut() else { return };
        let mut width = first.depth * INDENT + first.text.width();
        for piece in rest.iter() {
            width += usize::from(piece.space_before) + piece.text.width();
            let is_nested = piece.parent == Rule::block && piece.depth > first.depth;
            let must_break = matches!(piece.place, Place::Entry | Place::Free) && piece.starts_line();
            let holds_lines = piece.rule == Rule::long_text && piece.depth > first.depth;
            if width > WIDTH || is_nested || holds_lines || must_break || piece.before.has_comment() {
                return;
            }
        }
        for piece in rest {
            piece.place = Place::Joined;
            piece.column = piece.column.filter(|_| piece.depth == first.depth);
        }
    }
}

fn has_space_between(left: &Piece, right: &Piece) -> bool {
    let is_tight = |piece: &Piece| piece.rule == Rule::dot || piece.text == ".." || piece.text == "..=";
    let clings_to_next = matches!(
        (left.rule, left.parent),
        (Rule::open_paren | Rule::open_bracket | Rule::minus, _) | (Rule::open_brace, Rule::set)
    );
    let clings_to_previous = matches!(
        (right.rule, right.parent),
        (Rule::close_paren | Rule::close_bracket | Rule::comma, _)
            | (Rule::close_brace, Rule::set)
            | (Rule::open_bracket, Rule::index)
            | (Rule::open_paren, Rule::arguments | Rule::function | Rule::move_item)
    );
    let is_empty_block = (left.rule, right.rule) == (Rule::open_brace, Rule::close_brace);
    !(is_tight(left) || is_tight(right) || clings_to_next || clings_to_previous || is_empty_block)
}
