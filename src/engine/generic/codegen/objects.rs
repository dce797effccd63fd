//! Lists, sets and records in the heap. `runtime::heap` says who owns an object.

use super::{Codegen, Flow, Term, cells, constants, flow, host, term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Items, join_items};
use crate::engine::generic::runtime::{COUNTS, HEADER, LEN, LIMIT, Site, Slot, Status};
use crate::model::Type;

const LENGTHS: Interval = Interval::new(0, 1 << 40);

/// Takes an item, and perhaps a flag that must be set for it to count.
pub(super) type Add<'s, 'g, 'a> = &'s mut dyn FnMut(&mut Codegen<'g, 'a>, Term, Option<Reg>) -> Flow<()>;
type Feed<'s, 'g, 'a> = &'s mut dyn FnMut(&mut Codegen<'g, 'a>, Add<'_, 'g, 'a>) -> Flow<()>;

/// A list, a set or a record as an object that a kernel can look into.
pub(super) fn of(cg: &mut Codegen, own: &Term, ty: &Type) -> Flow<(Form, Reg)> {
    let form = match term::word_form(cg, own) {
        Form::Boxed => host::form_of_type(cg, ty, false),
        form => form,
    };
    Ok((form.clone(), term::registers(cg, own, &form)?[0]))
}

/// The form of the items of a list or a set.
pub(super) fn items(form: &Form) -> Items {
    if let Form::List(items) | Form::Set(items) = form { items.clone() } else { None }
}

/// The same kind of object, with room for such items too.
pub(super) fn with_items(cg: &Codegen, form: &Form, more: &Items) -> Form {
    let joined = join_items(&items(form), more, &cg.geometry);
    if matches!(form, Form::Set(_)) { Form::Set(joined) } else { Form::List(joined) }
}

pub(super) fn new(cg: &mut Codegen) -> Reg {
    let slot = cg.new_slot();
    host::call_safely(cg, Site::New(slot), &[])
}

pub(super) fn keep(cg: &mut Codegen, slot: Slot, own: &Term) {
    if let Term::Object(_, object) = own {
        host::call_safely(cg, Site::Keep(slot), &[*object]);
    }
}

/// A call that gives an object.
pub(super) fn call(cg: &mut Codegen, site: Site, arguments: &[Reg]) -> Flow<Reg> {
    host::call(cg, site, arguments).map(|object| cg.code.assume_range(object, Interval::of_bits(32)))
}

pub(super) fn intern(cg: &mut Codegen, object: Reg, form: &Form) -> Flow<Reg> {
    call(cg, Site::Intern(form.clone()), &[object])
}

/// The object itself if nothing else refers to it, and else what the site gives: a copy that may be changed.
pub(super) fn unshare(cg: &mut Codegen, object: Reg, copy: Site, arguments: &[Reg]) -> Flow<Reg> {
    let counts = cg.array(COUNTS);
    let (count, own) = (cg.code.load(counts, 8, object, Interval::ANY), cg.code.variable(object));
    let is_shared = cg.code.with(Alu::NotEqual, count, 1);
    flow::when(cg, is_shared, |cg| host::call_rarely(cg, copy, arguments).map(|copy| cg.code.assign(own, copy)))?;
    Ok(cg.code.snapshot(own, Interval::of_bits(32)))
}

pub(super) fn len(cg: &mut Codegen, object: Reg) -> Reg {
    cg.code.load_word(object, LEN, LENGTHS)
}

/// Faults unless the index is below the length.
pub(super) fn check_index(cg: &mut Codegen, index: Reg, len: Reg) -> Flow<()> {
    let is_in_range = cg.code.compute(Alu::Below, index, len);
    flow::exit_unless(cg, is_in_range, Status::Fault)
}

pub(super) fn word_at(cg: &mut Codegen, list: Reg, index: Reg, item: &Form) -> Reg {
    let at = cg.code.with(Alu::Add, index, HEADER as i64);
    cg.code.load(list, 8, at, term::word_range(cg, item))
}

/// An item of a list or a record, at an index that is in range.
pub(super) fn item_at(cg: &mut Codegen, list: Reg, index: Reg, item: &Form) -> Term {
    let word = word_at(cg, list, index, item);
    term::from_word(cg, word, item)
}

/// Replaces an item of a list that may be changed.
pub(super) fn store(cg: &mut Codegen, list: Reg, index: Reg, item: &Form, own: &Term) -> Flow<()> {
    let word = term::to_word(cg, own, item)?;
    if item.is_object() {
        host::pass_words(cg, &[word]);
        return host::call(cg, Site::StoreObject, &[list, index]).map(drop);
    }
    let at = cg.code.with(Alu::Add, index, HEADER as i64);
    cg.code.store(list, 8, at, word);
    cg.flow.effects += 1;
    Ok(())
}

/// Adds an item to a list, or to a set if the bool says so, that may be changed.
pub(super) fn add(
    cg: &mut Codegen,
    (object, is_set): (Reg, bool),
    item: &Form,
    own: &Term,
    flag: Option<Reg>,
) -> Flow<()> {
    if let Some(flag) = flag.filter(|_| is_set || item.is_object() || matches!(item, Form::Point { .. })) {
        return flow::when(cg, flag, |cg| add(cg, (object, is_set), item, own, None));
    }
    let word = term::to_word(cg, own, item)?;
    if is_set {
        let key = if item.is_object() { intern(cg, word, item)? } else { word };
        return put(cg, object, key, true);
    }
    if item.is_object() {
        return host::call(cg, Site::PushObject, &[object, word]).map(drop);
    }
    let (len, one) = (len(cg, object), cg.code.constant(1));
    let [at, size] = [0, 1].map(|more| cg.code.with(Alu::Add, len, HEADER as i64 + more));
    host::reserve(cg, object, size)?;
    cg.code.store(object, 8, at, word);
    let longer = cg.code.compute(Alu::Add, len, flag.unwrap_or(one));
    cg.code.store_word(object, LEN, longer);
    Ok(())
}

/// A new list or set of the items that `feed` gives. How they are stored depends on all of them, so if a later one
/// does not suit the form that earlier ones got, the code is written again.
pub(super) fn build<'g, 'a>(cg: &mut Codegen<'g, 'a>, is_set: bool, feed: Feed<'_, 'g, 'a>) -> Flow<Term> {
    let (saved, mut items): (_, Items) = (flow::save(cg), None);
    loop {
        let (object, mut is_stable) = (new(cg), true);
        feed(cg, &mut |cg, mut own, flag| {
            cells::refine(cg, &mut own);
            let form = Some(term::word_form(cg, &own).into());
            let joined = join_items(&items, &form, &cg.geometry).expect("there is an item");
            is_stable &= items.replace(joined.clone()).is_none_or(|earlier| earlier.is_stored_like(&joined));
            add(cg, (object, is_set), &joined, &own, flag)
        })?;
        if is_stable {
            return Ok(Term::Object(if is_set { Form::Set(items) } else { Form::List(items) }, object));
        }
        flow::restore(cg, &saved);
        flow::spend_effort(cg)?;
    }
}

/// The key that a set with such items has for a value; or a key that it cannot have, if it cannot hold the value.
/// `None` if that cannot be told without converting the set.
pub(super) fn key(cg: &mut Codegen, item: &Form, own: &Term) -> Flow<Option<Reg>> {
    let form = term::word_form(cg, own);
    let joined = item.join(&form, &cg.geometry);
    Ok(Some(match item {
        _ if form == Form::Boxed && *item != Form::Boxed => return Ok(None),
        Form::Cell(overhang) if !matches!(form, Form::Cell(_)) => cells::index_or(cg, own, *overhang, -1)?,
        Form::Point { ranges, .. } => {
            let ((fits, word), none) = (term::pack_point(cg, own, ranges)?, cg.code.constant(-1));
            cg.code.select(fits, word, none)
        }
        _ if !item.is_stored_like(&joined) => return Ok(None),
        _ if joined.is_object() => {
            let object = term::registers(cg, own, &joined)?[0];
            call(cg, Site::Find(joined), &[object])?
        }
        _ => term::registers(cg, own, &joined)?[0],
    }))
}

/// Runs `in_bits`, with the index of the word that holds the key, if the set is kept as bits that reach that far.
fn with_bit<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    set: Reg,
    key: Reg,
    done: flow::Label,
    in_bits: impl FnOnce(&mut Codegen<'g, 'a>, Reg),
) -> Flow<Reg> {
    let limit = cg.code.load_word(set, LIMIT, LENGTHS);
    let is_covered = cg.code.compute(Alu::Below, key, limit);
    flow::when(cg, is_covered, |cg| {
        let word = cg.code.with(Alu::Shr, key, 6);
        let at = cg.code.with(Alu::Add, word, HEADER as i64);
        in_bits(cg, at);
        flow::jump(cg, done)
    })?;
    Ok(limit)
}

pub(super) fn contains(cg: &mut Codegen, set: Reg, key: Reg) -> Flow<Reg> {
    let zero = cg.code.constant(0);
    let found = cg.code.variable(zero);
    flow::block(cg, |cg, done| {
        let limit = with_bit(cg, set, key, done, |cg, at| {
            let word = cg.code.load(set, 8, at, Interval::ANY);
            let bit = constants::bit(cg, word, key);
            cg.code.assign(found, bit);
        })?;
        flow::guard_that(cg, Alu::Equal, limit, zero, done)?;
        let result = host::call_safely(cg, Site::Contains, &[set, key]);
        cg.code.assign(found, result);
        Ok(())
    })?;
    Ok(cg.code.snapshot(found, Interval::FLAG))
}

/// Makes a key a member of a set that may be changed, or no member.
pub(super) fn put(cg: &mut Codegen, set: Reg, key: Reg, is_member: bool) -> Flow<()> {
    flow::block(cg, |cg, done| {
        with_bit(cg, set, key, done, |cg, at| {
            let (word, len) = (cg.code.load(set, 8, at, Interval::ANY), len(cg, set));
            let was = constants::bit(cg, word, key);
            let changes = if is_member { cg.code.not(was) } else { was };
            let flipped = cg.code.compute(Alu::Shl, changes, key);
            let (word, len) = (
                cg.code.compute(Alu::Xor, word, flipped),
                cg.code.compute(if is_member { Alu::Add } else { Alu::Sub }, len, changes),
            );
            cg.code.store(set, 8, at, word);
            cg.code.store_word(set, LEN, len);
        })?;
        host::call(cg, if is_member { Site::Insert } else { Site::Remove }, &[set, key]).map(drop)
    })
}

/// The items of a list or a set as a list.
pub(super) fn listed(cg: &mut Codegen, form: &Form, object: Reg) -> Flow<Reg> {
    let Form::Set(Some(item)) = form else { return Ok(object) };
    let slot = cg.new_slot();
    call(cg, Site::Items(slot, Form::clone(item)), &[object])
}
