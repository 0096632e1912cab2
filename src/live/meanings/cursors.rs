//! Refuses an edit that makes a list too short for the game's place in it.
//!
//! A *cursor* is a global that the game counts up or down, and that picks an element, a character or a
//! sprite, as the selected item of a menu does.

use crate::basic::tree::{Expr, Name, Operator, Program, Term};
use crate::basic::{SLOTS, VariableName, Vm};
use crate::chips::sprites::SPRITE_COUNT;
use crate::live::text::roles::all_stepped;
use crate::live::text::subscripts::accesses;
use crate::live::text::variables::{Variable, mentioned, number_of};
use crate::machine::Machine;
use crate::merge::{Clash, Part, Report, Table};

/// `merged` has been made of `game`.
pub fn check(game: &Machine, merged: &Machine, report: &Report) -> Result<(), Clash> {
    for slot in 0..SLOTS {
        let Some(program) = merged.vm.program(slot) else { continue };
        let mut shrunk = Vec::from_iter(report.changed.iter().filter_map(table_of));
        shrunk.dedup();
        shrunk.retain(|table| has_shrunk(game, merged, slot, table));
        if shrunk.is_empty() {
            continue;
        }
        let stepped = all_stepped(program);
        for access in accesses(program).iter().filter(|it| shrunk.contains(&it.table)) {
            for (dimension, subscript) in access.subscripts.iter().enumerate() {
                let routine = access.place.0;
                let fits = |machine: &Machine| {
                    let index = value_of(&machine.vm, program, slot, routine, subscript)? as usize;
                    has_place(machine, slot, &access.table, dimension, index)
                };
                if let Some(cursor) =
                    mentioned(routine, [subscript]).find(|it| stepped.contains(it))
                    && fits(game) == Some(true)
                    && fits(merged) == Some(false)
                {
                    return Err(Clash::PastEnd(cursor.declaration(program).name.clone()));
                }
            }
        }
    }
    Ok(())
}

fn table_of(part: &Part) -> Option<Table> {
    match part {
        Part::Variable(name) => Some(Table::Array(name.clone())),
        Part::Sprite(_) => Some(Table::Sprites),
        _ => None,
    }
}

fn sizes(machine: &Machine, slot: usize, name: &Name) -> Vec<usize> {
    machine.vm.sizes_of(&VariableName { slot, routine: None, name: name.clone() })
}

fn has_sprite(machine: &Machine, number: usize) -> bool {
    machine.hardware.video.screens.iter().any(|screen| screen.sprites.is_used(number))
}

fn has_shrunk(game: &Machine, merged: &Machine, slot: usize, table: &Table) -> bool {
    match table {
        Table::Array(name) => {
            let [old, new] = [game, merged].map(|machine| sizes(machine, slot, name));
            new.iter().zip(&old).any(|(new, old)| new < old)
        }
        Table::Sprites => {
            (0..SPRITE_COUNT).any(|it| has_sprite(game, it) && !has_sprite(merged, it))
        }
    }
}

fn has_place(
    machine: &Machine,
    slot: usize,
    table: &Table,
    dimension: usize,
    index: usize,
) -> Option<bool> {
    match table {
        Table::Array(name) => Some(index < *sizes(machine, slot, name).get(dimension)?),
        Table::Sprites => (index < SPRITE_COUNT).then(|| has_sprite(machine, index)),
    }
}

/// The present value of an expression, if it is plain arithmetic on numbers and variables.
fn value_of(vm: &Vm, program: &Program, slot: usize, routine: usize, expr: &Expr) -> Option<f64> {
    let operand = |it: &Expr| value_of(vm, program, slot, routine, it);
    match &expr.kind {
        Term::Variable(id) => {
            vm.numbers_in(&Variable::new(routine, *id).name(program, slot))?.first().copied()
        }
        Term::Chain(first, rest) => {
            rest.iter().try_fold(operand(first)?, |left, (operator, right)| {
                let right = operand(right)?;
                match operator {
                    Operator::Add => Some(left + right),
                    Operator::Subtract => Some(left - right),
                    Operator::Multiply => Some(left * right),
                    Operator::Divide => Some(left / right),
                    Operator::Div => Some((left / right).trunc()),
                    _ => None,
                }
            })
        }
        _ => number_of(expr),
    }
}
