//! Running the kernel of a generator that stands outside every search.

use std::sync::Arc;

use super::Interrupt;
use super::host::{Services, Visit, new_memory};
use crate::diagnostic::Diagnostic;
use crate::engine::generic::kernel::{Buffer, Kernel};
use crate::engine::generic::layout::Layout;
use crate::engine::generic::rules::Rules;
use crate::engine::generic::specialise::{Cursor, Harvest, Site, Status, Workshop};
use crate::eval::Evaluator;
use crate::value::{Board, Set, Value};

/// The generator's value. `None` if the kernel faults.
pub(crate) fn run_alone(
    evaluator: &mut Evaluator<'_>,
    board: &Arc<Board>,
    mut kernel: Kernel,
    (workshop, sites, harvest): (Workshop, Vec<Site>, Harvest),
) -> Result<Option<Value>, Diagnostic> {
    let (mut memory, shape, budget) = (new_memory(&workshop), board.shape(), evaluator.budget);
    let mut services = Services { workshop, sites, fuel: 1 << 12, ..Services::default() };
    match harvest {
        Harvest::Value(_) => {}
        Harvest::List(_, words) => (services.fuel, services.logged) = (((1 << 12) / (words + 1)).max(16), words),
        Harvest::Cells => memory[Buffer::Marks] = vec![0; shape.slots().div_ceil(64)],
    }
    let (layout, rules) = (&Layout::default(), &Rules::new(evaluator.model, &[], None, None));
    let status = services.refuel(&mut memory, budget).map(|_| {
        let mut host = Visit { services: &mut services, evaluator, board, layout, rules };
        kernel.run(&mut memory, board.store().bytes(), &mut host)
    });
    match (status, services.interrupt) {
        (Err(Interrupt::Error(limit)), _) | (_, Some(Interrupt::Error(limit))) => return Err(limit),
        (Ok(status), _) if status == Status::Done as i64 => {}
        _ => return Ok(None),
    }
    let boxes = &services.workshop.boxes;
    Ok(Some(match harvest {
        Harvest::Value(form) => form.decode(&mut memory[Buffer::Scratch].iter().copied(), shape, boxes),
        Harvest::List(form, _) => {
            let items =
                memory[Buffer::Log][..memory[Buffer::Cursors][Cursor::Log as usize] as usize].chunks(form.len());
            budget.reserve(items.len() * size_of::<Value>())?;
            Value::list(items.map(|codes| form.decode(&mut codes.iter().copied(), shape, boxes)))
        }
        Harvest::Cells => {
            Value::Set(Set::from_cell_bits(shape, bytemuck::cast_slice(&memory[Buffer::Marks]).to_vec()).into())
        }
    }))
}
