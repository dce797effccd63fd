//! A solution as one self-contained SVG, animated with SMIL so that it also moves inside an `<img>`.
//!
//! Its size is bounded whatever the grid and the path: a large grid is drawn in blocks, and a long path is sampled.

mod actors;
mod clock;
mod film;
mod layout;
mod scenery;

use unicode_width::UnicodeWidthStr;

use super::cast::Cast;
use super::figure::is_picture;
use super::retrace::Retrace;
use super::{clip, count_moves, printable};
use crate::api::{Case, Options, Spec};
use crate::diagnostic::Diagnostic;

use clock::Clock;
use film::Film;
use layout::{Layout, UNIT};
use scenery::Scenery;

/// Pixels round the picture, above the board, and for each line of text below it.
const PADDING: usize = 16;
const HEADER: usize = 48;
const LINE: usize = 24;
const LEAST_WIDTH: usize = 360;
/// A generous guess at a character's pixels, since the font is the viewer's.
const CHARACTER: usize = 7;

/// The route of `case` as an animated picture. `None` unless it was solved with moves and has some path.
///
/// # Errors
/// The route cannot be retraced, which is a fault of the engine, or that passes a limit of `options`.
pub fn svg(spec: &Spec, case: &Case, options: &Options) -> Result<Option<String>, Diagnostic> {
    let budget = options.budget();
    let Some(retrace) = Retrace::new(spec, case, &budget) else { return Ok(None) };
    let board = retrace.state.board.clone();
    let cast = Cast::new(spec.model(), &board);
    let layout = Layout::around(retrace.boards().map(|board| board.shape()));
    let mut scenery = Scenery::new(&cast, &layout, board);
    let moves = case.each_move().map_or(0, |moves| moves.len());
    let film = Film::shoot(retrace, moves, &cast, &layout, &mut scenery)?;
    let clock = Clock::new(film.ticks);

    let (board_width, board_height) = (layout.width * layout.pixels, layout.height * layout.pixels);
    let longest = film.frames.iter().map(|frame| frame.caption.width()).max().unwrap_or(0);
    let width = board_width.max(LEAST_WIDTH).max(longest * CHARACTER) + 2 * PADDING;
    let below = HEADER + board_height + LINE;
    let keys = actors::keys(&cast).into_iter().chain(scenery.keys());
    let (legend, bottom) = legend(keys, below + LINE / 2, width);
    let captions = film.frames.iter().enumerate().map(|(place, frame)| {
        let shown = clock.shown(frame.tick, film.frames.get(place + 1).map(|next| next.tick));
        format!("<text x=\"{PADDING}\" y=\"{below}\" visibility=\"hidden\">{}{shown}</text>\n", escape(&frame.caption))
    });
    let changes = film.frames.iter().filter(|frame| !frame.changes.is_empty()).map(|frame| {
        format!(
            "<g visibility=\"hidden\">{}{}</g>\n",
            clock.shown(frame.tick, None),
            scenery.draw(&frame.changes, true)
        )
    });

    let (height, room) = (bottom + PADDING, (width - 2 * PADDING) / (CHARACTER + 2));
    let answer = clip(&case.output().split_whitespace().collect::<Vec<_>>().join(" "), room / 3);
    let title = escape(&clip(spec.title(), room * 2 / 3 - 7));
    let (left, scale) = ((width - board_width) / 2, layout.pixels as f64 / UNIT as f64);
    Ok(Some(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="13" fill="#334155" role="img">
<title>{title}: {count}</title>
<defs>
{definitions}</defs>
<rect width="{width}" height="{height}" rx="10" fill="#fff"/>
<text x="{PADDING}" y="31" font-size="17" font-weight="600" fill="#0f172a">{title}</text>
<text x="{right}" y="31" text-anchor="end">answer <tspan font-weight="600">{answer}</tspan></text>
<g transform="translate({left} {HEADER}) scale({scale})" text-anchor="middle">
{ground}
{changes}{actors}</g>
{captions}{legend}</svg>
"##,
        count = count_moves(moves),
        definitions = scenery.definitions() + &actors::definitions(&cast),
        right = width - PADDING,
        answer = escape(&answer),
        ground = scenery.ground(),
        changes = changes.collect::<String>(),
        actors = actors::draw(&film, &cast, &layout, &clock),
        captions = captions.collect::<String>(),
    )))
}

/// Lines of shapes with their names from the height `top` down, and where they end.
fn legend<'a>(keys: impl Iterator<Item = (String, &'a str)>, top: usize, width: usize) -> (String, usize) {
    let (mut text, mut x, mut y) = (String::new(), PADDING, top);
    for (id, name) in keys {
        let name = clip(name, 32);
        let room = UNIT + name.width() * CHARACTER + PADDING;
        if x + room > width && x > PADDING {
            (x, y) = (PADDING, y + LINE);
        }
        text += &format!("<use href=\"#{id}\" x=\"{x}\" y=\"{y}\" text-anchor=\"middle\"/>");
        text += &format!("<text x=\"{}\" y=\"{}\">{}</text>\n", x + UNIT + 4, y + 14, escape(&name));
        x += room;
    }
    (text, y + UNIT)
}

/// A glyph in the middle of a cell, shrunk until it fits.
fn label(text: &str, colour: &str) -> String {
    let size = if is_picture(text) { 13.0 } else { (24.0 / text.width() as f64).min(11.0) };
    let y = 10.0 + 0.36 * size;
    format!(
        "<text x=\"10\" y=\"{y:.1}\" font-size=\"{size:.1}\" font-weight=\"600\" fill=\"{colour}\">{}</text>",
        escape(text)
    )
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
