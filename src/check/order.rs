//! What each part of a spec needs: the order of the `let`s, their cycles, and what the input may use when.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::{Checker, Context};
use super::holes::Fact;
use super::names::EntryId;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{self, MoveId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// An index into `Checker::lets`.
    Let(usize),
    Move(MoveId),
    State,
    After,
    Read(EntryId),
    Board,
    /// Whatever needs this holds a query.
    Search,
    /// Whatever needs this has a deadline.
    Deadline,
    /// Whatever needs this has a `wait until`.
    Wait,
}

#[derive(Clone, Copy)]
pub(super) struct Need {
    pub(super) part: Part,
    pub(super) span: Span,
    /// The outermost call that the use is reached through.
    call: Option<Span>,
}

impl Need {
    /// Where the need shows in the text of the part that has it.
    fn site(&self) -> Span {
        self.call.unwrap_or(self.span)
    }
}

impl Checker<'_> {
    pub(super) fn need(&mut self, part: Part, span: Span) {
        if let Part::Move(id) = part {
            self.used_moves[id] = true;
        }
        self.needs.push(Need { part, span, call: self.calls.first().map(|call| call.span) });
    }

    pub(super) fn need_board(&mut self, span: Span) {
        if self.board.is_some() {
            self.need(Part::Board, span);
        } else if self.spec.damaged || self.diagnostics.iter().any(|diagnostic| diagnostic.code() == "no-board") {
        } else if !self.holes.knows(Fact::MakesBoard) {
            self.report(
                Diagnostic::spec("no-board", "the spec has no board")
                    .at(span, "this needs one")
                    .with_help("read it with `input { grid }`, or make one with `input { grid 8 by 8 filled '.' }`"),
            );
        } else if matches!(self.context, Context::Let | Context::Start(_)) && self.source(span) != "top_left" {
            self.report(
                Diagnostic::spec("no-board", format!("there is no board yet in {}", self.context.noun()))
                    .at(span, "this sees a board of no cells")
                    .with_help("compute it, or assign the variable, in the script after `grid = …`")
                    .warning(),
            );
        }
    }

    fn needs_of(&self, part: Part) -> &[Need] {
        self.graph.get(&part).map_or(&[], Vec::as_slice)
    }

    /// Puts the `let`s into the model, each after those that it needs, and gives each one's place there.
    pub(super) fn order_lets(&mut self) -> Vec<usize> {
        let mut places = vec![0; self.lets.len()];
        // A part is here once it is entered, and true once it is finished.
        let mut finished = FxHashMap::default();
        for root in (0..self.lets.len()).map(Part::Let) {
            // Each part on the way down, with the number of its needs that have been followed.
            let mut path = if *finished.entry(root).or_insert(false) { Vec::new() } else { vec![(root, 0)] };
            let mut reported = false;
            while let Some((part, followed)) = path.last_mut() {
                let (part, need) = (*part, self.needs_of(*part).get(*followed).copied());
                *followed += 1;
                match need.map(|need| (need.part, finished.get(&need.part).copied())) {
                    Some((next, None)) => {
                        finished.insert(next, false);
                        path.push((next, 0));
                    }
                    Some((next, Some(false))) if !std::mem::replace(&mut reported, true) => {
                        self.report_cycle(&path[path.iter().position(|(part, _)| *part == next).unwrap_or(0)..]);
                    }
                    Some(_) => {}
                    None => {
                        finished.insert(part, true);
                        path.pop();
                        if let Part::Let(place) = part {
                            places[place] = self.model.lets.len();
                            let (global, value) = (self.lets[place].global, self.lets[place].value.take());
                            self.model.lets.extend(value.map(|value| model::Let { global, value }));
                        }
                    }
                }
            }
        }
        places
    }

    fn report_cycle(&mut self, cycle: &[(Part, usize)]) {
        let culprit = cycle.iter().map(|(part, _)| *part).find(|part| matches!(part, Part::Let(_)));
        let message = format!("{} depends on itself", self.part_name(culprit.unwrap_or(cycle[0].0)));
        let mut diagnostic = Diagnostic::spec("cycle", message);
        let mut help = "a `let` is computed once, from values that are known before it";
        for &(part, followed) in cycle {
            let need = self.needs_of(part)[followed - 1];
            let (user, used) = (self.part_name(part), self.part_name(need.part));
            let searches = !matches!(need.part, Part::Let(_));
            let verb = if searches { "searches with" } else { "uses" };
            diagnostic = diagnostic.at(need.site(), format!("{user} {verb} {used}"));
            if need.call.is_some() {
                diagnostic = diagnostic.at(need.span, "through this");
            }
            match need.part {
                Part::Move(_) => help = "a query tries every move, unless `using` names the ones that it needs",
                Part::State | Part::After => {
                    help = "every query depends on `state` and `after`, so they cannot use its result"
                }
                _ => {}
            }
        }
        self.report(diagnostic.with_help(help));
    }

    fn part_name(&self, part: Part) -> String {
        match part {
            Part::Let(place) => format!("`{}`", self.name_of(self.lets[place].entry)),
            Part::Move(id) => format!("the move `{}`", self.model.moves[id].name),
            Part::Read(entry) => format!("`{}`", self.name_of(entry)),
            Part::State => "`state`".to_owned(),
            Part::After => "`after`".to_owned(),
            Part::Board | Part::Search | Part::Deadline | Part::Wait => "the board".to_owned(),
        }
    }

    /// Takes the needs of an expression of the input, at `span`, and gives all the parts that it needs, directly or
    /// not. Reports one that has not been read by then, or whose case is over.
    pub(super) fn settle_needs(&mut self, span: Span) -> FxHashSet<Part> {
        let mut parts = FxHashSet::default();
        for direct in std::mem::take(&mut self.needs) {
            let mut pending = vec![direct];
            while let Some(need) = pending.pop() {
                if !self.may_copy(1, span) || !parts.insert(need.part) {
                    continue;
                }
                pending.extend(self.needs_of(need.part));
                let read = match need.part {
                    Part::Read(entry) => Some(self.names.entries[entry].source),
                    Part::Board => self.board,
                    _ => None,
                };
                let is_gone = |read: &Span| self.finished_cases.is_some_and(|cases| cases.to(*read) == cases);
                if let Some(read) = read.filter(|read| read.end > span.start || is_gone(read)) {
                    self.report_unread(direct, need, read, is_gone(&read));
                }
            }
        }
        parts
    }

    fn report_unread(&mut self, direct: Need, need: Need, read: Span, is_gone: bool) {
        // Moving one line mends all the uses of what it reads.
        let column = self.source(Span::new(0, read.start)).bytes().rev().take(200).position(|byte| byte == b'\n');
        if !self.late_lines.insert(column.map_or(0, |column| read.start - column)) {
            return;
        }
        let (fault, help) = match is_gone {
            true => ("belongs to one case, and is needed after them all", "move this line into `cases`"),
            false => (
                "is needed before it has been read",
                "the input is read from top to bottom, and each line can use only what was read before it",
            ),
        };
        let message = format!("{} {fault}", self.part_name(need.part));
        let mut diagnostic = Diagnostic::spec("not-read-yet", message).at(direct.site(), "needed here");
        if need.span != direct.site() {
            diagnostic = diagnostic.at(need.span, "through this");
        }
        self.report(diagnostic.at(read, "it is read here").with_help(help));
    }
}
