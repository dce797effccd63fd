//! Local search for a scope that meets its goals. An edit that surely mends some part of a condition is always kept,
//! even if it breaks another; a guess is kept if the goals are no further off, and rarely otherwise.

use super::draft::Scope;
use super::failure;
use super::gap::{Gap, Gauge};
use super::plan::{Block, Goal};
use super::workshop::{Workshop, is_fatal};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval::Evaluator;
use crate::value::Value;

/// Searches are costly, so a repair may spend only this on them.
const SEARCHING: usize = 60;

/// How a scope falls short.
struct Shortfall {
    /// Goals that search are looked at only once the others hold, so those count first.
    plain: bool,
    gap: Gap,
    /// About one of the goals that are not met.
    complaint: Diagnostic,
}

impl<'w> Workshop<'w> {
    /// `scope` has been fitted.
    pub(super) fn repair(
        &mut self,
        block: &Block<'w>,
        outer: &Scope,
        mut scope: Scope,
        mut steps: usize,
    ) -> Result<Scope> {
        let Some(mut shortfall) = self.shortfall(block, outer, &scope)? else { return Ok(scope) };
        let (mut searches, mut nearest) = (SEARCHING, u64::MAX);
        while steps > 0 && searches > 0 {
            steps -= 1;
            let mut changed = scope.clone();
            let mut edits = std::mem::take(&mut shortfall.gap.edits);
            let sure = !edits.is_empty() && !shortfall.gap.guessed;
            if edits.is_empty() || self.dice.one_in(16) {
                edits.extend(self.mutation(block, &mut changed));
            }
            let cut = self.apply(block, outer, &mut changed, &edits);
            let changed = match self.fit(block, outer, &changed, cut) {
                Ok(changed) => changed,
                Err(error) if is_fatal(&error) => return Err(error),
                Err(_) => continue,
            };
            let Some(next) = self.shortfall(block, outer, &changed)? else { return Ok(changed) };
            if !next.plain {
                // Guided steps should succeed soon or not at all. Blind ones, as toward a cost in a range, need longer.
                searches = searches.saturating_sub(match next.gap.edits.is_empty() {
                    true => 1,
                    false if next.gap.distance < nearest => 8,
                    false => 16,
                });
                nearest = nearest.min(next.gap.distance);
            }
            if sure
                || (next.plain, next.gap.distance) <= (shortfall.plain, shortfall.gap.distance)
                || self.dice.one_in(20)
            {
                (scope, shortfall) = (changed, next);
            } else if self.dice.one_in(2) {
                // The guesses are random, so asking again gives others.
                shortfall = self.shortfall(block, outer, &scope)?.unwrap_or(shortfall);
            }
        }
        Err(shortfall.complaint)
    }

    fn shortfall(&mut self, block: &Block<'w>, outer: &Scope, scope: &Scope) -> Result<Option<Shortfall>> {
        if block.goals.is_empty() {
            return Ok(None);
        }
        let budget = self.budget([outer, scope]);
        let mut evaluator = self.evaluator(&budget, [outer, scope]);
        let mut computed = Vec::new();
        let mut shortfall: Option<Shortfall> = None;
        for plain in [true, false] {
            for goal in block.goals.iter().filter(|goal| goal.searches() != plain) {
                let mut lets = goal.expect.iter().flat_map(|expect| &expect.lets).copied();
                let failed_let =
                    lets.find_map(|place| compute_once(&mut evaluator, place, &mut computed).err().zip(Some(place)));
                let outcome = match &failed_let {
                    Some((error, _)) => Err(error.clone()),
                    None => evaluator.outer_value(goal.condition),
                };
                let complaint = match outcome {
                    Ok(value) if value == Value::Bool(goal.wanted) => continue,
                    Ok(_) => complaint(&mut evaluator, goal),
                    Err(error) if is_fatal(&error) => return Err(error),
                    Err(error) if error.cause() == Cause::Limit => {
                        self.effort += budget.work() / 4;
                        self.overrun += budget.work();
                        return Err(failure::too_slow(goal.span));
                    }
                    Err(error) => failure::unmet(goal.span, None).with_note(format!("checking it fails: {error}")),
                };
                let mut gauge = Gauge::new(
                    self.plan,
                    block,
                    &mut evaluator,
                    &mut self.dice,
                    self.may_resize || goal.is_about_sizes,
                );
                let gap = match failed_let {
                    Some((_, place)) => gauge.unfound(&self.plan.model.lets[place].value),
                    None => gauge.unmet(goal.condition, goal.wanted),
                };
                match &mut shortfall {
                    Some(shortfall) => shortfall.gap.add(gap),
                    None => shortfall = Some(Shortfall { plain, gap, complaint }),
                }
            }
            if shortfall.is_some() {
                break;
            }
        }
        self.effort += budget.work() / 4;
        Ok(shortfall)
    }
}

fn compute_once(evaluator: &mut Evaluator, place: usize, computed: &mut Vec<usize>) -> Result<()> {
    if !computed.contains(&place) {
        evaluator.compute_let(place)?;
        computed.push(place);
    }
    Ok(())
}

fn complaint<'e>(evaluator: &mut Evaluator<'e>, goal: &Goal<'e>) -> Diagnostic {
    match goal.expect.map(|expect| evaluator.outer_value(&expect.why)) {
        Some(Ok(Value::Text(why))) => failure::unmet(goal.span, Some(&why)),
        _ => failure::unmet(goal.span, None),
    }
}
