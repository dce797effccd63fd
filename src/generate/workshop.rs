//! Makes one valid input: draws each block, repairs it, and starts afresh when the repair gets nowhere.

use std::ops::Range;

use super::dice::Dice;
use super::draft::{Draft, Scope};
use super::fit::{Cut, shortened};
use super::plan::{Block, Cases, Plan, Size};
use super::wishes::{MOST, Wishes};
use super::write::write;
use super::{Scale, failure, texture};
use crate::Engine;
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval::Evaluator;
use crate::value::{Board, Point};

/// Cells looked over, or the like, in fresh starts that came to nothing, before giving up.
const PATIENCE: u64 = 12_000_000;
/// On a large board, a single search can use this up.
const MOST_OVERRUN: u64 = 200_000_000;
/// Fresh starts made however much each costs, and however little.
const ATTEMPTS: Range<u64> = 24..2_000;
/// Fresh starts of one case, before what the cases share is drawn again.
const ATTEMPTS_PER_CASE: Range<u64> = 4..60;
/// Fresh starts for an input that has a wished form. If they fail, another form is likelier to succeed than more of them.
const WISHED_ATTEMPTS: Range<u64> = 1..2;
/// Fresh starts that keep the sizes drawn.
const ATTEMPTS_AT_ONE_SIZE: u64 = 10;
/// How much longer the sides may get in later starts.
const MOST_GROWTH: u64 = 60;
/// Up to here the plain evaluator is quick enough, and it counts its work alike in every build.
const SMALL_BOARD: usize = 2_500;

pub(super) struct Workshop<'w> {
    pub(super) plan: &'w Plan<'w>,
    pub(super) dice: Dice,
    pub(super) scale: Scale,
    /// The work done so far. It stands in for time, which would make a seed's input depend on the machine.
    pub(super) effort: u64,
    wasted: u64,
    /// The work spent on `expect`s that could not be checked within their ration.
    pub(super) overrun: u64,
    /// Whether a repair may change any size. It may only once the sizes that were drawn have often failed.
    pub(super) may_resize: bool,
    pub(super) wishes: Wishes,
    /// Whether an integer has been wished to the end of its range, and has not got there.
    pub(super) has_missed_end: bool,
    /// Whether an empty cell is always written alike, where the spec has several ways. That is easier on the eye.
    pub(super) has_one_floor: bool,
    /// The places that the last pattern has for cells that are read, the first one last.
    pub(super) ends: Vec<Point>,
}

/// An input, both as values and as text.
#[derive(Clone)]
pub(super) struct Sample {
    pub(super) draft: Draft,
    pub(super) text: String,
}

impl<'w> Workshop<'w> {
    pub(super) fn new(plan: &'w Plan<'w>, seed: u64, scale: Scale) -> Workshop<'w> {
        let (dice, wishes, ends) = (Dice::new(seed), Wishes::default(), Vec::new());
        Workshop {
            plan,
            dice,
            scale,
            effort: 0,
            wasted: 0,
            overrun: 0,
            may_resize: false,
            wishes,
            has_missed_end: false,
            has_one_floor: false,
            ends,
        }
    }

    pub(super) fn any_sample(&mut self) -> Result<Sample> {
        self.sample(ATTEMPTS)
    }

    /// A valid input as wished, if one comes easily.
    pub(super) fn wished(&mut self, wishes: Wishes) -> Option<Sample> {
        (self.wishes, self.wasted, self.overrun) = (wishes, 0, 0);
        let sample = self.sample(WISHED_ATTEMPTS);
        (self.wishes, self.may_resize) = (Wishes::default(), false);
        sample.ok()
    }

    fn sample(&mut self, attempts: Range<u64>) -> Result<Sample> {
        let per_case = if attempts == WISHED_ATTEMPTS && self.wishes.cases == Some(1) {
            WISHED_ATTEMPTS
        } else {
            ATTEMPTS_PER_CASE
        };
        let input = self.persist(attempts, |workshop| {
            let plan = workshop.plan;
            let mut draft = Draft { shared: workshop.fresh(&plan.shared, &Scope::default())?, cases: Vec::new() };
            if let Some(cases) = &plan.cases {
                let count = workshop.case_count(cases, &draft.shared)?;
                let count =
                    count.unwrap_or_else(|| workshop.wished_size(Size::Cases, workshop.wishes.cases, 1, None) as usize);
                for done in 0..count {
                    let outer = draft.shared.before_case(plan.model, done);
                    let case = workshop.persist(per_case.clone(), |shop| shop.fresh(&cases.block, &outer))?;
                    failure::check_cells(count.saturating_mul(case.bulk().max(16)))?;
                    draft.cases.push(case);
                }
            }
            let text = workshop.text(&draft);
            workshop
                .validate(&draft, &text)
                .map_err(|error| if is_fatal(&error) { error } else { failure::refused(error) })?;
            Ok(Sample { draft, text })
        });
        input.map_err(|error| match error.cause() {
            Cause::Spec if !self.plan.settings.is_empty() => {
                error.with_note("the values that were set may rule it out")
            }
            _ => error,
        })
    }

    pub(super) fn text(&mut self, draft: &Draft) -> String {
        let closing = self.plan.cases.as_ref().and_then(|cases| cases.closing.as_ref());
        // With dice of its own, so that one draft has one text.
        let mut closer = Workshop::new(self.plan, 0, Scale::UpTo(1));
        let outer = draft.shared.before_case(self.plan.model, draft.cases.len());
        let closing = closing.and_then(|block| closer.fresh(block, &outer).ok());
        write(self.plan, draft, closing.as_ref())
    }

    pub(super) fn validate(&self, draft: &Draft, text: &str) -> Result<()> {
        let engine = engine_for(draft.scopes().map(Scope::cells).max().unwrap_or(0));
        let ration = draft.scopes().map(|scope| ration(scope.bulk() + draft.shared.bulk())).sum::<u64>() * 2;
        self.plan.spec.validate(text, &self.plan.options.clone().engine(engine).ration(ration))
    }

    /// The draft with its text. It has not been validated.
    pub(super) fn written(&mut self, draft: Draft) -> Sample {
        Sample { text: self.text(&draft), draft }
    }

    /// The draft with a new version of one scope, fitted, and with the cases fitted to that. With `repair`, each is also
    /// repaired in so many steps.
    pub(super) fn mended(
        &mut self,
        old: &Draft,
        case: Option<usize>,
        scope: &Scope,
        cut: Cut,
        repair: Option<usize>,
    ) -> Option<Draft> {
        let (plan, mut draft) = (self.plan, old.clone());
        let mend = |workshop: &mut Workshop<'w>, block: &Block<'w>, outer: &Scope, scope: &Scope| {
            let scope = workshop.fit(block, outer, scope, cut).ok()?;
            match repair {
                Some(steps) => workshop.repair(block, outer, scope, steps).ok(),
                None => Some(scope),
            }
        };
        let outer = case.map(|done| old.shared.before_case(plan.model, done));
        *draft.scope_mut(case) = mend(self, plan.block(case), &outer.unwrap_or_default(), scope)?;
        if let (None, Some(cases)) = (case, &plan.cases) {
            let count = self.case_count(cases, &draft.shared).ok()?.unwrap_or(usize::MAX);
            let kept = shortened(&old.cases, count, cut.item).enumerate();
            let mended =
                kept.map(|(done, case)| mend(self, &cases.block, &draft.shared.before_case(plan.model, done), case));
            draft.cases = mended.collect::<Option<_>>()?;
        }
        Some(draft)
    }

    /// A new board of the same shape.
    pub(super) fn refilled(&mut self, board: &Board) -> Board {
        texture::fill(board.shape(), self.plan.palette(board.kind()), &self.plan.model.symbols, &mut self.dice)
    }

    /// `None` if the input does not say.
    pub(super) fn case_count(&self, cases: &Cases<'w>, shared: &Scope) -> Result<Option<usize>> {
        let Some(count) = cases.count else { return Ok(None) };
        let budget = self.budget([shared]);
        super::fit::amount(&mut self.evaluator(&budget, [shared]), count).map(Some)
    }

    fn fresh(&mut self, block: &Block<'w>, outer: &Scope) -> Result<Scope> {
        let scope = self.fit(block, outer, &Scope::default(), Cut::default())?;
        let steps = (600_000 / (scope.bulk() + outer.bulk() + 1)).clamp(12, 150);
        self.repair(block, outer, scope, steps)
    }

    /// Tries again and again, with ever larger sizes in case the small ones allow no input.
    fn persist<T>(&mut self, attempts: Range<u64>, attempt: impl Fn(&mut Workshop<'w>) -> Result<T>) -> Result<T> {
        let (scale, mut failures) = (self.scale, Vec::new());
        for tried in 0..attempts.end {
            self.may_resize = tried >= ATTEMPTS_AT_ONE_SIZE;
            if let Scale::UpTo(side) = scale {
                self.scale = Scale::UpTo(side + self.dice.up_to((tried / 2).min(MOST_GROWTH)));
            }
            let before = (self.effort, self.wasted);
            let outcome = attempt(self);
            self.scale = scale;
            match outcome {
                Err(error) if !is_fatal(&error) => failures.push(error),
                outcome => return outcome,
            }
            self.wasted = before.1 + self.effort - before.0;
            if self.overrun > MOST_OVERRUN || (self.wasted > PATIENCE && tried >= attempts.start) {
                break;
            }
        }
        Err(failure::commonest(failures))
    }

    pub(super) fn budget<const N: usize>(&self, scopes: [&Scope; N]) -> Budget {
        self.plan.options.clone().ration(ration(scopes.map(Scope::bulk).iter().sum())).budget()
    }

    /// An evaluator that sees the values of `scopes`.
    pub(super) fn evaluator<'e, const N: usize>(&self, budget: &'e Budget, scopes: [&Scope; N]) -> Evaluator<'e>
    where
        'w: 'e,
    {
        let mut evaluator = self.plan.spec.evaluator(budget, engine_for(scopes.map(Scope::cells).iter().sum()));
        scopes.iter().for_each(|scope| scope.load(&mut evaluator));
        evaluator
    }

    /// The size that is wished for, as far as it lies within these; without a wish, one that suits the scale.
    pub(super) fn wished_size(&mut self, size: Size, wish: Option<i64>, least: i64, most: Option<i64>) -> i64 {
        match wish {
            Some(MOST) => largest(size, least, most),
            Some(wish) => wish.max(least).min(most.unwrap_or(MOST)),
            None => self.size(size, least, most),
        }
    }

    /// A size of at least `least`, to suit the scale.
    pub(super) fn size(&mut self, size: Size, least: i64, most: Option<i64>) -> i64 {
        let side = match self.scale {
            Scale::Largest => return largest(size, least, most),
            Scale::UpTo(side) => side as i64,
        };
        let usual = match size {
            Size::Side => side,
            Size::Layers => (side / 3).max(2),
            Size::Items => side,
            Size::Cases => 4,
        };
        let top = usual.max(least.saturating_add(usual / 3)).min(most.unwrap_or(i64::MAX));
        // Mostly near the top, where there is room for something to happen; now and then a sliver.
        match self.dice.below(10) {
            0 => least.max(top.min(1)),
            1..=3 => self.dice.between(least, top),
            4 => top,
            _ if size == Size::Cases => self.dice.between(least.max(top.min(1)), top),
            _ => self.dice.between(least.max(top - top / 3), top),
        }
    }
}

fn largest(size: Size, least: i64, most: Option<i64>) -> i64 {
    most.unwrap_or(least.max(if size == Size::Side || size == Size::Items { 100 } else { 10 }))
}

/// Whether trying something else is no answer to the error: the user has had enough, or the machine has.
pub(super) fn is_fatal(error: &Diagnostic) -> bool {
    matches!(error.code(), "interrupted" | "memory-limit")
}

pub(super) fn engine_for(cells: usize) -> Engine {
    if cells <= SMALL_BOARD { Engine::Reference } else { Engine::Generic }
}

/// The work allowed for the `expect`s of one case.
fn ration(bulk: usize) -> u64 {
    2_000_000 + 1_000 * bulk as u64
}
