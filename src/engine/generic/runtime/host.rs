//! Serves a kernel's calls. `site` says what each one does.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::board::{board, charge_copy, mix};
use super::convert::is_same_object;
use super::heap::{LEN, array};
use super::objects::on_heap;
use super::regions::Flood;
use super::repeats::Checkpoint;
use super::{BOARD, Converter, Runtime, SCRATCH, Site, Slot, sets};
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::engine::generic::ir::{Op, Place};
use crate::engine::generic::kernel::{Host, Memory};
use crate::engine::generic::layout::Form;
use crate::eval::{Evaluator, Playing, State, Step};
use crate::model;
use crate::value::Value;

/// Why compiled code stopped short.
pub(crate) enum Interrupt {
    Error(Diagnostic),
    /// The evaluator must take over, and gives the error if there is one.
    Fault,
    /// A guess was wrong. The kernel must be written again without it.
    Deopt(Deopt),
    /// This algorithm or reduction does not suit this input; the planner has another.
    NotApplicable,
    /// The search has met more states than it was allowed.
    StateLimit,
}

/// A guess to give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deopt {
    /// That the tests before a write or an insertion tell which cells it can reach, and that a list in the state
    /// keeps its length.
    NoGuesses,
    /// That each key has many of the dense numbers in use.
    HashEverything,
    /// That costs fit 31 bits.
    WideCosts,
    /// That every tile written fits the board's codes.
    WiderBoard,
    /// That the board is the same in the next search.
    ChangingBoard,
    /// That moves reach only a few rows ahead.
    WholeWindow,
    /// That moves write so few cells that registers can hold them.
    NoOverlay,
}

impl From<Diagnostic> for Interrupt {
    fn from(error: Diagnostic) -> Interrupt {
        Interrupt::Error(error)
    }
}

type Words = SmallVec<[i64; 4]>;

/// What calls leave for later ones, and for whoever runs the kernel.
#[derive(Default)]
pub(crate) struct Calls {
    /// Keyed by the site and then its words, like `step_numbers`.
    pub(crate) claims: FxHashMap<Words, u8>,
    step_numbers: FxHashMap<Words, i64>,
    /// With the stamp of the board that each result is of.
    remembered: FxHashMap<Words, ((u64, u64), Words)>,
    /// By number.
    pub(crate) steps: Vec<Step>,
    pub(crate) results: Vec<Value>,
    /// By site: the last state that `CheckRepeat` kept.
    checkpoints: FxHashMap<usize, Checkpoint>,
    /// The objects last given to a search, and their values. Each is retained, so it cannot have changed.
    decoded: FxHashMap<(usize, Place), (i64, Value)>,
    /// By site: the set that a query last gave, and its object, which is retained too.
    encoded: FxHashMap<usize, (Value, i64)>,
    /// By site: how often `Poll` has been called.
    polls: Vec<u64>,
    playing: Option<Playing>,
    flood: Flood,
    spare_vars: Vec<Value>,
    spare_words: Vec<i64>,
}

impl Calls {
    /// Forgets all that was decoded for a board of another shape.
    pub(super) fn forget_values(&mut self) {
        self.step_numbers.clear();
        self.decoded.clear();
        self.encoded.clear();
    }
}

pub(super) struct Visit<'v, 'a> {
    pub(super) runtime: &'v mut Runtime,
    pub(super) evaluator: &'v mut Evaluator<'a>,
    pub(super) searches: &'v [&'a model::Expr],
    /// Why the last call failed, if it was more than a fault.
    pub(super) interrupt: Option<Interrupt>,
}

impl Host for Visit<'_, '_> {
    /// The commonest calls come first and apart, so that they need not pay for the others' stack frame.
    fn call(&mut self, site: u32, [a, b]: [i64; 2], memory: &mut Memory) -> i64 {
        let Runtime { sites, heap, .. } = &mut *self.runtime;
        match sites[site as usize] {
            Site::New(slot) => heap.renew(memory, slot),
            Site::Keep(slot) => heap.keep(memory, slot, a),
            Site::Items(_, ref item) if sets::is_sorted(heap, memory, a) && !item.is_object() => a,
            Site::Insert => sets::insert(heap, memory, a, b, self.evaluator.budget)
                .map_or_else(|limit| self.fail(limit.into()), |()| 0),
            Site::Contains => sets::contains(heap, memory, a, b).into(),
            // Most often it is the constant `[]`, before its first item.
            Site::Copy(slot) if memory[array(a)][LEN] == 0 => heap.renew(memory, slot),
            Site::Revisit(..) | Site::Cells { .. } => {
                self.look_again(site as usize, memory).unwrap_or_else(|limit| self.fail(limit.into()))
            }
            _ => self.call_other(site as usize, [a, b], memory),
        }
    }
}

/// Points a limit at the loop that used the time. Polls sample the ends of turns, so a loop that has been polled twice
/// has made thousands of turns, and the outermost such loop is to blame. But a `while` round it may be endless.
#[cold]
fn blame(
    limit: Diagnostic,
    loops: &[(Span, bool)],
    (sites, polls): (&[Site], &[u64]),
    evaluator: &Evaluator<'_>,
) -> Diagnostic {
    let is_of = |site: &Site, depth: usize| matches!(site, Site::Poll(own) if own[..] == loops[..=depth]);
    let polled = |depth: usize| sites.iter().zip(polls).filter(|own| is_of(own.0, depth)).map(|own| own.1).sum::<u64>();
    let Some(last) = loops.len().checked_sub(1) else { return limit };
    let busy = (0..last).find(|depth| polled(*depth) > 1).unwrap_or(last);
    match loops[..=busy].iter().rfind(|(_, may_not_end)| *may_not_end) {
        Some((endless, _)) => evaluator.limit_in_loop(limit, loops[0].0, Some(*endless)),
        None => evaluator.limit_in_loop(limit, loops[busy].0, None),
    }
}

/// Decodes values that stand one after another in `SCRATCH`.
fn arguments<'f>(
    converter: &Converter<'_>,
    forms: impl IntoIterator<Item = &'f Form>,
) -> Result<Vec<Value>, Diagnostic> {
    let mut words = &converter.memory[SCRATCH][..];
    forms.into_iter().map(|form| converter.decode(form, &mut words)).collect()
}

/// Puts results one after another into `SCRATCH`. It faults if one does not have its form.
#[inline]
fn give<'r>(
    converter: &mut Converter<'_>,
    words: &mut Vec<i64>,
    results: impl IntoIterator<Item = (&'r Value, &'r Form, Slot)>,
) -> Result<i64, Interrupt> {
    words.clear();
    for (value, form, slot) in results {
        if !converter.encode(value, form, words)? {
            return Err(Interrupt::Fault);
        }
        if form.is_object() {
            converter.heap.put(converter.memory, slot, words[words.len() - 1]);
        }
    }
    converter.memory.words_mut(SCRATCH)[..words.len()].copy_from_slice(words);
    Ok(0)
}

impl Visit<'_, '_> {
    #[inline(never)]
    fn call_other(&mut self, site: usize, arguments: [i64; 2], memory: &mut Memory) -> i64 {
        let Runtime { sites, heap, .. } = &mut *self.runtime;
        let result = match on_heap(&sites[site], arguments, heap, memory, self.evaluator.budget) {
            Ok(Some(result)) => return result,
            Ok(None) => self.serve(site, arguments, memory),
            Err(limit) => Err(limit.into()),
        };
        result.unwrap_or_else(|interrupt| self.fail(interrupt))
    }

    /// Serves the calls that watch the board's writes.
    #[inline(never)]
    fn look_again(&mut self, site: usize, memory: &mut Memory) -> Result<i64, Diagnostic> {
        let (Runtime { sites, heap, board: log, .. }, budget) = (&mut *self.runtime, self.evaluator.budget);
        log.tell_watches(memory);
        match &sites[site] {
            Site::Revisit(own, slot) => {
                let items = log.watches.items((site, own), &memory[SCRATCH][..own.inputs], board(memory), budget)?;
                let list = heap.renew(memory, *slot);
                heap.append(memory, list, items, budget).map(|()| list)
            }
            Site::Cells { tiles, as_bits, slot } => {
                log.watches.cells((site, tiles, *as_bits), *slot, heap, memory, budget)
            }
            _ => unreachable!("the caller matched"),
        }
    }

    /// Gives the result that makes the kernel fault.
    #[cold]
    fn fail(&mut self, interrupt: Interrupt) -> i64 {
        // The evaluator meets its own errors again, with all their circumstances, when it takes over.
        let is_spec_error = matches!(&interrupt, Interrupt::Error(error) if error.cause() != Cause::Limit);
        self.interrupt = (!is_spec_error).then_some(interrupt);
        -1
    }

    #[inline(never)]
    fn serve(&mut self, site: usize, [a, b]: [i64; 2], memory: &mut Memory) -> Result<i64, Interrupt> {
        let Runtime { sites, heap, keys, calls, board: log, shape } = &mut *self.runtime;
        let evaluator = &mut *self.evaluator;
        let budget = evaluator.budget;
        let mut converter = Converter { heap, memory, shape: *shape, budget };
        let key = |memory: &Memory, count: usize| {
            [site as i64].into_iter().chain(memory[SCRATCH][..count].iter().copied()).collect::<Words>()
        };
        match &sites[site] {
            Site::Poll(loops) => {
                calls.polls.resize(calls.polls.len().max(site + 1), 0);
                calls.polls[site] += 1;
                budget.tick(a as u64).map_err(|limit| blame(limit, loops, (sites, &calls.polls), evaluator))?
            }
            Site::Convert { from, to, slot } => {
                let value = arguments(&converter, [from])?;
                give(&mut converter, &mut calls.spare_words, [(&value[0], to, *slot)])?;
            }
            Site::Apply { expr, operands, result, slot, may_forget_writes, is_remembered } => {
                let key = is_remembered.then(|| key(converter.memory, operands.iter().map(Form::len).sum()));
                let stamp = board(converter.memory).stamp();
                if let Some((_, words)) =
                    key.as_ref().and_then(|key| calls.remembered.get(key)).filter(|(own, _)| *own == stamp)
                {
                    converter.memory.words_mut(SCRATCH)[..words.len()].copy_from_slice(words);
                    return Ok(0);
                }
                log.catch_up(converter.memory, evaluator, *may_forget_writes);
                log.note_reader();
                let op = expr.op().expect("an operation is applied");
                let value = op.apply(arguments(&converter, operands)?, expr, evaluator, board(converter.memory))?;
                give(&mut converter, &mut calls.spare_words, [(&value, result, *slot)])?;
                if *op == Op::Board {
                    // The result shares the board, so the kernel must get its own copy before it writes again.
                    charge_copy(converter.memory, budget)?;
                    converter.memory.value_mut(BOARD);
                }
                if let Some(key) = key {
                    let old = calls.remembered.insert(key, (stamp, calls.spare_words[..].into()));
                    if result.is_object() {
                        converter.heap.retain(converter.memory, calls.spare_words[0]);
                        old.into_iter().for_each(|(_, words)| converter.heap.release(converter.memory, words[0]));
                    }
                }
            }
            Site::FlushWrites { may_forget } => log.flush(converter.memory, evaluator, *may_forget)?,
            Site::Undo => log.undo(converter.memory, a as usize),
            Site::HasChanged => return Ok(log.has_changed(converter.memory, a as usize).into()),
            Site::Regions { links, slot } => {
                let list = calls.flood.regions(a, (links, *shape), converter.heap, converter.memory, budget)?;
                return Ok(converter.heap.put(converter.memory, *slot, list));
            }
            Site::Region { tiles, links, slot } => {
                let among = (tiles.as_ref(), &links[..], *shape);
                let set = calls.flood.region([a, b], among, converter.heap, converter.memory, budget)?;
                return Ok(converter.heap.put(converter.memory, *slot, set));
            }
            Site::EnterBoard => log.enter(converter.memory, a, budget)?,
            Site::InternBoard => return Ok(log.intern(converter.heap, converter.memory, budget)?),
            Site::CheckRepeat { state, moves } => {
                budget.visit(*moves)?;
                let earlier = calls.checkpoints.entry(site).or_default();
                if a > 0 && earlier.is_back(state, &converter)? {
                    return Err(Interrupt::Fault);
                }
                if (a as u64 + 1).is_power_of_two() {
                    earlier.renew(state, &mut converter)?;
                }
            }
            &Site::CheckHash { words } => {
                let hashes = &mut calls.checkpoints.entry(site).or_default().hashes;
                if a == 0 {
                    *hashes = Default::default();
                } else if hashes.len() == hashes.capacity() {
                    budget.reserve(32 * hashes.len())?;
                }
                let board = log.hash(converter.memory);
                if !hashes.insert(converter.memory[SCRATCH][..words].iter().fold(board, |hash, word| mix(hash, *word)))
                {
                    return Err(Interrupt::Fault);
                }
            }
            Site::SkipCycles { state, first } => {
                let (earlier, room) =
                    (calls.checkpoints.entry(site).or_default(), converter.memory[SCRATCH][state.len()]);
                let cycle = Some(b - earlier.spent).filter(|cost| a > *first && *cost > 0);
                let skipped = match cycle {
                    Some(cost) if earlier.is_back(state, &converter)? => room / cost * cost,
                    _ => 0,
                };
                evaluator.note_unrecorded_moves(skipped > 0);
                if (a as u64).is_power_of_two() {
                    earlier.renew(state, &mut converter)?;
                    earlier.spent = b + skipped;
                }
                return Ok(skipped);
            }
            Site::InternKey => return keys.intern(converter.memory, SCRATCH, budget),
            &Site::Claim { words, times } => {
                let claims = calls.claims.entry(key(converter.memory, words)).or_default();
                *claims = claims.saturating_add(1);
                return Ok((*claims <= times).into());
            }
            Site::Step(id, forms) => {
                let key = key(converter.memory, forms.iter().map(Form::len).sum());
                if let Some(number) = calls.step_numbers.get(&key) {
                    return Ok(*number);
                }
                calls.steps.push(Step { mv: *id, arguments: arguments(&converter, forms)?.into() });
                return Ok(*calls.step_numbers.entry(key).or_insert(calls.steps.len() as i64 - 1));
            }
            Site::Print(form) => {
                evaluator.print_value(&converter.decode(form, &mut &converter.memory[SCRATCH][..])?)?
            }
            Site::Search { .. } => self.search(site, a, memory)?,
            Site::BeginPlay { forms, may_forget } => {
                log.catch_up(converter.memory, evaluator, *may_forget);
                log.is_playing = true;
                if evaluator.records_play() {
                    charge_copy(converter.memory, budget)?;
                }
                let state = State { vars: arguments(&converter, forms)?, board: Arc::clone(board(converter.memory)) };
                calls.playing = Some(evaluator.begin_play(state, a));
                // The evaluator may now share the board, so the kernel must get its own copy before it writes again.
                converter.memory.value_mut(BOARD);
            }
            Site::Played => {
                calls.playing.as_mut().expect("a play is under way").push(&calls.steps[a as usize], budget)?
            }
            Site::EndPlay { span, may_forget } => {
                log.catch_up(converter.memory, evaluator, *may_forget);
                log.is_playing = false;
                evaluator.end_play(calls.playing.take().expect("a play is under way"), *span, board(converter.memory));
                budget.visit(a as u64)?;
            }
            Site::Return(forms) => {
                log.catch_up(converter.memory, evaluator, true);
                calls.results = arguments(&converter, forms)?;
            }
            other => unreachable!("served on the heap: {other:?}"),
        }
        Ok(0)
    }

    fn search(&mut self, site: usize, spent: i64, memory: &mut Memory) -> Result<(), Interrupt> {
        let Runtime { sites, heap, calls, board: log, shape, .. } = &mut *self.runtime;
        let Site::Search { id, inputs, results, is_seek, may_forget } = &sites[site] else {
            unreachable!("the caller matched")
        };
        let evaluator = &mut *self.evaluator;
        log.catch_up(memory, evaluator, *may_forget && !log.is_playing);
        if *is_seek {
            log.watches.forget();
        }
        log.note_reader();
        let mut converter = Converter { heap, memory, shape: *shape, budget: evaluator.budget };
        let (mut vars, mut first) = (mem::take(&mut calls.spare_vars), 0);
        for (place, form) in inputs {
            let mut words = &converter.memory[SCRATCH][first..];
            first += form.len();
            let value = match words.first().copied().filter(|_| form.is_object()) {
                None => converter.decode(form, &mut words)?,
                Some(object)
                    if let Some((_, value)) = calls.decoded.get(&(site, *place)).filter(|(own, _)| *own == object) =>
                {
                    value.clone()
                }
                Some(object) => {
                    let value = converter.decode(form, &mut words)?;
                    converter.heap.retain(converter.memory, object);
                    let old = calls.decoded.insert((site, *place), (object, value.clone()));
                    old.into_iter().for_each(|(old, _)| converter.heap.release(converter.memory, old));
                    value
                }
            };
            match place {
                Place::Local(local) => evaluator.locals[*local] = value,
                _ => vars.push(value),
            }
        }
        // The evaluator gets the only reference to the board, so that a move which writes it need not copy it.
        let Some(Value::Grid(board)) = converter.memory.take_value(BOARD) else {
            unreachable!("the array holds the board")
        };
        let (width, mut state) = (board.store().width(), State { vars, board });
        let found = evaluator.search_for_kernel(self.searches[*id], &mut state, spent);
        let is_wider = state.board.store().width() != width;
        converter.memory.put_value(BOARD, Value::Grid(state.board));
        let (value, spent) = found?;
        if is_wider {
            return Err(Interrupt::Deopt(Deopt::WiderBoard));
        }
        // The planner may give one large set again and again.
        let is_shared =
            matches!(&value, Value::Set(set) if Arc::strong_count(set) > 1) && results[0].0.is_object() && !is_seek;
        if is_shared && let Some((_, object)) = calls.encoded.get(&site).filter(|(own, _)| is_same_object(own, &value))
        {
            converter.heap.keep(converter.memory, results[0].1, *object);
            converter.memory.words_mut(SCRATCH)[0] = *object;
        } else {
            let spent = Value::Int(spent);
            let values = [&value].into_iter().chain([&spent].into_iter().chain(&state.vars).filter(|_| *is_seek));
            let results = values.zip(results).map(|(value, (form, slot))| (value, form, *slot));
            give(&mut converter, &mut calls.spare_words, results)?;
            if is_shared {
                converter.heap.retain(converter.memory, calls.spare_words[0]);
                let old = calls.encoded.insert(site, (value, calls.spare_words[0]));
                old.into_iter().for_each(|(_, old)| converter.heap.release(converter.memory, old));
            }
        }
        state.vars.clear();
        calls.spare_vars = state.vars;
        Ok(())
    }
}
