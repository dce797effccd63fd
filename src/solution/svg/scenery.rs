//! The board: its floor, walls and other tiles, and what is painted over them when it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::label;
use super::layout::{Layout, UNIT};
use crate::solution::cast::{Cast, Ground};
use crate::solution::figure::{Colours, Figure, Form};
use crate::value::{Board, Point, Tile};

const FLOOR: &str = "#f1f5f9";
const GRID_LINES: &str = "#dbe2ea";
const WALL: &str = "#475569";
/// The shades of a block, by how much of it is wall.
const SHADES: [&str; 5] = [FLOOR, "#cbd5e1", "#9aa7b8", "#6f7d91", WALL];

/// A block's first cell, and how it looks.
pub(super) type Patch = (Point, Look);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// Floor and walls alone: a place in `SHADES`.
    Shade(usize),
    Mark(Tile),
    /// Beyond the board, where an earlier or a later one is larger.
    Outside,
}

pub(super) struct Scenery<'a> {
    cast: &'a Cast<'a>,
    layout: &'a Layout,
    /// As of the last frame, like `looks`.
    board: Arc<Board>,
    looks: FxHashMap<Point, Look>,
    start: Vec<Patch>,
    grounds: FxHashMap<Tile, Ground>,
    /// The tiles that are drawn at some time, other than plain floors and walls.
    marks: BTreeSet<Tile>,
}

impl<'a> Scenery<'a> {
    pub(super) fn new(cast: &'a Cast<'a>, layout: &'a Layout, board: Arc<Board>) -> Scenery<'a> {
        let (looks, grounds, marks) = Default::default();
        let mut scenery = Scenery { cast, layout, board, looks, start: Vec::new(), grounds, marks };
        scenery.start = scenery.repaint(layout.blocks());
        scenery.start.retain(|(_, look)| *look != Look::Shade(0));
        scenery
    }

    /// The blocks that look different on `board` than they did last time.
    pub(super) fn changes(&mut self, board: &Arc<Board>) -> Vec<Patch> {
        let old = std::mem::replace(&mut self.board, board.clone());
        if old.stamp() == board.stamp() {
            return Vec::new();
        }
        if old.shape() != board.shape() {
            return self.repaint(self.layout.blocks());
        }
        let (old, new, shape) = (old.store(), board.store(), board.shape());
        let rows = shape.row_ranges().filter(|row| {
            let bytes = row.start * old.width()..row.end * old.width();
            old.width() != new.width() || old.bytes()[bytes.clone()] != new.bytes()[bytes]
        });
        let changed = rows.flatten().filter(|&index| old.get(index) != new.get(index));
        let blocks: BTreeSet<Point> = changed.map(|index| self.layout.block(shape.point(index))).collect();
        self.repaint(blocks.into_iter())
    }

    fn repaint(&mut self, blocks: impl Iterator<Item = Point>) -> Vec<Patch> {
        let changed = |block: Point| {
            let look = self.look(block);
            (self.looks.insert(block, look) != Some(look)).then_some((block, look))
        };
        blocks.filter_map(changed).collect()
    }

    /// A block shows its first tile that is neither floor nor wall, so that a lone goal is never lost.
    fn look(&mut self, block: Point) -> Look {
        let side = 0..self.layout.scale as i64;
        let row = |row| side.clone().map(move |col| Point::new(block.layer, block.row + row, block.col + col));
        let (mut cells, mut walls) = (0_usize, 0_usize);
        for tile in side.clone().flat_map(row).filter_map(|cell| self.board.get(cell)) {
            cells += 1;
            let ground = || match self.cast.ground(tile) {
                // In a block of several cells, a floor or a wall with a look would hide all else.
                own if self.layout.scale == 1 && !self.cast.tile_look(own.tile()).is_empty() => {
                    Ground::Mark(own.tile())
                }
                own => own,
            };
            match *self.grounds.entry(tile).or_insert_with(ground) {
                Ground::Floor(_) => {}
                Ground::Wall(_) => walls += 1,
                Ground::Mark(tile) => {
                    self.marks.insert(tile);
                    return Look::Mark(tile);
                }
            }
        }
        (walls * 8 + cells).checked_div(2 * cells).map_or(Look::Outside, Look::Shade)
    }

    /// The board at the start.
    pub(super) fn ground(&self) -> String {
        let (across, down) = self.layout.layer_size();
        let fill = if self.layout.detailed() { "url(#floor)" } else { FLOOR };
        let layer = |layer: i64| {
            let (x, y) = self.layout.spot(Point::new(layer, 0, 0));
            format!(r#"<rect x="{x}" y="{y}" width="{}" height="{}" fill="{fill}"/>"#, across * UNIT, down * UNIT)
        };
        (0..self.layout.shape.layers as i64).map(layer).collect::<String>() + &self.draw(&self.start, false)
    }

    /// Draws `patches`, which are in reading order; `over` hides what was there.
    pub(super) fn draw(&self, patches: &[Patch], over: bool) -> String {
        let (mut paths, mut tiles) = (BTreeMap::<String, String>::new(), String::new());
        let (detailed, scale) = (self.layout.detailed(), self.layout.scale as i64);
        let colours = self.colours();
        for run in patches.chunk_by(|(a, look), (b, next)| look == next && *b == Point { col: a.col + scale, ..*a }) {
            let fill = match run[0].1 {
                Look::Mark(tile) if detailed => {
                    for (x, y) in run.iter().map(|(cell, _)| self.layout.spot(*cell)) {
                        tiles += &format!(r##"<use href="#t{}" x="{x}" y="{y}"/>"##, tile.code());
                    }
                    over.then(|| "url(#floor)".to_owned())
                }
                Look::Shade(0) if detailed => Some("url(#floor)".to_owned()),
                Look::Mark(tile) => Some(fill_of(&colours.figure(tile))),
                Look::Shade(shade) => Some(SHADES[shade].to_owned()),
                Look::Outside => Some("#fff".to_owned()),
            };
            let ((x, y), length) = (self.layout.spot(run[0].0), run.len() * UNIT);
            if let Some(fill) = fill {
                *paths.entry(fill).or_default() += &format!("M{x} {y}h{length}v{UNIT}h-{length}z");
            }
        }
        let path = |(fill, path)| format!(r#"<path fill="{fill}" shape-rendering="crispEdges" d="{path}"/>"#);
        paths.into_iter().map(path).collect::<String>() + &tiles
    }

    /// The floor's pattern, and a shape for each tile that is drawn whole or in the legend.
    pub(super) fn definitions(&self) -> String {
        let colours = self.colours();
        let mut text = format!(
            r#"<pattern id="floor" width="20" height="20" patternUnits="userSpaceOnUse"><rect width="20" height="20" fill="{FLOOR}" stroke="{GRID_LINES}" stroke-width=".6"/></pattern>
<rect id="wall" x="2" y="2" width="16" height="16" fill="{WALL}"/>
"#
        );
        let drawn =
            |tile: &&Tile| self.layout.detailed() || colours.symbols.iter().any(|(_, tiles)| tiles[0] == **tile);
        for &tile in self.marks.iter().filter(drawn) {
            let figure = colours.figure(tile);
            let (fill, ink) = (
                fill_of(&figure),
                figure.ink.as_deref().unwrap_or(if figure.form == Form::Wall { FLOOR } else { WALL }),
            );
            let sign = match figure.sign.as_str() {
                // A full stop is too small to see.
                "." => format!(r#"<circle cx="10" cy="10" r="2.6" fill="{ink}"/>"#),
                "" => String::new(),
                sign => label(sign, ink),
            };
            let shape = match figure.form {
                Form::Mark => format!(r#"<rect x="1" y="1" width="18" height="18" rx="3" fill="{fill}"/>"#),
                _ => format!(r#"<rect width="20" height="20" fill="{fill}" shape-rendering="crispEdges"/>"#),
            };
            text += &format!("<g id=\"t{}\">{shape}{sign}</g>\n", tile.code());
        }
        text
    }

    /// For the legend: a shape's id, and the name of its symbol.
    pub(super) fn keys(&self) -> Vec<(String, &'a str)> {
        let name = |symbol: Option<usize>| Some(self.cast.symbols.all[symbol?].name.as_str());
        let walls = self.grounds.values().filter(|ground| matches!(ground, Ground::Wall(_))).min();
        let wall = walls.and_then(|wall| Some(("wall".to_owned(), name(self.cast.symbol(wall.tile()))?)));
        let symbols = self.colours().symbols.into_iter();
        symbols
            .filter_map(|(symbol, tiles)| Some((format!("t{}", tiles[0].code()), name(symbol)?)))
            .chain(wall)
            .collect()
    }

    fn colours(&self) -> Colours<'a> {
        Colours::new(self.cast, self.marks.iter().copied())
    }
}

fn fill_of(figure: &Figure) -> String {
    figure.fill.clone().unwrap_or_else(|| if figure.form == Form::Wall { WALL } else { FLOOR }.to_owned())
}
