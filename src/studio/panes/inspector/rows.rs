//! What the inspector lists: a sprite's properties, the pending calls and the variables.

use std::rc::Rc;

use crate::analysis::FilePosition;
use crate::basic::Value;
use crate::chips::animation::Channel;
use crate::chips::sprites::Sprite;
use crate::session::Session;
use crate::studio::panes::globals::globals_by_slot;

const MOST_CALLS: usize = 24;

pub enum Row {
    Heading(String),
    /// A name and its value.
    Value(String, String),
    /// There may be thousands of these, so each value is put into words only when its row shows.
    Global(Rc<str>, Value),
    /// A routine, and where it stands.
    Call(String, FilePosition),
}

pub fn sprite_rows(number: usize, sprite: &Sprite) -> Vec<Row> {
    let numbers = |values: &[f64]| {
        let rounded = values.iter().map(|value| ((value * 100.0).round() / 100.0).to_string());
        rounded.collect::<Vec<_>>().join(", ")
    };
    let [x, y] = sprite.position;
    let [across, down] = sprite.scale;
    let image = sprite.image;
    let moving =
        Channel::ALL.into_iter().filter(|&it| sprite.animator.moving() >> it as u8 & 1 != 0);
    let animations: Vec<&str> = moving.map(Channel::name).collect();
    let hit_box =
        sprite.hit_box.map(|it| format!("{}x{}, mask &H{:X}", it.size[0], it.size[1], it.mask));
    let values = [
        ("x, y, z", Some(numbers(&[x, y, sprite.z.into()]))),
        ("template", Some(sprite.definition.to_string())),
        ("picture", Some(format!("{}x{} at {},{}", image.w, image.h, image.u, image.v))),
        ("angle, scale", Some(numbers(&[sprite.angle.into(), across.into(), down.into()]))),
        ("variables 0-3", Some(numbers(&sprite.variables[..4]))),
        ("variables 4-7", Some(numbers(&sprite.variables[4..]))),
        (
            "animations",
            Some(if animations.is_empty() { "none".into() } else { animations.join(" ") }),
        ),
        ("colour", (sprite.color != -1).then(|| format!("&H{:08X}", sprite.color))),
        ("hit box", hit_box),
        ("linked to", sprite.parent().map(|parent| parent.to_string())),
        ("callback", sprite.callback.as_ref().map(|name| name.to_string())),
    ];
    let values =
        values.into_iter().filter_map(|(name, value)| Some(Row::Value(name.into(), value?)));
    [Row::Heading(format!("SPRITE {number}"))].into_iter().chain(values).collect()
}

pub fn program_rows(session: &Session, rows: &mut Vec<Row>) {
    let machine = session.shown_machine();
    rows.push(Row::Heading("CALLS".into()));
    for call in machine.vm.call_stack().take(MOST_CALLS) {
        let routine = call.location.routine.as_deref().unwrap_or("main program").to_owned();
        rows.push(Row::Call(routine, session.position_in_editor(&call.location)));
        let locals = call.locals.into_iter();
        rows.extend(locals.map(|(name, shown)| Row::Value(name.to_string(), shown.text)));
    }
    for (heading, globals) in
        globals_by_slot(|slot| machine.vm.globals(slot).collect(), |(name, _)| name)
    {
        rows.push(Row::Heading(heading));
        rows.extend(globals.into_iter().map(|(name, value)| Row::Global(name, value)));
    }
}
