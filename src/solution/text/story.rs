//! The route in panels. A new one starts wherever the last would turn ambiguous: the route crosses itself, the board
//! changes, other pieces stop moving, or the route leaves the window.

use unicode_width::UnicodeWidthStr;

use super::panel::Panel;
use super::{Ink, Painter, Window, first_change};
use crate::eval::State;
use crate::solution::count_moves;
use crate::solution::retrace::{Event, Retrace};
use crate::solution::score::Score;
use crate::value::{Point, Shape};

/// A grid with more rows is shown in windows, like one that is too wide.
const MAX_ROWS: usize = 60;
const WINDOW: (usize, usize) = (11, 17);
/// The panels told before skipping to the end, for a whole grid and for windows.
const MAX_PANELS: [usize; 2] = [23, 3];
const GAP: &str = "   ";

pub(super) struct Story<'a> {
    painter: &'a Painter<'a>,
    score: Score,
    /// The most rows and columns of a panel, and whether that is all of a layer of every board.
    size: (usize, usize),
    whole: bool,
    panels: Vec<Panel>,
    /// `None` once there are enough panels.
    stretch: Option<Stretch>,
    /// The moves in `panels`.
    told: usize,
    /// What a window shows where there is no piece.
    change: Point,
}

/// What will be the next panel.
struct Stretch {
    /// The distinct cells of `here`.
    track: Vec<Point>,
    /// At its end, like `moves` and `cost`.
    state: State,
    moves: usize,
    cost: i64,
    /// Whether its last move wrote to the board, and whether it moved another piece.
    wrote: bool,
    shifted: bool,
}

impl<'a> Story<'a> {
    pub(super) fn new(painter: &'a Painter<'a>, start: &Retrace<'_>) -> Story<'a> {
        let most = |side: fn(Shape) -> usize| start.boards().map(|board| side(board.shape())).max().unwrap_or(0);
        let (rows, cols) = (most(|shape| shape.rows), most(|shape| shape.cols));
        let whole = rows <= MAX_ROWS && cols <= painter.cols();
        let size = if whole { (rows, cols) } else { (WINDOW.0, WINDOW.1.min(painter.cols())) };
        let mut story = Story {
            painter,
            score: start.score,
            size,
            whole,
            panels: Vec::new(),
            stretch: None,
            told: 0,
            change: Point::default(),
        };
        // With no arrows, only the start shows what the first move did.
        if whole && painter.cast.pieces.is_empty() {
            story.tell(&story.stretch_at(start));
        }
        story.stretch = Some(story.stretch_at(start));
        story
    }

    /// Whether the panels show all of the route on all of the grid.
    pub(super) fn tells_all(&self) -> bool {
        self.whole && self.stretch.is_some()
    }

    pub(super) fn follow(&mut self, event: Event, now: &Retrace<'_>) {
        let Some(mut before) = self.stretch.take_if(|_| event != Event::Nothing) else { return };
        let cast = self.painter.cast;
        let mut others = cast.pieces.iter().filter(|piece| Some(piece.var) != cast.here);
        // A set that only grows or shrinks hides nothing of the story.
        let shifted = others.any(|piece| {
            let (old, new) = (&before.state, &now.state);
            old.vars[piece.var] != new.vars[piece.var] && piece.cells(old).len() == piece.cells(new).len()
        });
        let wrote = before.state.board.stamp() != now.state.board.stamp();
        let here = cast.here(&now.state).filter(|here| before.track.last() != Some(here));
        let cut = event == Event::Script
            || before.wrote
            || (before.shifted && !(shifted && here.is_some()))
            || here.is_some_and(|here| !self.admits(&before.track, here));
        if cut && before.moves > self.told {
            self.tell(&before);
            if self.panels.len() >= MAX_PANELS[usize::from(!self.whole)] {
                return;
            }
            before.track.drain(..before.track.len().saturating_sub(1));
        }
        if !self.whole && cast.pieces.is_empty() {
            self.change = first_change(&before.state.board, &now.state.board).unwrap_or(self.change);
        }
        let mut stretch = self.stretch_at(now);
        if event == Event::Move {
            before.track.extend(here);
            stretch = Stretch { track: before.track, wrote, shifted, ..stretch };
        }
        self.stretch = Some(stretch);
    }

    /// The panels, side by side as far as they fit.
    pub(super) fn finish(mut self, end: &Retrace<'_>) -> String {
        let skipped = end.moves - self.told;
        match self.stretch.take() {
            Some(last) if self.panels.is_empty() && self.whole && last.state.board.shape().layers == 1 => {
                let window = Window::around(Point::default(), self.size, last.state.board.shape());
                self.panels.push(self.painter.draw(&last.state, &window, &last.track, None));
            }
            Some(last) if skipped > 0 || self.panels.is_empty() => self.tell(&last),
            None if skipped > 0 => {
                self.add(&self.stretch_at(end), format!("the end, {} later", count_moves(skipped)));
            }
            _ => {}
        }
        let width = self.panels.iter().map(|panel| panel.width).max().unwrap_or(0);
        let abreast = ((self.painter.screen.width + GAP.len()) / (width + GAP.len())).max(1);
        let line = |panels: &[Panel], row: usize| {
            let padded = |panel: &Panel| match panel.lines.get(row) {
                Some(line) => line.clone() + &" ".repeat(width - panel.width),
                None => " ".repeat(width),
            };
            panels.iter().map(padded).collect::<Vec<_>>().join(GAP).trim_end().to_owned() + "\n"
        };
        let band = |panels: &[Panel]| {
            let height = panels.iter().map(|panel| panel.lines.len()).max().unwrap_or(0);
            (0..height).map(|row| line(panels, row)).collect::<String>()
        };
        self.panels.chunks(abreast).map(band).collect::<Vec<_>>().join("\n")
    }

    fn stretch_at(&self, now: &Retrace<'_>) -> Stretch {
        let track = self.painter.cast.here(&now.state).into_iter().collect();
        Stretch { track, state: now.state.clone(), moves: now.moves, cost: now.cost, wrote: false, shifted: false }
    }

    /// Whether `track` can go on to `cell` within one panel.
    fn admits(&self, track: &[Point], cell: Point) -> bool {
        let near = |other: &Point| {
            other.row.abs_diff(cell.row) < self.size.0 as u64 && other.col.abs_diff(cell.col) < self.size.1 as u64
        };
        track.iter().all(|other| *other != cell && near(other))
            && track.last().is_none_or(|last| last.layer == cell.layer)
    }

    fn tell(&mut self, stretch: &Stretch) {
        let mut title = match stretch.moves - self.told {
            0 => "the start".to_owned(),
            1 => format!("move {}", stretch.moves),
            _ => format!("moves {}–{}", self.told + 1, stretch.moves),
        };
        if stretch.cost != stretch.moves as i64 || (self.score == Score::Peak && stretch.moves > 0) {
            title += &format!(", {} {}", self.score.noun(), stretch.cost);
        }
        self.told = stretch.moves;
        self.add(stretch, title);
    }

    fn add(&mut self, stretch: &Stretch, title: String) {
        let shape = stretch.state.board.shape();
        if shape.cells() == 0 {
            return self.panels.push(Panel { lines: Vec::new(), width: 0 });
        }
        let focus = self.painter.focus(&stretch.state).unwrap_or(self.change);
        let middle = |part: fn(&Point) -> i64, size: usize| {
            let near = stretch.track.iter().map(part).filter(|other| other.abs_diff(part(&focus)) < size as u64);
            let (least, most) =
                near.fold((part(&focus), part(&focus)), |(least, most), at| (least.min(at), most.max(at)));
            (least + most + 1) / 2
        };
        let centre =
            Point::new(focus.layer, middle(|cell| cell.row, self.size.0), middle(|cell| cell.col, self.size.1));
        let window = Window::around(centre, self.size, shape);
        let grid = self.painter.draw(&stretch.state, &window, &stretch.track, None);

        let captions = [(title, Ink::Heading), (window.caption(shape), Ink::Faint)];
        let captions = captions.iter().filter(|(text, _)| !text.is_empty());
        let width = captions.clone().map(|(text, _)| text.width()).fold(grid.width, usize::max);
        let colour = self.painter.screen.colour;
        let captions = captions.map(|(text, ink)| ink.paint(text, colour) + &" ".repeat(width - text.width()));
        let lines = grid.lines.into_iter().map(|line| line + &" ".repeat(width - grid.width));
        self.panels.push(Panel { lines: captions.chain(lines).collect(), width });
    }
}
