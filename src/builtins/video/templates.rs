//! SPDEF, and the lists of image fields that it shares with SPSET and SPCHR.

use std::rc::Rc;

use crate::basic::{Call, ErrorKind, Outcome};
use crate::builtins::Hardware;
use crate::builtins::illegal;
use crate::chips::page::PAGE_SIDE;
use crate::chips::sprites::{TEMPLATE_COUNT, Template};

/// U, V, W, H, home X, home Y and attribute.
pub type Fields = [i32; 7];

pub const ATTRIBUTE: usize = 6;
const DEFAULTS: Fields = [0, 0, 16, 16, 0, 0, 1];

pub fn fields(template: Template) -> Fields {
    let Template { u, v, w, h, home_x, home_y, attribute } = template;
    [u.into(), v.into(), w.into(), h.into(), home_x.into(), home_y.into(), attribute.into()]
}

/// Which fields a list of this length names: pairs from the start, and the attribute if it is odd.
fn listed(length: usize) -> impl Iterator<Item = usize> {
    (0..length & !1).chain((length % 2 == 1).then_some(ATTRIBUTE))
}

pub fn give_fields(call: &mut Call, fields: Fields) -> Outcome {
    call.give_all(listed(call.results()).map(|field| fields[field]))
}

/// The list from argument `first` on. An empty argument takes its field from `kept`, if there is one.
pub fn read_fields(call: &Call, first: usize, kept: Option<Fields>) -> Outcome<Fields> {
    let mut fields = DEFAULTS;
    for (index, field) in (first..).zip(listed(call.count() - first)) {
        fields[field] = match kept {
            Some(kept) => call.int_or(index, kept[field])?,
            None => call.int(index)?,
        };
    }
    Ok(fields)
}

/// The image that SPSET or SPCHR is given, whose unknown attribute bits are ignored.
pub fn read_image(call: &Call, first: usize, kept: Option<Fields>) -> Outcome<Template> {
    let mut fields = read_fields(call, first, kept)?;
    fields[ATTRIBUTE] &= i32::from(Template::ATTRIBUTE_BITS);
    checked(fields)
}

fn checked([u, v, w, h, x, y, attribute]: Fields) -> Outcome<Template> {
    let refuse = |cause: String| Err(ErrorKind::OutOfRange.because(cause));
    let fits = |at: i32, size: i32| at >= 0 && size >= 0 && size <= PAGE_SIDE as i32 - at;
    if !(fits(u, w) && fits(v, h)) {
        return refuse(format!("an image of {w}x{h} at {u},{v} does not fit on the 512x512 page"));
    }
    let (Ok(home_x), Ok(home_y)) = (x.try_into(), y.try_into()) else {
        return refuse(format!("the home {x},{y} is not from -32768 to 32767"));
    };
    if !(0..=Template::ATTRIBUTE_BITS.into()).contains(&attribute) {
        return refuse(format!("the attribute must be from 0 to 63, but is {attribute}"));
    }
    let [u, v, w, h] = [u, v, w, h].map(|field| field as u16);
    Ok(Template { u, v, w, h, home_x, home_y, attribute: attribute as u8 })
}

/// The template that an argument numbers, and that number.
pub fn numbered(hw: &Hardware, call: &Call, index: usize) -> Outcome<(Template, u16)> {
    let number = call.index_below(index, TEMPLATE_COUNT)?;
    Ok((hw.video.templates[number], number as u16))
}

pub fn define(hw: &mut Hardware, call: &mut Call) -> Outcome {
    if call.results() > 0 {
        return give_fields(call, fields(numbered(hw, call, 0)?.0));
    }
    let is_table = call.value(0).is_text() || call.value(0).is_array();
    let (first, templates) = match call.count() {
        0 => {
            // Charged for the copy of the table that the next definition will make.
            call.charge(2000);
            hw.video.reset_templates();
            return Ok(());
        }
        1 | 2 | 4 if is_table => read_table(call)?,
        1 | 2 => {
            let cause = "give an array or a label, or a template number with at least u,v";
            return Err(illegal(cause));
        }
        count => {
            let number = call.index_below(0, TEMPLATE_COUNT)?;
            let fields = match count {
                9 => read_fields(call, 2, Some(fields(numbered(hw, call, 1)?.0)))?,
                _ => read_fields(call, 1, None)?,
            };
            (number, vec![checked(fields)?])
        }
    };
    call.charge(32 * templates.len());
    Rc::make_mut(&mut hw.video.templates)[first..][..templates.len()].copy_from_slice(&templates);
    Ok(())
}

/// The first number, and as many of an array's or a label's templates as fit from there.
fn read_table(call: &mut Call) -> Outcome<(usize, Vec<Template>)> {
    let first = if call.count() > 1 { call.index_below(1, TEMPLATE_COUNT)? } else { 0 };
    let shift = if call.count() > 2 { [call.int(2)?, call.int(3)?] } else { [0; 2] };
    let room = TEMPLATE_COUNT - first;
    let width = DEFAULTS.len();
    let numbers: Vec<f64> = if call.value(0).is_text() {
        let mut cursor = call.data_at(0)?;
        let count = (call.read_number(&mut cursor)? as usize).min(room);
        (0..count * width).map(|_| call.read_number(&mut cursor)).collect::<Outcome<_>>()?
    } else {
        let numbers = call.heap.array(call.numeric_array(0)?).numbers();
        if !numbers.len().is_multiple_of(width) {
            let cause =
                format!("the array has {} elements, not 7 for each template", numbers.len());
            return Err(ErrorKind::SubscriptOutOfRange.because(cause));
        }
        numbers.take(room * width).collect()
    };
    let templates = numbers.as_chunks().0.iter().map(|numbers| {
        let mut fields: Fields = numbers.map(|number| number as i32);
        fields[0] = fields[0].saturating_add(shift[0]);
        fields[1] = fields[1].saturating_add(shift[1]);
        checked(fields)
    });
    Ok((first, templates.collect::<Outcome<_>>()?))
}
