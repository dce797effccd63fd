//! The `looks` item.

use unicode_width::UnicodeWidthStr;

use super::checker::Checker;
use super::index::Kind;
use super::unknown::{did_you_mean, nearest};
use crate::diagnostic::visible::visible_text;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Colour, Look, Subject};
use crate::syntax::ast::{self, ItemKind, LookPart, Name, Text};

const COLOURS: [(&str, &str); 16] = [
    ("black", "#1e293b"),
    ("blue", "#3b82f6"),
    ("brown", "#92613a"),
    ("cyan", "#67e8f9"),
    ("gold", "#fbbf24"),
    ("gray", "#94a3b8"),
    ("green", "#4ade80"),
    ("grey", "#94a3b8"),
    ("magenta", "#e879f9"),
    ("orange", "#fb923c"),
    ("pink", "#f9a8d4"),
    ("purple", "#a78bfa"),
    ("red", "#ef4444"),
    ("teal", "#2dd4bf"),
    ("white", "#ffffff"),
    ("yellow", "#fde047"),
];
/// The longest emoji, a family or a kiss with skin tones, has 35.
const MAX_SIGN_BYTES: usize = 40;
/// Each cell that is drawn is compared with every look.
const MAX_LOOKS: usize = 500;

impl<'a> Checker<'a> {
    pub(super) fn looks(&mut self) {
        let items = self.spec.items.iter();
        let entries = items.flat_map(|item| if let ItemKind::Looks(own) = &item.kind { &own[..] } else { &[] });
        for (place, entry) in entries.flatten().enumerate() {
            let (subject, span) = match &entry.subject {
                ast::Subject::Name(name) => (self.subject(name), name.span),
                ast::Subject::Tiles(range) => {
                    let tiles = self.tiles(range);
                    self.warn_if_uncovered(&tiles, range.span);
                    (Some(Subject::Tiles(tiles)), range.span)
                }
            };
            if place == MAX_LOOKS {
                let message = format!("the spec has over {MAX_LOOKS} looks");
                return self.report_too_large(span, message, "give one look to a range, as in `'a'..='z' blue`");
            }
            match look(&entry.parts) {
                Ok(look) => self.model.looks.extend(subject.map(|subject| (subject, look))),
                Err(error) => self.report(error),
            }
        }
    }

    fn subject(&mut self, name: &'a Name) -> Option<Subject> {
        let Some(entry) = self.lookup_outer(&name.text) else {
            self.report_unknown_subject(name);
            return None;
        };
        self.mention(entry, name.span);
        let subject = self.drawn(entry);
        // After an error a type may be a guess.
        if subject.is_none() && !self.spec.damaged && !self.diagnostics.iter().any(Diagnostic::is_error) {
            let noun = self.names.entries[entry].kind.noun();
            self.report(
                Diagnostic::spec("bad-look", format!("`{}` is not drawn on the board", name.text))
                    .at(name.span, format!("this is {noun}"))
                    .with_help("give a look to a symbol, to a tile, or to cells that are in the state or are read"),
            );
        }
        subject
    }

    fn drawn(&self, entry: usize) -> Option<Subject> {
        let (entry, model) = (&self.names.entries[entry], &self.model);
        match entry.kind {
            Kind::Symbol => Some(Subject::Tiles(model.symbols.all.get(entry.id)?.tiles.clone())),
            Kind::Variable if model.state.get(entry.id)?.ty.cells_drawn() > 0 => Some(Subject::Variable(entry.id)),
            Kind::Read if model.globals.get(entry.id)?.ty.cells_drawn() > 0 => Some(Subject::Read(entry.id)),
            _ => None,
        }
    }

    fn report_unknown_subject(&mut self, name: &Name) {
        if self.names.doubtful.contains(&*name.text) || self.names.ambiguous.contains(&*name.text) {
            return;
        }
        let drawn = (0..self.names.entries.len()).filter(|entry| self.drawn(*entry).is_some());
        let names: Vec<&str> = drawn.map(|entry| self.name_of(entry)).collect();
        let error = Diagnostic::spec("unknown-name", format!("unknown name `{}`", name.text))
            .at(name.span, "no symbol or variable has this name");
        self.report(match nearest(&name.text, &names) {
            Some(meant) => did_you_mean(error, name, meant),
            None => error.with_help("a look starts with what it is for, as in `wall grey`"),
        });
    }
}

fn look(parts: &[LookPart]) -> Result<Look, Diagnostic> {
    let mut look = Look::default();
    for part in parts {
        let (LookPart::Word(Name { text, span }) | LookPart::Quoted(Text { value: text, span })) = part;
        let (noun, is_repeated) = match (colour(text), part) {
            (Some(colour), _) => ("colour", look.colour.replace(colour).is_some()),
            (None, LookPart::Word(name)) => return Err(unknown_colour(name)),
            (None, LookPart::Quoted(_)) => ("sign", look.sign.replace(sign(text, *span)?).is_some()),
        };
        if is_repeated {
            let error = Diagnostic::spec("bad-look", format!("this look already has a {noun}"));
            return Err(error.at(*span, format!("a second {noun}")).with_help("put each look on a line of its own"));
        }
    }
    Ok(look)
}

/// A name, `#rgb` or `#rrggbb`. None of them is short enough to be a sign.
fn colour(text: &str) -> Option<Colour> {
    let code = COLOURS.iter().find(|(name, _)| *name == text).map_or(text, |(_, code)| code);
    let digits = code.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<u8>>>()?[..] {
        [red, green, blue] => Some(Colour([red, green, blue].map(|digit| 17 * digit))),
        [a, b, c, d, e, f] => Some(Colour([16 * a + b, 16 * c + d, 16 * e + f])),
        _ => None,
    }
}

fn unknown_colour(name: &Name) -> Diagnostic {
    let error = Diagnostic::spec("bad-look", format!("unknown colour `{}`", name.text)).at(name.span, "");
    let names = COLOURS.map(|(name, _)| name);
    match nearest(&name.text, &names) {
        _ if name.text.width() <= 2 => {
            let quoted = format!("\"{}\"", name.text);
            error.with_help(format!("a sign is written in quotes: `{quoted}`")).with_fix(name.span, quoted)
        }
        Some(meant) => did_you_mean(error, name, meant),
        None => error.with_help(format!("write a code such as `\"#16a34a\"`, or one of {}", names.join(", "))),
    }
}

fn sign(text: &str, span: Span) -> Result<String, Diagnostic> {
    // Emoji are put together with characters that would be suspect anywhere else.
    let is_glue = |char: char| matches!(char, '\u{200d}' | '\u{fe0e}' | '\u{fe0f}' | '\u{e0020}'..='\u{e007f}');
    let rest = text.replace(is_glue, "");
    let is_printable = visible_text(&rest) == rest
        && !rest.contains(|char: char| char.is_control() || matches!(char, '\u{fffe}' | '\u{ffff}'));
    if (1..=2).contains(&text.width()) && text.len() <= MAX_SIGN_BYTES && is_printable {
        return Ok(text.to_owned());
    }
    let error = Diagnostic::spec("bad-look", "this is neither a colour nor a sign").at(span, "");
    Err(error.with_help(match text.starts_with('#') {
        true => "a colour's code has three or six hexadecimal digits, as in `\"#16a34a\"`",
        false => "a sign fits one cell: an emoji, or one or two visible characters",
    }))
}
