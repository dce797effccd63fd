//! Solves one abstraction backward from its goal, by Dial's algorithm.
//!
//! An abstract state gives a position to each *token*: a fluent, or one piece. Its index has these as digits, the first
//! lowest. Pieces of one kind are tokens with the same transitions, so they may be given in any order.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::factors::{Factored, Role, Subject, Targets, Transition};
use super::groups::Charge;

/// The entry of a state that reaches no goal. A cost too large for an entry is kept as the one below.
pub(super) const INFINITE: u16 = u16::MAX;
/// The states expanded between two questions whether to go on.
const STATES_PER_POLL: usize = 1 << 14;

pub(super) struct Abstraction {
    tokens: Vec<Token>,
    steps: Vec<Step>,
    pub(super) len: usize,
}

struct Token {
    factor: usize,
    /// The variable in which no two pieces share a position.
    variable: Option<usize>,
    stride: u32,
    /// For each position, the steps to try backward from a state with the token there.
    arrivals: Vec<Vec<u32>>,
}

/// An operator's image.
struct Step {
    parts: Vec<Part>,
    /// The cost is `fixed`, and `share` for each paying token that moves.
    fixed: u32,
    share: u32,
    /// Whether it is among the arrivals of each token that it may move. It is then taken only for the first that it does.
    is_listed_often: bool,
}

/// What a step does to one token, backward.
struct Part {
    token: usize,
    stride: u32,
    is_paying: bool,
    /// Positions after the step, ascending, each with one before it or with `NOWHERE`.
    origins: Vec<(u16, u16)>,
    /// Whether the token was on any other position already.
    may_stay: bool,
    /// The same as one origin for each position, unless there are too many positions or some have several origins.
    listed: Vec<u16>,
}

const NOWHERE: u16 = u16::MAX;
const MAX_LISTED: usize = 256;

impl Abstraction {
    /// `tokens` has the factor of each. There must be fewer than 2^32 states.
    pub(super) fn new(factored: &Factored, tokens: &[usize], charge: Charge) -> Abstraction {
        let (mut abstraction, mut len) = (Abstraction { tokens: Vec::new(), steps: Vec::new(), len: 0 }, 1);
        let mut images = std::collections::BTreeMap::<usize, Vec<(usize, &Transition)>>::new();
        for (token, &factor) in tokens.iter().enumerate() {
            let own = &factored.factors[factor];
            let variable = if let Subject::Pieces { variable, .. } = own.subject { Some(variable) } else { None };
            let arrivals = vec![Vec::new(); own.positions.len()];
            abstraction.tokens.push(Token { factor, variable, stride: len as u32, arrivals });
            len *= own.positions.len();
            own.transitions.iter().for_each(|(operator, own)| images.entry(*operator).or_default().push((token, own)));
        }
        // Operators that differ only in what is unknown here have one image, at the least of their costs.
        let mut known = FxHashMap::<&[(usize, &Transition)], usize>::default();
        for (operator, image) in images.iter().filter(|(_, own)| own.iter().any(|own| own.1.moves().next().is_some())) {
            let price = factored.prices[*operator];
            let (fixed, share) = match (charge, price.share) {
                (Charge::Whole, _) | (Charge::SharesAndRest, None) => (price.whole, 0),
                (_, share) => (0, share.unwrap_or(0)),
            };
            let next = abstraction.steps.len();
            match abstraction.steps.get_mut(*known.entry(image).or_insert(next)) {
                Some(step) => (step.fixed, step.share) = (step.fixed.min(fixed), step.share.min(share)),
                None => abstraction.add_step(factored, image, fixed, share),
            }
        }
        Abstraction { len, ..abstraction }
    }

    fn add_step(&mut self, factored: &Factored, image: &[(usize, &Transition)], fixed: u32, share: u32) {
        let part = |&(token, transition): &(usize, &Transition)| {
            let mut origins: Vec<(u16, u16)> = transition.pairs.iter().map(|&(from, to)| (to, from)).collect();
            let barred = transition
                .stays_except
                .iter()
                .flatten()
                .filter(|own| transition.pairs.iter().all(|pair| pair.1 != **own));
            origins.extend(barred.map(|position| (*position, NOWHERE)));
            origins.sort_unstable();
            let Token { factor, stride, .. } = self.tokens[token];
            let is_paying = factored.factors[factor].role == Role::Paying;
            let (may_stay, count, mut listed) =
                (transition.stays_except.is_some(), factored.factors[factor].positions.len(), Vec::new());
            if count <= MAX_LISTED && origins.windows(2).all(|pair| pair[0].0 != pair[1].0) {
                listed.extend((0..count as u16).map(|own| if may_stay { own } else { NOWHERE }));
                origins.iter().for_each(|&(to, from)| listed[usize::from(to)] = from);
            }
            Part { token, stride, is_paying, origins, may_stay, listed }
        };
        let (parts, number): (Vec<Part>, _) = (image.iter().map(part).collect(), self.steps.len() as u32);
        // A token that the step needs in one of a few positions is the quickest way to find it.
        let needed = parts.iter().filter(|own| !own.may_stay).min_by_key(|own| own.origins.len());
        for own in parts.iter().filter(|own| needed.is_none_or(|needed| needed.token == own.token)) {
            for &(to, from) in own.origins.iter().filter(|(_, from)| *from != NOWHERE) {
                let arrivals = &mut self.tokens[own.token].arrivals[usize::from(to)];
                if (needed.is_some() || from != to) && arrivals.last() != Some(&number) {
                    arrivals.push(number);
                }
            }
        }
        self.steps.push(Step { is_listed_often: needed.is_none(), parts, fixed, share });
    }

    /// The cost from each state to the targets, which are given for each token. `None` if it was told to stop.
    pub(super) fn solve(
        &self,
        factored: &Factored,
        targets: &[Targets],
        goes_on: &dyn Fn() -> bool,
    ) -> Option<Vec<u16>> {
        let mut search = Backward { costs: vec![INFINITE; self.len], buckets: Vec::new(), now: 0 };
        self.add_goals((factored, targets), &mut SmallVec::new(), &mut search, goes_on)?;
        let (mut positions, mut expanded) = (vec![0; self.tokens.len()], 0);
        while search.now < search.buckets.len() {
            // A step that costs nothing refills the bucket.
            let bucket = std::mem::take(&mut search.buckets[search.now]);
            if bucket.is_empty() {
                search.now += 1;
            }
            for state in bucket {
                expanded += 1;
                if expanded % STATES_PER_POLL == 0 && !goes_on() {
                    return None;
                }
                if usize::from(search.costs[state as usize]) == search.now {
                    self.expand(state, &mut positions, &mut search);
                }
            }
        }
        Some(search.costs)
    }

    /// Adds each goal state that goes on from these first tokens. `None` if it was told to stop.
    fn add_goals(
        &self,
        (factored, targets): (&Factored, &[Targets]),
        chosen: &mut SmallVec<[u16; 32]>,
        search: &mut Backward,
        goes_on: &dyn Fn() -> bool,
    ) -> Option<()> {
        if chosen.len() == self.tokens.len() / 2 && !goes_on() {
            return None;
        }
        let placed = |chosen: &SmallVec<[u16; 32]>| chosen.clone().into_iter().zip(&self.tokens);
        let Some(token) = self.tokens.get(chosen.len()) else {
            let is_filled = |(token, own): (&Token, &Targets)| {
                own.required
                    .iter()
                    .all(|target| placed(chosen).any(|(at, own)| at == target && own.factor == token.factor))
            };
            if self.tokens.iter().zip(targets).all(is_filled) {
                search.offer(placed(chosen).map(|(position, token)| u32::from(position) * token.stride).sum(), 0);
            }
            return Some(());
        };
        let fluent = |token: &Token, position: u16| factored.factors[token.factor].positions[usize::from(position)];
        for position in targets[chosen.len()].allowed.iter() {
            let is_there = |(at, other): (u16, &Token)| {
                token.variable.is_some()
                    && other.variable == token.variable
                    && fluent(other, at) == fluent(token, position)
            };
            if !placed(chosen).any(is_there) {
                chosen.push(position);
                self.add_goals((factored, targets), chosen, search, goes_on)?;
                chosen.pop();
            }
        }
        Some(())
    }

    fn expand(&self, state: u32, positions: &mut [u16], search: &mut Backward) {
        let mut rest = state;
        for (position, token) in positions.iter_mut().zip(&self.tokens) {
            let radix = token.arrivals.len() as u32;
            (*position, rest) = ((rest % radix) as u16, rest / radix);
        }
        for (index, (token, position)) in self.tokens.iter().zip(&*positions).enumerate() {
            for step in token.arrivals[usize::from(*position)].iter().map(|own| &self.steps[*own as usize]) {
                let first_mover = if step.is_listed_often { index } else { 0 };
                undo(step, &step.parts, (positions, first_mover), (state, step.fixed), search);
            }
        }
    }
}

/// Offers each state from which the step leads to `positions`. `state` and `cost` have its earlier parts undone. The step
/// is passed over if it moves a token before `first_mover`.
#[inline(always)]
fn undo(
    step: &Step,
    parts: &[Part],
    (positions, first_mover): (&[u16], usize),
    (mut state, mut cost): (u32, u32),
    search: &mut Backward,
) {
    for (index, part) in parts.iter().enumerate() {
        let to = positions[part.token];
        let Some(&from) = part.listed.get(usize::from(to)) else {
            return undo_unlisted(step, &parts[index..], (positions, first_mover), (state, cost), search);
        };
        if from == NOWHERE || (part.token < first_mover && from != to) {
            return;
        }
        (state, cost) = part.undone(step, [from, to], (state, cost));
    }
    search.offer(state, cost);
}

/// `undo`, where the first part's origins must be looked for.
fn undo_unlisted(
    step: &Step,
    parts: &[Part],
    (positions, first_mover): (&[u16], usize),
    later: (u32, u32),
    search: &mut Backward,
) {
    let (part, to) = (&parts[0], positions[parts[0].token]);
    let rest = &part.origins[part.origins.partition_point(|own| own.0 < to)..];
    let origins = &rest[..rest.iter().take_while(|own| own.0 == to).count()];
    for from in origins.iter().map(|own| own.1).chain((origins.is_empty() && part.may_stay).then_some(to)) {
        if from != NOWHERE && (part.token >= first_mover || from == to) {
            undo(step, &parts[1..], (positions, first_mover), part.undone(step, [from, to], later), search);
        }
    }
}

impl Part {
    #[inline(always)]
    fn undone(&self, step: &Step, [from, to]: [u16; 2], (state, cost): (u32, u32)) -> (u32, u32) {
        let state = state - u32::from(to) * self.stride + u32::from(from) * self.stride;
        (state, cost + step.share * u32::from(self.is_paying & (from != to)))
    }
}

struct Backward {
    costs: Vec<u16>,
    /// The states that have been offered at each cost, and the cost being expanded.
    buckets: Vec<Vec<u32>>,
    now: usize,
}

impl Backward {
    #[inline]
    fn offer(&mut self, state: u32, step: u32) {
        let cost = (self.now + step as usize).min(usize::from(INFINITE - 1));
        if cost < usize::from(self.costs[state as usize]) {
            self.costs[state as usize] = cost as u16;
            if self.buckets.len() <= cost {
                self.buckets.resize(cost + 1, Vec::new());
            }
            self.buckets[cost].push(state);
        }
    }
}
