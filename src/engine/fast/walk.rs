//! What a kernel finds.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::{Evaluator, Leg, Route, State, Step, Steps};
use crate::model::VarId;
use crate::value::{Point, Shape, Value};

/// An orthogonal step, in one byte: a walk may have millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Up,
    Left,
    Right,
    Down,
}

impl Heading {
    pub(super) const ALL: [Heading; 4] = [Heading::Up, Heading::Left, Heading::Right, Heading::Down];

    pub(super) fn dir(self) -> Point {
        Point::ORTHOGONAL[self as usize]
    }

    /// The step of a spec whose only move takes a direction.
    pub(super) fn step(self) -> Step {
        Step { mv: 0, arguments: [Value::Dir(self.dir())].into() }
    }

    /// What the step adds to a cell's index.
    pub(super) fn offset(self, shape: Shape) -> isize {
        let dir = self.dir();
        dir.row as isize * shape.stride() as isize + dir.col as isize
    }
}

#[derive(Debug, Default)]
pub(super) struct Walk {
    pub(super) cost: u64,
    /// Empty unless the moves were wanted.
    pub(super) headings: Vec<Heading>,
}

impl Walk {
    /// The path, given the step that takes each heading.
    pub(super) fn steps(&self, step: impl Fn(Heading) -> Step, budget: &Budget) -> Result<Steps> {
        budget.reserve(self.headings.len() * size_of::<u32>())?;
        // A heading that is never taken gets no number, since its step would be written out for nothing.
        let (mut steps, mut numbers) = (Steps::default(), [None; 4]);
        for &heading in &self.headings {
            let number = *numbers[heading as usize].get_or_insert_with(|| steps.number(step(heading)));
            steps.push_number(number);
        }
        Ok(steps)
    }

    /// Adds `count` steps in a straight line.
    pub(super) fn extend(&mut self, heading: Heading, count: usize, with_moves: bool) {
        self.cost += count as u64;
        if with_moves {
            self.headings.extend(std::iter::repeat_n(heading, count));
        }
    }
}

/// The variables of a state, from each one's value.
pub(super) fn vars<const N: usize>(mut values: [(VarId, Value); N]) -> Vec<Value> {
    values.sort();
    values.map(|(_, value)| value).into()
}

/// The route of `legs`, on the board as read; `None` if there are none.
pub(super) fn route(evaluator: &Evaluator<'_>, legs: Vec<Leg>, steps: Steps) -> Option<Route> {
    Some(Route { start: State { vars: legs.first()?.vars.clone(), board: evaluator.board.clone() }, legs, steps })
}
