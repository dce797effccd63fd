//! A game: the moves so far, what can be done next, and what each command does. It knows no terminal.

use std::rc::Rc;

use super::attempt::{Attempt, Fault, Stage};
use super::course::Course;
use super::hint::{Hint, hint};
use super::pointer;
use super::setup::Setup;
use crate::api::Options;
use crate::diagnostic::{Origin, Result};
use crate::eval::{Evaluator, State, Step};
use crate::solution::cast::Cast;
use crate::value::{Point, Value};

/// More than a person could look through.
const MAX_OFFERS: usize = 500;

/// What a player asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// An arrow key, as rows and columns.
    Steer(i8, i8),
    /// A pointer pressed on one cell and let go on another, or on the same. Cells are counted in reading order.
    Drag(usize, usize),
    /// Makes the legal move at this place in the list.
    Pick(usize),
    /// Selects the next legal move.
    Next,
    /// Selects the legal move before.
    Previous,
    /// Makes the selected move.
    Confirm,
    /// Takes back the last move.
    Undo,
    /// Takes back every move.
    Restart,
    /// Restarts from the next start, where starts look different.
    NextStart,
    /// Selects a best move.
    Hint,
}

/// One case, being played.
pub struct Game<'a> {
    pub(super) course: &'a Course<'a>,
    pub(super) cast: &'a Cast<'a>,
    pub(super) options: Options,
    pub(super) starts: &'a [Vec<State>],
    pub(super) start: usize,
    /// From the start to now; never empty.
    turns: Vec<Turn<'a>>,
    pub(super) selected: usize,
    /// Whether the last command was a hint that has selected a move.
    pub(super) is_hinted: bool,
    /// What the last command has to say, and whether it is a refusal.
    pub(super) message: Option<(String, bool)>,
}

pub(super) struct Turn<'a> {
    pub(super) attempt: Attempt<'a>,
    /// The legal moves, and the illegal ones that an arrow key or a pointer could mean.
    pub(super) legal: Vec<Offer>,
    pub(super) barred: Vec<Offer>,
    /// The cost, if the goal is met.
    pub(super) result: Option<i64>,
    /// The moves so far are the engine's own.
    on_route: bool,
    /// The last hint's path, and how many of its moves have been made, if no other has. Paths may be equally good
    /// without getting nearer, so a fresh search after each move could lead round in a circle.
    plan: Option<(Rc<[String]>, usize)>,
}

#[derive(Clone)]
pub(super) struct Offer {
    pub(super) step: Step,
    pub(super) written: String,
    pub(super) arrow: Option<Point>,
    /// Where a legal move takes `here`, if that is elsewhere.
    pub(super) target: Option<Point>,
}

impl<'a> Game<'a> {
    /// A game at its first start. Each command has the limits of `options` anew.
    ///
    /// # Errors
    /// The spec fails on the start.
    pub fn new(setup: &'a Setup<'a>, options: &Options) -> Result<Game<'a>> {
        let Setup { course, cast, starts, .. } = setup;
        let mut game = Game {
            course,
            cast,
            options: options.clone(),
            starts,
            start: 0,
            turns: Vec::new(),
            selected: 0,
            is_hinted: false,
            message: None,
        };
        game.begin(0)?;
        game.message =
            course.solved.as_ref().err().map(|error| (format!("The best is unknown: {}", game.quote(error)), true));
        Ok(game)
    }

    /// Does what the player asks. Whatever goes wrong becomes a message, and leaves the game as it was.
    pub fn obey(&mut self, command: Command) {
        (self.message, self.is_hinted) = (None, false);
        if let Err(error) = self.try_to_obey(command) {
            self.message = Some((self.quote(&error), true));
        }
    }

    pub(super) fn now(&self) -> &Turn<'a> {
        self.turns.last().expect("a game has its first turn")
    }

    /// The turn before the last move.
    pub(super) fn before(&self) -> Option<&Turn<'a>> {
        self.turns.iter().nth_back(1)
    }

    /// Whether the arrow keys make moves. Otherwise they go through the list.
    pub(super) fn steers(&self) -> bool {
        self.now().legal.iter().chain(&self.now().barred).any(|offer| offer.arrow.is_some())
    }

    fn try_to_obey(&mut self, command: Command) -> Result<()> {
        let count = self.now().legal.len();
        match command {
            Command::Steer(rows, cols) if self.steers() => {
                let arrow = Some(Point::flat(rows.into(), cols.into()));
                let mut offers = self.now().legal.iter().chain(&self.now().barred);
                match offers.find(|offer| offer.arrow == arrow).cloned() {
                    Some(offer) => self.make(&offer)?,
                    None => self.message = Some(("No move goes that way now.".to_owned(), true)),
                }
            }
            Command::Steer(rows, cols) => {
                self.try_to_obey(if rows + cols > 0 { Command::Next } else { Command::Previous })?
            }
            Command::Drag(from, to) => match &pointer::meant(self, from, to)?[..] {
                [] => self.message = Some(("No move goes there now.".to_owned(), true)),
                [offer] => self.make(offer)?,
                several => {
                    let written: Vec<&str> = several.iter().map(|offer| offer.written.as_str()).collect();
                    self.selected = self.now().legal.iter().position(|own| own.written == written[0]).unwrap_or(0);
                    let choices = crate::solution::clip(&written.join(" or "), 120);
                    self.message = Some((format!("That could be {choices}. Choose one from the list."), false));
                }
            },
            Command::Next => self.selected = (self.selected + 1) % count.max(1),
            Command::Previous => self.selected = self.selected.checked_sub(1).unwrap_or(count.saturating_sub(1)),
            Command::Confirm => self.try_to_obey(Command::Pick(self.selected))?,
            Command::Pick(place) => self.now().legal.get(place).cloned().map_or(Ok(()), |offer| self.make(&offer))?,
            Command::Undo => self.rewind(self.turns.len() - 1),
            Command::Restart => self.rewind(1),
            Command::NextStart if self.starts.len() > 1 => self.begin((self.start + 1) % self.starts.len())?,
            Command::NextStart => {}
            Command::Hint => self.message = Some((self.hint()?, false)),
        }
        Ok(())
    }

    fn rewind(&mut self, turns: usize) {
        self.turns.truncate(turns.max(1));
        self.selected = 0;
    }

    fn begin(&mut self, start: usize) -> Result<()> {
        let budget = self.options.budget();
        let evaluator = &mut self.course.evaluator(&budget);
        let attempt = Attempt::new(self.course, evaluator, self.starts[start].iter().cloned())?;
        self.turns = vec![self.turn(attempt.expect("a group has a start"), start == 0, evaluator)?];
        (self.start, self.selected) = (start, 0);
        Ok(())
    }

    fn make(&mut self, offer: &Offer) -> Result<()> {
        let budget = self.options.budget();
        let evaluator = &mut self.course.evaluator(&budget);
        let mut attempt = self.now().attempt.clone();
        let on_route = self.now().on_route && self.course.moves().get(attempt.moves) == Some(&offer.written);
        attempt.restore_locals(self.course, evaluator);
        attempt.take(self.course, evaluator, offer.step.mv, &offer.written)??;
        self.message = attempt.astray(evaluator)?.map(|fault| (self.quote(&fault), true));
        let plan = self.now().plan.clone().filter(|(path, made)| path.get(*made) == Some(&offer.written));
        let plan = plan.map(|(path, made)| (path, made + 1));
        self.turns.push(Turn { plan, ..self.turn(attempt, on_route, evaluator)? });
        self.selected = 0;
        Ok(())
    }

    fn turn(&self, attempt: Attempt<'a>, on_route: bool, evaluator: &mut Evaluator<'_>) -> Result<Turn<'a>> {
        let moves = match &attempt.stage {
            Stage::Forced { steps, .. } => std::slice::from_ref(&self.course.step(steps.start).mv),
            _ => attempt.usable(self.course),
        };
        let (mut legal, mut barred) = (Vec::<Offer>::new(), Vec::new());
        for runner in &attempt.runners {
            evaluator.each_step(moves, &mut &runner.state, &mut |evaluator, step, _| {
                let written = evaluator.written_move(step)?;
                if legal.iter().any(|offer| offer.written == written) {
                    return Ok(None);
                }
                let mut next = runner.clone();
                // A move that fails with an error stays on offer: making it shows the error.
                let allowed =
                    attempt.advance(self.course, evaluator, step, &mut next).map_or(true, |made| made.is_ok());
                let shift = self.cast.here(&next.state).zip(self.cast.here(&runner.state));
                let offer = Offer {
                    step: step.clone(),
                    written,
                    target: shift.filter(|(to, from)| allowed && to != from).map(|(to, _)| to),
                    arrow: arrow(step, shift.and_then(|(to, from)| to.checked_sub(from))),
                };
                if allowed {
                    legal.push(offer);
                } else if barred.len() < MAX_OFFERS * (1 + usize::from(offer.arrow.is_some())) {
                    barred.push(offer);
                }
                Ok((legal.len() >= MAX_OFFERS).then_some(()))
            })?;
        }
        // Runners find moves in different orders; the list should not.
        if attempt.runners.len() > 1 {
            legal.sort_by_key(|offer| (offer.step.mv, offer.arrow));
        }
        let result = attempt.result(self.course, evaluator)?;
        Ok(Turn { attempt, legal, barred, result, on_route, plan: None })
    }

    fn hint(&mut self) -> Result<String> {
        let Turn { attempt, legal, on_route, plan, .. } = self.turns.last_mut().expect("a game has its first turn");
        let mut select = |written: &String| {
            self.selected = legal.iter().position(|offer| offer.written == *written).unwrap_or(0);
            self.is_hinted = true;
            format!("Hint: {written}.")
        };
        let own = self.course.moves().get(attempt.moves).filter(|_| *on_route);
        if let Some(written) = own.or(plan.as_ref().and_then(|(path, made)| path.get(*made))) {
            return Ok(select(written));
        }
        Ok(match hint(self.course, attempt, &self.options)? {
            Hint::Moves(path) => select(&plan.insert((path.into(), 0)).0[0]),
            Hint::Stop => "Hint: no move improves on stopping here.".to_owned(),
            Hint::Lost if self.course.scripted => "Hint: this is off the script's path. Undo.".to_owned(),
            Hint::Lost => "Hint: the goal cannot be reached from here.".to_owned(),
        })
    }

    /// A diagnostic in a line or two, with the spec's own words in place of labels.
    fn quote(&self, error: &Fault) -> String {
        let labels = error.labels().iter().filter(|label| label.origin() == Origin::Spec);
        let quoted = labels.enumerate().filter_map(|(place, label)| {
            let text = self.course.spec.text();
            let words = text.get(label.range())?.split_whitespace().collect::<Vec<_>>().join(" ");
            let line = text[..label.range().start].matches('\n').count() + 1;
            let (place, words) =
                (if place == 0 { format!("line {line}: ") } else { String::new() }, crate::solution::clip(&words, 60));
            Some(format!("{place}`{words}` {}", label.text()))
        });
        [error.message().to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join("; ")
    }
}

/// The arrow key for a step: its one direction, or else the way that it shifts `here`.
fn arrow(step: &Step, shift: Option<Point>) -> Option<Point> {
    let mut dirs = step.arguments.iter().filter(|argument| matches!(argument, Value::Dir(_)));
    let way = match (dirs.next(), step.arguments.len()) {
        (Some(dir), 1) => dir.point(),
        (None, 0) => shift?,
        _ => return None,
    };
    Some(Point::new(way.layer, way.row.signum(), way.col.signum())).filter(|way| Point::ORTHOGONAL.contains(way))
}
