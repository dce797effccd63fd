//! Visits states in order of cost: breadth first when every move costs the same, else through `Buckets`.

use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::space::{Attempt, Interrupt, MAX_MARKED, Space};
use crate::engine::generic::specialise::{Cursor, Halt, Logged, Method, Record, Sieve};
use crate::eval::{Evaluator, Search};

/// What has been taken from the queue is dropped when it is this long, so the queue stays in the cache.
const MAX_TAKEN: usize = 1 << 14;

/// Searches from the loaded starts. `visit` is shown the ends and the log as they fill; the log is then emptied, unless
/// it is the record of improving edges that `history` reads.
#[inline]
pub(crate) fn settle(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    visit: &mut impl FnMut(&Space, &mut Evaluator<'_>) -> Attempt<()>,
) -> Attempt<()> {
    let last = search.within.unwrap_or(i64::MAX);
    if last < 0 {
        return Ok(());
    }
    space.set_cursor(Cursor::Spent, search.spent);
    space.set_cursor(Cursor::Last, last);
    (0..space.starts.len()).for_each(|place| space.mark_start(space.starts[place]));
    let mut advance = |space: &mut Space| {
        let head = space.cursor(Cursor::Head);
        let is_done = space.advance(evaluator, &search.starts.board)?;
        visit(space, evaluator)?;
        space.set_cursor(Cursor::Ends, 0);
        if space.tactic.record != Record::Improving {
            space.set_cursor(Cursor::Log, 0);
        }
        space.count(evaluator, space.cursor(Cursor::Head) - head)?;
        Ok(is_done)
    };
    if space.tactic.method != Method::Buckets {
        return breadth_first(space, &mut advance);
    }
    if by_buckets(space, search.bound(), &mut advance)? {
        return Ok(());
    }
    Err(evaluator.overflow(search.span, "the cost of a path").into())
}

/// Makes these states the whole queue, and the level to expand.
#[inline]
pub(crate) fn enqueue(space: &mut Space, states: &[i64]) {
    let queue = &mut space.memory[Buffer::Queue];
    if queue.len() < states.len() {
        queue.resize(states.len(), 0);
    }
    queue[..states.len()].copy_from_slice(states);
    [(Cursor::Head, 0), (Cursor::Limit, states.len()), (Cursor::Tail, states.len())]
        .into_iter()
        .for_each(|(cursor, value)| space.set_cursor(cursor, value as i64));
}

/// The kernel itself goes from level to level; this only keeps the queue short.
#[inline]
pub(super) fn breadth_first(space: &mut Space, advance: &mut impl FnMut(&mut Space) -> Attempt<bool>) -> Attempt<()> {
    let starts = std::mem::take(&mut space.starts);
    enqueue(space, &starts);
    space.starts = starts;
    let mut is_whole = true;
    while !advance(space)? {
        let (head, tail) = (space.cursor(Cursor::Head), space.cursor(Cursor::Tail));
        if head as usize >= MAX_TAKEN && head >= tail - head {
            space.memory[Buffer::Queue].copy_within(head as usize..tail as usize, 0);
            [Cursor::Head, Cursor::Limit, Cursor::Tail]
                .into_iter()
                .for_each(|cursor| space.set_cursor(cursor, space.cursor(cursor) - head));
            is_whole = false;
        }
    }
    space.listed = is_whole.then(|| space.cursor(Cursor::Tail) as usize);
    Ok(())
}

/// False if it comes to a state whose cost is no int.
fn by_buckets(
    space: &mut Space,
    within: Option<i64>,
    advance: &mut impl FnMut(&mut Space) -> Attempt<bool>,
) -> Attempt<bool> {
    let (sieve, halt) = (space.tactic.sieve, space.tactic.halt);
    let mut last = within.map_or(u64::MAX, |within| within as u64);
    let (mut batch, mut taken) = (Vec::new(), Vec::new());
    space.buckets.clear(|_| {});
    space.starts.iter().for_each(|start| space.buckets.push(0, *start));
    while let Some(now) = space.buckets.pop(&mut batch) {
        if taken.len() <= MAX_MARKED {
            taken.extend_from_slice(&batch);
        }
        if now > last {
            break;
        }
        if let Sieve::Labels { is_wide } = sieve {
            if !is_wide && now + space.costs.high as u64 >= sieve.top() as u64 {
                return Err(Interrupt::Wide);
            }
            batch.retain(|state| space.label(*state) == now);
        }
        if batch.is_empty() {
            continue;
        }
        let Ok(cost) = i64::try_from(now) else { return Ok(false) };
        enqueue(space, &batch);
        space.set_cursor(Cursor::Now, cost);
        let mut is_done = false;
        while !is_done {
            is_done = advance(space)?;
            let pushed = &space.memory[Buffer::Queue][batch.len()..space.cursor(Cursor::Tail) as usize];
            pushed.as_chunks().0.iter().for_each(|&[state, cost]| space.buckets.push(cost as u64, state));
            space.set_cursor(Cursor::Tail, batch.len() as i64);
        }
        batch.clear();
        match (space.cursor(Cursor::Found), halt) {
            (0, _) => {}
            (_, Halt::AtFirstEnd) => break,
            _ => last = now,
        }
    }
    if taken.len() <= MAX_MARKED {
        space.buckets.clear(|state| taken.push(state));
        enqueue(space, &taken);
        space.listed = Some(taken.len());
    }
    Ok(true)
}

/// The start and the edges of the way by which a state was reached, from a log of improving edges. Each edge was logged
/// after the one that led to its source, so one pass from the end finds them all. `cost` tells the way from dearer ones.
pub(crate) fn history(
    log: impl DoubleEndedIterator<Item = Logged>,
    mut state: i64,
    mut cost: Option<i64>,
) -> (i64, Vec<Logged>) {
    let mut edges = Vec::new();
    for edge in log.rev() {
        if edge.target == state && cost.is_none_or(|cost| edge.reached.checked_add(edge.cost) == Some(cost)) {
            (state, cost) = (edge.source, cost.map(|_| edge.reached));
            edges.push(edge);
        }
    }
    edges.reverse();
    (state, edges)
}
