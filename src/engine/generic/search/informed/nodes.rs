//! The states that a search has met, each with the way by which it was reached.
//!
//! A node never changes its state or its parent. A better arrival makes a new node and retires the old one, so the path
//! of any node stays real.

use super::{BATCH, Found, Merging};
use crate::diagnostic::Diagnostic;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::kernel::{Array, Memory};
use crate::engine::generic::runtime::{KEYS, Keys, algorithm_array, new_memory};
use crate::engine::generic::search::expansion::{Batch, Expander};

pub(super) type NodeId = u32;
/// The parent of a start, and the end of a list of rivals.
const NONE: NodeId = NodeId::MAX;
/// The cost of a retired node.
const RETIRED: i64 = -1;

/// The edges whose keys are being numbered. Each has its key's number, its parent and its step, its cost and its
/// estimate; then its target, if that is not its key; and then its key.
const RECORDS: Array = algorithm_array(0);
const PREFIX: usize = 4;

pub(super) struct Nodes<'n> {
    merging: &'n mut Merging,
    /// Otherwise any arrival is as good as a cheaper one.
    compares_costs: bool,
    width: usize,
    keys: Keys,
    memory: Memory,
    nodes: Vec<Node>,
    /// The words of each node, if they are not its key.
    words: Vec<i64>,
    /// For each key, the first of its nodes that are not retired.
    firsts: Vec<NodeId>,
    /// The nodes that the last `add` made, with their estimates.
    pub(super) fresh: Vec<(NodeId, i64)>,
    /// The arrivals that were dropped for a node with other names for its tiles.
    renamed: usize,
}

struct Node {
    cost: i64,
    key: u32,
    parent: NodeId,
    step: u32,
    /// The next node of its key. Neither is as good as the other.
    rival: NodeId,
}

impl<'n> Nodes<'n> {
    /// The starts are its first fresh nodes.
    pub(super) fn new(
        expander: &mut Expander<'_, '_, '_>,
        merging: &'n mut Merging,
        compares_costs: bool,
    ) -> Attempt<Nodes<'n>> {
        let (mut keys, mut memory) = (Keys::default(), new_memory());
        keys.reset(&mut memory, &expander.run.space.packing);
        let (width, (nodes, words, firsts, fresh)) = (expander.width, Default::default());
        let mut nodes = Nodes { merging, compares_costs, width, keys, memory, nodes, words, firsts, fresh, renamed: 0 };
        let starts = expander.starts()?;
        nodes.add(expander, &starts, &[NONE])?;
        Ok(nodes)
    }

    #[inline]
    pub(super) fn words(&self, node: NodeId) -> &[i64] {
        match self.words.is_empty() {
            true => &self.memory[KEYS][self.nodes[node as usize].key as usize * self.width..][..self.width],
            false => &self.words[node as usize * self.width..][..self.width],
        }
    }

    /// Whether interchangeable tiles have really changed places, and often. What that saves multiplies with each level, so
    /// it will outweigh the blind search's speed.
    pub(super) fn gains_by_renaming(&self) -> bool {
        self.renamed >= 64.max(self.nodes.len() / 64)
    }

    /// `None` if the node is retired.
    #[inline]
    pub(super) fn cost(&self, node: NodeId) -> Option<i64> {
        Some(self.nodes[node as usize].cost).filter(|cost| *cost != RETIRED)
    }

    /// Drops the retired nodes from `taken`, and expands the rest. Gives the path to the first where one may end.
    #[inline]
    pub(super) fn expand(
        &self,
        expander: &mut Expander<'_, '_, '_>,
        taken: &mut Vec<NodeId>,
        batch: &mut Batch,
    ) -> Attempt<Found> {
        batch.clear();
        taken.retain(|node| self.cost(*node).map(|cost| batch.push(self.words(*node), cost)).is_some());
        expander.expand(batch)?;
        let Some(end) = batch.end() else { return Ok(None) };
        let (mut node, mut steps) = (taken[end], Vec::new());
        while let Node { parent, step, .. } = self.nodes[node as usize]
            && parent != NONE
        {
            steps.push(step);
            node = parent;
        }
        Ok(Some((batch.costs[end], expander.path(self.words(node), steps.into_iter().rev())?)))
    }

    /// Makes a node for each edge of the batch whose target no node is as good as.
    pub(super) fn add(
        &mut self,
        expander: &mut Expander<'_, '_, '_>,
        batch: &Batch,
        parents: &[NodeId],
    ) -> Attempt<()> {
        let (last, width, is_key) = (expander.last(), self.width, self.merging.is_none());
        let (prefix, records, mut work) = (PREFIX + if is_key { 0 } else { width }, &mut self.memory[RECORDS], 0);
        records.clear();
        for (index, parent) in parents.iter().enumerate() {
            for edge in batch.edges(index).filter(|edge| edge.cost <= last) {
                records.extend([0, i64::from(*parent) << 32 | i64::from(edge.step), edge.cost, edge.estimate]);
                records.extend_from_slice(edge.target);
                if !is_key {
                    records.extend_from_slice(edge.target);
                    let key = records.len() - width;
                    work += self.merging.make_key(&mut records[key..]);
                }
            }
        }
        let used = records.len();
        if self.nodes.len() + used >= NONE as usize {
            return Err(Diagnostic::limit("memory-limit", "the search has more than four billion states").into());
        }
        self.keys.intern_all(&mut self.memory, RECORDS, used, prefix, expander.effort.budget)?;
        self.firsts.resize(self.keys.len(), NONE);
        self.fresh.clear();
        let records = std::mem::take(&mut self.memory[RECORDS]);
        for record in records.chunks_exact(prefix + width) {
            let (key, parent, step) = (record[0] as u32, (record[1] >> 32) as NodeId, record[1] as u32);
            let words = &record[PREFIX..][..width];
            if self.admits(expander, key, record[2], words, &mut work)? {
                let rival = std::mem::replace(&mut self.firsts[key as usize], self.nodes.len() as NodeId);
                self.fresh.push((self.nodes.len() as NodeId, record[3]));
                self.nodes.push(Node { cost: record[2], key, parent, step, rival });
                self.words.extend_from_slice(if is_key { &[] } else { words });
            }
        }
        self.memory[RECORDS] = records;
        expander.effort.spend(work + used)
    }

    /// Whether no node of the key is as good as this arrival. Those that it is as good as are then retired.
    #[inline]
    fn admits(
        &mut self,
        expander: &mut Expander<'_, '_, '_>,
        key: u32,
        cost: i64,
        words: &[i64],
        work: &mut usize,
    ) -> Attempt<bool> {
        let (mut before, mut next) = (NONE, self.firsts[key as usize]);
        while next != NONE {
            let Node { cost: own, rival, .. } = self.nodes[next as usize];
            let old = self.words.get(next as usize * self.width..).unwrap_or_default();
            *work += 2;
            // No two rivals cover each other, so an arrival that has retired one is never covered by another.
            if (own <= cost || !self.compares_costs) && self.merging.covers(expander, old, words)? {
                self.renamed += usize::from(self.merging.only_renames() && old[..self.width] != *words);
                return Ok(false);
            } else if (cost <= own || !self.compares_costs) && self.merging.covers(expander, words, old)? {
                self.nodes[next as usize].cost = RETIRED;
                *self.nodes.get_mut(before as usize).map_or(&mut self.firsts[key as usize], |own| &mut own.rival) =
                    rival;
            } else {
                before = next;
            }
            next = rival;
        }
        Ok(true)
    }
}

/// The words of the states that can be reached without passing an end. `None` if they are more than `most`.
pub(in crate::engine::generic) fn reachable(
    expander: &mut Expander<'_, '_, '_>,
    most: usize,
) -> Attempt<Option<Vec<Vec<i64>>>> {
    let mut merging = Merging::default();
    let (mut nodes, mut batch, mut next) = (Nodes::new(expander, &mut merging, false)?, expander.batch(), 0);
    while next < nodes.nodes.len() {
        let mut taken: Vec<NodeId> = (next..nodes.nodes.len()).take(BATCH).map(|own| own as NodeId).collect();
        next += taken.len();
        if next > most {
            return Ok(None);
        }
        nodes.expand(expander, &mut taken, &mut batch)?;
        nodes.add(expander, &batch, &taken)?;
    }
    Ok(Some((0..next).map(|node| nodes.words(node as NodeId).to_vec()).collect()))
}
