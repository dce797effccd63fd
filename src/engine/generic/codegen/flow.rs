//! Branches and loops, and the environment that flows through them.
//!
//! Code is written once, from top to bottom. Where paths meet, each term that differs between them gets phi registers
//! in the join of their forms. A loop does not know its carried forms beforehand, so it is written, and taken back and
//! written again with wider forms, until the end of a turn fits its header.

use super::{Codegen, Env, Flow, Name, Stop, Term, cells, condition, host, if_reachable, term};
use crate::diagnostic::Span;
use crate::engine::generic::ir::Expr;
use crate::engine::generic::kernel::{Alu, Builder, Checkpoint, Edge, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, Form};
use crate::engine::generic::runtime::{Site, Status};

/// Beyond this much code, written or taken back, the evaluator is the quicker way.
const MAX_EFFORT: usize = 400_000;
/// Loops that are known to take no more turns than this, those inside them included, do not count their turns.
const MAX_UNCOUNTED_TURNS: usize = 256;
/// The turns of loops between looks at the limits. It is prime, so that no loop of a nest always misses its turn.
const FUEL: i64 = 4093;

pub(super) struct Control {
    /// The labels that are still ahead, innermost last.
    labels: Vec<Pending>,
    exits: Vec<(Status, Edge)>,
    /// The turns left before the next look at the limits.
    fuel: Reg,
    /// The most turns that any loop so far in the body being written can take without using fuel.
    uncounted_turns: usize,
    /// How many times unrolling has repeated the code being written.
    pub(super) copies: usize,
    /// Whether it is in an outermost loop of two turns, which is unrolled whatever its size.
    pub(super) is_doubled: bool,
    /// The branches and loops round the code being written.
    pub(super) nesting: usize,
    /// The host calls and the writes so far.
    pub(super) effects: usize,
    /// The source of each loop round the code being written, and whether it may never end.
    loops: Vec<(Span, bool)>,
}

impl Control {
    pub(super) fn new(code: &mut Builder) -> Control {
        let full = code.constant(FUEL);
        let fuel = code.variable(full);
        Control {
            labels: Vec::new(),
            exits: Vec::new(),
            fuel,
            uncounted_turns: 1,
            copies: 1,
            is_doubled: false,
            nesting: 0,
            effects: 0,
            loops: Vec::new(),
        }
    }

    pub(super) fn is_outside_loops(&self) -> bool {
        self.loops.is_empty()
    }

    /// The number of loops round the code being written.
    pub(super) fn depth(&self) -> usize {
        self.loops.len()
    }

    pub(super) fn exits_with(&self, status: Status) -> Vec<Edge> {
        self.exits.iter().filter(|(own, _)| *own == status).map(|(_, edge)| *edge).collect()
    }
}

/// The jumps to a label that is still ahead.
struct Pending {
    edges: Vec<(Edge, Env)>,
    /// For a label that merges environments, how much of them is in scope there.
    depth: Option<usize>,
}

/// The end of a `block` or `merging`.
#[derive(Clone, Copy)]
pub(crate) struct Label(usize);

/// What a fork decides by.
#[derive(Clone, Copy)]
pub(super) enum Test<'e> {
    Holds(&'e Expr),
    Flag(Reg),
}

/// A point that writing can be taken back to.
pub(super) struct Saved {
    code: Checkpoint,
    env: Env,
    labels: usize,
    evaluated: usize,
    effects: usize,
}

/// Runs `inner`, and goes on from its end and from every jump to its label, with the environment as it was before.
pub(crate) fn block<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    inner: impl FnOnce(&mut Codegen<'g, 'a>, Label) -> Flow<()>,
) -> Flow<()> {
    let env = cg.env.clone();
    let ended = labelled(cg, None, inner);
    cg.env = env;
    let (mut edges, is_reachable) = ended?;
    match (edges.is_empty(), is_reachable) {
        (true, true) => return Ok(()),
        (true, false) => return Err(Stop::Unreachable),
        (false, true) => edges.push((cg.code.leave(), Vec::new())),
        (false, false) => {}
    }
    cg.code.bind(&edges.into_iter().map(|(edge, _)| edge).collect::<Vec<Edge>>());
    Ok(())
}

/// A block after which the environment is the merge of those at its end and at each jump.
pub(super) fn merging<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    inner: impl FnOnce(&mut Codegen<'g, 'a>, Label) -> Flow<()>,
) -> Flow<()> {
    let (arrivals, _) = labelled(cg, Some(cg.env.len()), |cg, end| inner(cg, end).and_then(|()| jump(cg, end)))?;
    merge(cg, arrivals)
}

fn labelled<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    depth: Option<usize>,
    inner: impl FnOnce(&mut Codegen<'g, 'a>, Label) -> Flow<()>,
) -> Flow<(Vec<(Edge, Env)>, bool)> {
    let label = Label(cg.flow.labels.len());
    cg.flow.labels.push(Pending { edges: Vec::new(), depth });
    let is_reachable = if_reachable(cg.scoped(|cg| inner(cg, label)))?.is_some();
    Ok((cg.flow.labels.pop().expect("pushed above").edges, is_reachable))
}

fn arrive(cg: &mut Codegen, label: Label, edge: Edge) {
    let pending = &mut cg.flow.labels[label.0];
    pending.edges.push((edge, pending.depth.map_or(Vec::new(), |depth| cg.env[..depth].to_vec())));
}

pub(crate) fn jump<T>(cg: &mut Codegen, label: Label) -> Flow<T> {
    if cg.flow.labels[label.0].depth.is_some() {
        cells::refine_all(cg);
    }
    let edge = cg.code.leave();
    arrive(cg, label, edge);
    Err(Stop::Unreachable)
}

/// Goes on where the flag is `wanted`, and jumps elsewhere.
pub(crate) fn guard(cg: &mut Codegen, flag: Reg, wanted: bool, otherwise: Label) -> Flow<()> {
    match cg.code.value(flag) {
        Some(truth) if (truth != 0) == wanted => {}
        Some(_) => return jump(cg, otherwise),
        None => {
            let edge = cg.code.branch(flag, wanted);
            arrive(cg, otherwise, edge);
        }
    }
    Ok(())
}

/// Goes on where the comparison holds.
pub(crate) fn guard_that(cg: &mut Codegen, alu: Alu, a: Reg, b: Reg, otherwise: Label) -> Flow<()> {
    let flag = cg.code.compute(alu, a, b);
    guard(cg, flag, true, otherwise)
}

/// Runs `inner` as a `block` where the flag is set.
pub(crate) fn when<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    flag: Reg,
    inner: impl FnOnce(&mut Codegen<'g, 'a>) -> Flow<()>,
) -> Flow<()> {
    block(cg, |cg, skip| guard(cg, flag, true, skip).and_then(|()| inner(cg)))
}

pub(crate) fn exit<T>(cg: &mut Codegen, status: Status) -> Flow<T> {
    let edge = cg.code.leave();
    cg.flow.exits.push((status, edge));
    Err(Stop::Unreachable)
}

pub(crate) fn exit_unless(cg: &mut Codegen, flag: Reg, status: Status) -> Flow<()> {
    match cg.code.value(flag) {
        Some(0) => return exit(cg, status),
        Some(_) => {}
        None => {
            let edge = cg.code.branch(flag, true);
            cg.flow.exits.push((status, edge));
        }
    }
    Ok(())
}

/// Faults unless the comparison with a constant holds.
pub(crate) fn check(cg: &mut Codegen, alu: Alu, a: Reg, b: i64) -> Flow<()> {
    let flag = cg.code.with(alu, a, b);
    exit_unless(cg, flag, Status::Fault)
}

pub(super) fn save(cg: &mut Codegen) -> Saved {
    Saved {
        code: cg.code.checkpoint(),
        env: cg.env.clone(),
        labels: cg.flow.labels.len(),
        evaluated: cg.observed.evaluated.len(),
        effects: cg.flow.effects,
    }
}

/// Takes back all that was written since `saved`.
pub(super) fn restore(cg: &mut Codegen, saved: &Saved) {
    cg.code.roll_back(saved.code);
    cg.env.clone_from(&saved.env);
    cg.flow.labels.truncate(saved.labels);
    cg.flow.labels.iter_mut().for_each(|pending| pending.edges.retain(|(edge, _)| !saved.code.precedes(edge)));
    cg.flow.exits.retain(|(_, edge)| !saved.code.precedes(edge));
    cg.observed.evaluated.truncate(saved.evaluated);
    cg.flow.effects = saved.effects;
}

/// Runs `inner`, and takes its code back if it declines.
pub(super) fn attempt<'g, 'a, T>(
    cg: &mut Codegen<'g, 'a>,
    inner: impl FnOnce(&mut Codegen<'g, 'a>) -> Flow<T>,
) -> Flow<Option<T>> {
    let saved = save(cg);
    match inner(cg) {
        Err(Stop::Declined(_)) => {
            restore(cg, &saved);
            spend_effort(cg).map(|()| None)
        }
        result => result.map(Some),
    }
}

/// Runs `inner` if its code is harmless where it is not wanted: it neither jumps away, exits, writes nor calls the
/// host. Otherwise that code is taken back.
pub(crate) fn speculate<'g, 'a, T>(
    cg: &mut Codegen<'g, 'a>,
    inner: impl FnOnce(&mut Codegen<'g, 'a>) -> Flow<T>,
) -> Flow<Option<T>> {
    let effects = |cg: &Codegen| {
        (cg.flow.exits.len(), cg.flow.effects, cg.flow.labels.iter().map(|own| own.edges.len()).sum::<usize>())
    };
    let before = effects(cg);
    attempt(cg, |cg| match if_reachable(inner(cg))? {
        Some(result) if effects(cg) == before => Ok(result),
        _ => cg.decline("this has effects"),
    })
}

pub(super) fn spend_effort(cg: &mut Codegen) -> Flow<()> {
    cg.evaluator.budget.tick(1).map_err(Stop::Limit)?;
    if cg.code.effort() > MAX_EFFORT { cg.decline("this unfolds into too much code") } else { Ok(()) }
}

/// Runs `arm` with `true` where the test passes and with `false` where it does not, and merges what they leave.
pub(super) fn fork<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    test: Test<'_>,
    arm: &mut dyn FnMut(&mut Codegen<'g, 'a>, bool) -> Flow<()>,
) -> Flow<()> {
    merging(cg, |cg, end| {
        let mut is_decided = true;
        let mut nested = |cg: &mut Codegen<'g, 'a>, truth: bool, is_decided: bool| {
            cg.flow.nesting += usize::from(!is_decided);
            let result = cg.scoped(|cg| arm(cg, truth));
            cg.flow.nesting -= usize::from(!is_decided);
            result
        };
        block(cg, |cg, otherwise| {
            match test {
                Test::Holds(condition) => condition::assume(cg, condition, true, otherwise)?,
                Test::Flag(flag) => guard(cg, flag, true, otherwise)?,
            }
            is_decided = cg.flow.labels[otherwise.0].edges.is_empty();
            nested(cg, true, is_decided)?;
            jump(cg, end)
        })?;
        nested(cg, false, is_decided)
    })
}

/// The value of `arm(true)` where the test passes, else of `arm(false)`.
pub(super) fn choose<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    test: Test<'_>,
    arm: &mut dyn FnMut(&mut Codegen<'g, 'a>, bool) -> Flow<Term>,
) -> Flow<Term> {
    cg.scoped(|cg| {
        let result = cg.temporary(Term::int(0));
        fork(cg, test, &mut |cg, truth| arm(cg, truth).map(|term| cg.env[result].1 = term))?;
        Ok(cg.env[result].1.clone())
    })
}

fn merge(cg: &mut Codegen, arrivals: Vec<(Edge, Env)>) -> Flow<()> {
    let Some((_, first)) = arrivals.first() else { return Err(Stop::Unreachable) };
    let differs = |index: &usize| arrivals.iter().any(|(_, env)| env[*index].1 != first[*index].1);
    let (indices, mut carried): (Vec<usize>, Vec<(usize, Form)>) =
        ((0..first.len()).filter(differs).collect(), Vec::new());
    for (edge, env) in &arrivals {
        cg.code.look_along(edge);
        for (number, index) in indices.iter().enumerate() {
            let form = term::form(cg, &env[*index].1);
            match carried.get_mut(number) {
                Some((_, joined)) => *joined = joined.join(&form, &cg.geometry),
                None => carried.push((*index, form)),
            }
        }
    }
    let (phis, mut edges) = (phi_registers(cg, &carried), Vec::new());
    for (edge, env) in arrivals {
        cg.env = env;
        if carried.is_empty() {
            edges.push(edge);
            continue;
        }
        cg.code.bind(&[edge]);
        edges.extend(if_reachable(copy_into(cg, &carried, &phis))?.map(|()| cg.code.leave()));
    }
    if edges.is_empty() {
        return Err(Stop::Unreachable);
    }
    cg.code.bind(&edges);
    adopt(cg, &carried, &phis);
    Ok(())
}

/// What the caller knows of a loop.
#[derive(Default)]
pub(super) struct Loop {
    /// How many turns can get past the jump out, if that is known.
    pub(super) most_turns: Option<usize>,
    /// Whether it is a `while` or a `play`, which a time-out should name.
    pub(super) may_not_end: bool,
    /// The forms of cursors, by their index in the environment.
    pub(super) carried: Vec<(usize, Form)>,
}

/// Repeats `turn` until it jumps to its label, which merges environments.
pub(super) fn repeat<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    known: Loop,
    turn: &mut dyn FnMut(&mut Codegen<'g, 'a>, Label) -> Flow<()>,
) -> Flow<()> {
    let outer = cg.flow.uncounted_turns;
    cg.flow.loops.push((cg.span, known.may_not_end));
    cg.flow.nesting += 1;
    let result = write_loop(cg, known.most_turns, known.carried, turn);
    cg.flow.nesting -= 1;
    cg.flow.loops.pop();
    cg.flow.uncounted_turns = cg.flow.uncounted_turns.max(outer);
    result
}

fn write_loop<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    most_turns: Option<usize>,
    mut carried: Vec<(usize, Form)>,
    turn: &mut dyn FnMut(&mut Codegen<'g, 'a>, Label) -> Flow<()>,
) -> Flow<()> {
    cells::refine_all(cg);
    let (key, cursors, geometry) = ((cg.span, cg.env.len()), carried.len(), cg.geometry);
    let entry: Vec<Form> = cg.env.iter().map(|(_, term)| term::form(cg, term)).collect();
    for (index, name, form) in cg.context.carried.get(&key).into_iter().flatten() {
        // A temporary at the same index may be another one, in another call of a function.
        let is_same = |own: &Name| own == name && (*name != Name::Temporary || form.covers(&entry[*index], &geometry));
        if cg.env.get(*index).is_some_and(|(own, _)| is_same(own)) && carried.iter().all(|(own, _)| own != index) {
            carried.push((*index, form.widened(form.join(&entry[*index], &geometry), &mut Form::unbounded)));
        }
    }
    let saved = save(cg);
    loop {
        spend_effort(cg)?;
        let phis = phi_registers(cg, &carried);
        copy_into(cg, &carried, &phis)?;
        let top = cg.code.begin_loop();
        cg.flow.uncounted_turns = 1;
        cg.board_version += u32::from(cg.layout.board == BoardForm::Mutable);
        adopt(cg, &carried, &phis);
        let (header, mut is_settled) = (cg.env.clone(), true);
        let (exits, _) = labelled(cg, Some(header.len()), |cg, done| {
            cg.scoped(|cg| turn(cg, done))?;
            cells::refine_all(cg);
            is_settled = widen(cg, &mut carried, &header, &entry);
            if is_settled {
                match most_turns.map(|turns| cg.flow.uncounted_turns.saturating_mul(turns.max(1))) {
                    Some(all @ ..=MAX_UNCOUNTED_TURNS) => cg.flow.uncounted_turns = all,
                    _ => burn_fuel(cg)?,
                }
                copy_into(cg, &carried, &phis)?;
                cg.code.jump(top);
            }
            Err(Stop::Unreachable)
        })?;
        if is_settled {
            let hints = carried[cursors..].iter().map(|(index, form)| (*index, header[*index].0, form.clone()));
            cg.context.carried.insert(key, hints.collect());
            return merge(cg, exits);
        }
        restore(cg, &saved);
    }
}

/// Makes the carried forms cover the environment at the end of a turn. True if they already did.
fn widen(cg: &Codegen, carried: &mut Vec<(usize, Form)>, header: &Env, entry: &[Form]) -> bool {
    let mut is_settled = true;
    for index in (0..header.len()).filter(|index| cg.env[*index].1 != header[*index].1) {
        let number = carried.iter().position(|(own, _)| *own == index).unwrap_or_else(|| {
            is_settled = false;
            let form = if let Form::Known(value) = &entry[index] {
                Form::lift(value, &cg.geometry)
            } else {
                entry[index].clone()
            };
            carried.push((index, form));
            carried.len() - 1
        });
        let old = &mut carried[number].1;
        let new = old.widened(old.join(&term::form(cg, &cg.env[index].1), &cg.geometry), &mut Form::unbounded);
        is_settled &= *old == new;
        *old = new;
    }
    is_settled
}

fn phi_registers(cg: &mut Codegen, carried: &[(usize, Form)]) -> Vec<Reg> {
    let geometry = cg.geometry;
    carried.iter().flat_map(|(_, form)| form.ranges(&geometry)).map(|range| cg.code.fresh(range)).collect()
}

/// A parallel copy of the carried terms into their phi registers.
fn copy_into(cg: &mut Codegen, carried: &[(usize, Form)], phis: &[Reg]) -> Flow<()> {
    let mut sources = Vec::new();
    for (index, form) in carried {
        sources.extend(term::registers(cg, &cg.env[*index].1.clone(), form)?);
    }
    for (source, phi) in sources.iter_mut().zip(phis) {
        if source != phi && phis.contains(source) {
            *source = cg.code.snapshot(*source, Interval::ANY);
        }
    }
    phis.iter()
        .zip(sources)
        .filter(|(phi, source)| *phi != source)
        .for_each(|(phi, source)| cg.code.assign(*phi, source));
    Ok(())
}

fn adopt(cg: &mut Codegen, carried: &[(usize, Form)], phis: &[Reg]) {
    let mut phis = phis.iter().copied();
    carried.iter().for_each(|(index, form)| cg.env[*index].1 = Term::assemble(form, &mut phis));
}

/// Each turn of a loop uses one unit, so that the host can stop a loop that never ends.
fn burn_fuel(cg: &mut Codegen) -> Flow<()> {
    let (fuel, site) = (cg.flow.fuel, Site::Poll(cg.flow.loops.clone()));
    cg.code.increase(fuel, -1);
    let is_empty = cg.code.with(Alu::Equal, fuel, 0);
    when(cg, is_empty, |cg| {
        let full = cg.code.constant(FUEL);
        host::call_rarely(cg, site, &[full])?;
        cg.code.assign(fuel, full);
        Ok(())
    })
}
