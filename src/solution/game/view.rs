//! A game as lines of text that fit the screen.

use super::attempt::Stage;
use super::play::{Game, Offer};
use crate::solution::scene::alternatives;
use crate::solution::text::{Ink, Painter, Screen, Window, arrow, first_change, wrap};
use crate::solution::{clip, count_moves, printable};
use crate::value::Point;

/// The moves that have a digit for a key.
const NUMBERED: usize = 9;
/// The most lines for the list of moves and for a message. The board keeps its place whatever they need.
const LIST_LINES: usize = 3;
const MESSAGE_LINES: usize = 3;

impl Game<'_> {
    /// What to show on a screen of `height` lines.
    pub fn view(&self, screen: Screen, height: usize) -> Vec<String> {
        let state = &self.now().attempt.leader().state;
        let fit = |text: &str| clip(&printable(text), screen.width.saturating_sub(1));
        let painter = Painter::new(self.cast, &state.board, screen);
        let keys = wrap(&self.keys(), "   ", screen.width);

        let shape = state.board.shape();
        let rows = height.saturating_sub(7 + LIST_LINES + MESSAGE_LINES + keys.len()).max(3);
        let change = || first_change(&self.before()?.attempt.leader().state.board, &state.board);
        let window =
            Window::around(painter.focus(state).or_else(change).unwrap_or_default(), (rows, painter.cols()), shape);
        let target = match &self.now().attempt.stage {
            Stage::Seek { target, .. } => self.cast.here(target),
            _ => None,
        };
        let mut lines =
            vec![Ink::Heading.paint(&fit(&format!("{}: {}", self.course.spec.title(), self.score())), screen.colour)];
        lines.push(Ink::Faint.paint(&fit(&window.caption(shape)), screen.colour));
        lines.extend(painter.draw(state, &window, &[], target).lines);
        lines.extend([String::new(), painter.legend() + if target.is_some() { "   ◄ where `seek` goes" } else { "" }]);
        lines.extend([fit(&self.variables()), String::new()]);
        lines.extend(self.list(screen));

        let (message, refused) = self.message.clone().unwrap_or_else(|| (self.standing(), false));
        let message = message + if self.is_hinted { " Enter makes it." } else { "" };
        let words: Vec<String> = message.split(' ').map(fit).collect();
        let ink = if refused { Ink::Fault } else { Ink::Route };
        let mut message: Vec<_> =
            wrap(&words, " ", screen.width).iter().map(|line| ink.paint(line, screen.colour)).collect();
        message.resize(MESSAGE_LINES, String::new());
        lines.extend(message.into_iter().chain(keys.iter().map(|line| Ink::Faint.paint(line, screen.colour))));
        if lines.len() > height {
            lines.retain(|line| !line.is_empty());
        }
        lines.truncate(height);
        lines
    }

    /// How the game stands, in one line.
    pub fn summary(&self) -> String {
        let solved = if self.now().result.is_some() && self.has_goal() { "solved" } else { "stopped" };
        format!("{solved} after {}", self.score())
    }

    pub(super) fn has_goal(&self) -> bool {
        self.course.scripted || self.course.quest.has_goal()
    }

    pub(super) fn score(&self) -> String {
        let now = self.now();
        let cost = now.result.unwrap_or(now.attempt.leader().cost);
        let best = match (self.course.best, &self.course.solved) {
            (Some(best), _) => format!("best {best}"),
            (None, Ok(case)) => format!("answer {}", printable(&clip(&case.output().trim().replace('\n', " "), 24))),
            (None, Err(_)) => "best unknown".to_owned(),
        };
        format!("{}, {} {cost}, {best}", count_moves(now.attempt.moves), self.course.score().noun())
    }

    pub(super) fn standing(&self) -> String {
        let (now, score) = (self.now(), self.course.score().noun());
        match (now.result.filter(|_| self.has_goal() || now.legal.is_empty()), self.course.best) {
            (Some(cost), Some(best)) if cost == best => format!("Solved, at the best {score}."),
            (Some(cost), Some(best)) => format!("Solved at {score} {cost}. The best is {best}."),
            (Some(cost), None) if self.has_goal() => format!("Solved at {score} {cost}."),
            _ if now.legal.is_empty() => "No move is legal. Undo, or restart.".to_owned(),
            _ => String::new(),
        }
    }

    /// Each variable, with every value that it may still have.
    fn variables(&self) -> String {
        let (model, runners) = (self.course.spec.model(), &self.now().attempt.runners);
        let entry = |(var, variable): (usize, &crate::model::Variable)| {
            format!("{} = {}", variable.name, alternatives(model, runners.iter().map(|runner| &runner.state.vars[var])))
        };
        let on_show =
            |(var, _): &(usize, _)| !self.cast.pieces.iter().any(|piece| piece.var == *var && piece.is_all_drawn);
        model.state.iter().enumerate().filter(on_show).map(entry).collect::<Vec<_>>().join("   ")
    }

    /// The lines of the legal moves that are round the selected one.
    fn list(&self, screen: Screen) -> Vec<String> {
        const SELECTED: &str = "▸";
        let legal = &self.now().legal;
        let entry = |(place, offer): (usize, &Offer)| {
            let owns_arrow = |_: &Point| legal.iter().position(|other| other.arrow == offer.arrow) == Some(place);
            let key = match offer.arrow.filter(owns_arrow) {
                Some(way) => format!("{} ", arrow(Point::STILL, way)),
                None if place < NUMBERED => format!("{} ", place + 1),
                None => String::new(),
            };
            let mark = if place == self.selected { SELECTED } else { " " };
            format!("{mark}{key}{}", clip(&printable(&offer.written), screen.width.saturating_sub(5)))
        };
        let lines = wrap(&legal.iter().enumerate().map(entry).collect::<Vec<_>>(), "  ", screen.width);
        let selected = lines.iter().position(|line| line.contains(SELECTED)).unwrap_or(0);
        let mut lines: Vec<String> = lines.into_iter().skip(selected / LIST_LINES * LIST_LINES).collect();
        lines.resize(LIST_LINES, String::new());
        lines
    }

    fn keys(&self) -> Vec<String> {
        let arrows = if self.steers() { "arrows move" } else { "arrows select" };
        let mut keys =
            [arrows, "Tab next", "Enter make", "u undo", "r restart", "h hint", "q quit"].map(String::from).to_vec();
        if self.starts.len() > 1 {
            keys.push(format!("s start {} of {}", self.start + 1, self.starts.len()));
        }
        keys
    }
}
