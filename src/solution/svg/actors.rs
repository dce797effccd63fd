//! What moves: `here` with its trail, and the other pieces.

use super::clock::Clock;
use super::film::{Film, Token};
use super::label;
use super::layout::{Layout, Spot, UNIT};
use crate::solution::cast::Cast;
use crate::solution::figure::{self, Figure, Form, HERE};

/// However small the cells, `here` takes this many pixels.
const LEAST_PIXELS: f64 = 16.0;
const TRANSLATE: &str = r#"animateTransform attributeName="transform" type="translate""#;

/// A shape for each piece: a disc for one cell, and a crate for each of many.
pub(super) fn definitions(cast: &Cast<'_>) -> String {
    let shape = |place: usize| {
        let Figure { form, fill, ink, sign } = figure::of_piece(cast, place);
        let ink = ink.unwrap_or_default();
        let shape = fill.map(|fill| match form {
            Form::Here => format!(r##"<circle cx="10" cy="10" r="6.5" fill="{fill}" stroke="#fff" stroke-width="1.4"/>"##),
            Form::Crate => format!(r#"<rect x="3.5" y="3.5" width="13" height="13" rx="2" fill="{fill}" stroke="{ink}" stroke-width=".8"/>"#),
            _ => format!(r#"<circle cx="10" cy="10" r="7.5" fill="{fill}" stroke="{ink}" stroke-width=".8"/>"#),
        });
        let shape = shape.unwrap_or_default() + &if sign.is_empty() { sign } else { label(&sign, &ink) };
        format!("<g id=\"p{place}\">{shape}</g>\n")
    };
    (0..cast.pieces.len()).map(shape).collect()
}

/// For the legend: each shape's id, and the name of its variable.
pub(super) fn keys<'a>(cast: &Cast<'a>) -> Vec<(String, &'a str)> {
    cast.pieces.iter().enumerate().rev().map(|(place, piece)| (format!("p{place}"), piece.name)).collect()
}

pub(super) fn draw(film: &Film, cast: &Cast<'_>, layout: &Layout, clock: &Clock) -> String {
    let tokens: String = film.tokens.iter().map(|token| draw_token(token, layout, clock)).collect();
    let half = (UNIT / layout.scale / 2) as i64;
    let track: Vec<Spot> =
        film.track.iter().map(|cell| layout.spot(*cell)).map(|(x, y)| (x + half, y + half)).collect();
    let Some(&(x, y)) = track.first().filter(|_| layout.shape.cells() > 0) else { return tokens };
    let size = (LEAST_PIXELS / layout.pixels as f64).max(1.0);
    let positions: Vec<String> = track.iter().map(|(x, y)| format!("{x} {y}")).collect();
    format!(
        r##"{trail}
<circle cx="{x}" cy="{y}" r="{radius:.1}" fill="#fff" stroke="{HERE}" stroke-width="{size:.1}"/>
{tokens}<g transform="translate({x} {y})">{motion}<use href="#p{place}" x="-10" y="-10" transform="scale({size:.2})"/></g>
"##,
        trail = trail(&track, size, clock),
        radius = 2.5 * size,
        motion = clock.run(TRANSLATE, &positions),
        place = cast.pieces.len() - 1,
    )
}

/// One line along the whole track, uncovered as `here` goes: its only dash slides into place.
fn trail(track: &[Spot], size: f64, clock: &Clock) -> String {
    let (mut path, mut lengths, mut length) = (format!("M{} {}l0 0", track[0].0, track[0].1), vec![0.0], 0.0);
    for step in track.windows(2) {
        let (across, down) = (step[1].0 - step[0].0, step[1].1 - step[0].1);
        path += &format!(" {across} {down}");
        length += (across as f64).hypot(down as f64);
        lengths.push(length);
    }
    let offsets: Vec<String> = lengths.iter().map(|done| format!("{:.0}", length - done)).collect();
    format!(
        r#"<path d="{path}" fill="none" stroke="{HERE}" stroke-opacity=".45" stroke-width="{width:.1}" stroke-linejoin="round" stroke-dasharray="{length:.0} {gap:.0}">{}</path>"#,
        clock.run(r#"animate attributeName="stroke-dashoffset""#, &offsets),
        width = 2.4 * size,
        gap = length + 1.0,
    )
}

fn draw_token(token: &Token, layout: &Layout, clock: &Clock) -> String {
    let position = |&(tick, cell)| {
        let (x, y) = layout.spot(cell);
        (tick, format!("{x} {y}"))
    };
    let keys: Vec<(usize, String)> = token.keys.iter().map(position).collect();
    let (appears, start) = &keys[0];
    let motion = if keys.len() > 1 { clock.glide(TRANSLATE, &keys) } else { String::new() };
    let shown = if *appears > 0 || token.gone.is_some() { clock.shown(*appears, token.gone) } else { String::new() };
    let hidden = if *appears > 0 { r#" visibility="hidden""# } else { "" };
    format!("<use href=\"#p{}\" transform=\"translate({start})\"{hidden}>{motion}{shown}</use>\n", token.piece)
}
