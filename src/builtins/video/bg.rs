//! The BG instructions.

use super::actors::{self, chosen, chosen_mut, number, pair};
use super::animation;
use crate::basic::{Call, ErrorKind, Outcome, Type, Value};
use crate::builtins::console::hex_word;
use crate::builtins::graphics::corners;
use crate::builtins::{Builtin, Hardware, illegal};
use crate::chips::bg::{Layer, MAX_CELLS, Map, TILE_NUMBER_BITS};
use crate::chips::rect::Rect;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("BGSCREEN layer,width,height[,tileSize]", resize),
    Builtin::new("BGCLR [layer]", |hw, call| {
        let screen = hw.video.screen_mut();
        let layers = match call.count() {
            0 => &mut screen.layers[..],
            _ => {
                let number = number::<Layer>(screen, call, 0)?;
                &mut screen.layers[number..=number]
            }
        };
        for layer in layers {
            call.charge(layer.map.clear() / 16);
        }
        Ok(())
    }),
    Builtin::new("BGPUT layer,x,y,tile", put),
    Builtin::new("BGFILL layer,x1,y1,x2,y2,tile", fill),
    Builtin::new("BGGET(layer,x,y[,onScreen])", |hw, call| {
        let layer = chosen::<Layer>(hw, call)?;
        let (x, y) = (call.int(1)?, call.int(2)?);
        let word = if call.count() > 3 && call.int(3)? != 0 {
            call.charge(TRANSFORM_WORK);
            let [x, y] = layer.cell_at([x.into(), y.into()]);
            layer.map.get(x, y).unwrap_or(0)
        } else {
            let bounds = layer.map.bounds();
            layer.map.get(x, y).ok_or_else(|| outside(bounds, x, y))?
        };
        call.give(i32::from(word))
    })
    .returns(Type::Int),
    Builtin::new("BGCOPY layer,x1,y1,x2,y2,toX,toY", |hw, call| {
        let map = &mut chosen_mut::<Layer>(hw, call)?.map;
        let cells = map.copy(corners(call, 1)?, call.int(5)?, call.int(6)?);
        call.charge(40 + 3 * cells);
        Ok(())
    }),
    Builtin::new("BGSAVE layer,[x,y,w,h,]array", save),
    Builtin::new("BGLOAD layer,[x,y,w,h,]array[,add]", load),
    Builtin::new("BGOFS layer,x?,y?[,z?] | BGOFS layer OUT x,y[,z]", actors::offset::<Layer>)
        .quickly(actors::quick_offset::<Layer>),
    Builtin::new("BGHOME layer,x,y | BGHOME layer OUT x,y", actors::home::<Layer>),
    Builtin::new("BGROT layer,degrees | BGROT(layer)", actors::angle::<Layer>).returns(Type::Int),
    Builtin::new("BGSCALE layer,x,y | BGSCALE layer OUT x,y", actors::scale::<Layer>),
    Builtin::new("BGCOLOR layer,color | BGCOLOR(layer)", actors::tint::<Layer>).returns(Type::Int),
    Builtin::new("BGSHOW layer", actors::show::<Layer>),
    Builtin::new("BGHIDE layer", actors::hide::<Layer>),
    Builtin::new("BGCLIP layer[,x1,y1,x2,y2]", |hw, call| {
        let layer = chosen_mut::<Layer>(hw, call)?;
        layer.clip = actors::clip(call, 1)?;
        Ok(())
    }),
    Builtin::new("BGPAGE page | BGPAGE()", actors::page::<Layer>).returns(Type::Int),
    Builtin::new("BGVAR layer,index,value | BGVAR(layer,index)", actors::variable::<Layer>)
        .quickly(actors::quick_variable::<Layer>)
        .returns(Type::Real),
    Builtin::new("BGCOORD layer,x,y[,mode] OUT x,y", |hw, call| {
        let layer = chosen::<Layer>(hw, call)?;
        let point = pair(call, 1)?.map(f64::trunc);
        let mode = if call.count() > 3 { call.int_in(3, 0..=2)? } else { 0 };
        call.charge(TRANSFORM_WORK);
        call.give_all(match mode {
            0 => layer.map_to_screen(point).map(|at| at as i32),
            1 => layer.cell_at(point),
            _ => layer.screen_to_map(point).map(|at| at as i32),
        })
    }),
    Builtin::new(
        "BGANIM layer,target,time,value,... | BGANIM layer,target,array[,loops] \
         | BGANIM layer,target,label$[,loops]",
        animation::animate::<Layer>,
    ),
    Builtin::new("BGSTOP [layer]", animation::pause::<Layer>),
    Builtin::new("BGSTART [layer]", animation::resume::<Layer>),
    Builtin::new("BGCHK(layer)", animation::check::<Layer>).returns(Type::Int),
    Builtin::new("BGFUNC layer,name$", actors::callback::<Layer>),
];

/// Taking one point between the screen and the map.
const TRANSFORM_WORK: usize = 24;

fn resize(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let layer = chosen_mut::<Layer>(hw, call)?;
    let side = |index| call.int_in(index, 1..=MAX_CELLS as i32).map(|side| side as usize);
    let (width, height) = (side(1)?, side(2)?);
    if width * height > MAX_CELLS {
        let cause = format!("a map can have {MAX_CELLS} cells, and {width}x{height} is more");
        return Err(ErrorKind::OutOfRange.because(cause));
    }
    let tile_size = if call.count() > 3 { call.int(3)? } else { 16 };
    if !matches!(tile_size, 8 | 16 | 32) {
        return Err(call.bad_number(ErrorKind::IllegalFunctionCall, 3, "8, 16 or 32"));
    }
    call.charge(60 + width * height / 16);
    layer.reset(Map::new(width, height), tile_size);
    Ok(())
}

#[cold]
fn outside(map: Rect, x: i32, y: i32) -> crate::basic::Fault {
    let (width, height) = (map.width(), map.height());
    let cause = format!("cell {x},{y} is outside the {width}x{height} map; BGSCREEN sets its size");
    ErrorKind::OutOfRange.because(cause)
}

/// The tile words in a string. An empty one stands for 0.
fn hex_words(text: &[u16]) -> Outcome<Vec<u16>> {
    let words =
        if text.is_empty() { Some(vec![0]) } else { text.chunks(4).map(hex_word).collect() };
    words.ok_or_else(|| illegal("each tile in a string is 4 hex digits"))
}

fn put(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let map = &mut chosen_mut::<Layer>(hw, call)?.map;
    let x = call.int(1)?;
    let y = call.int(2)?;
    let bounds = map.bounds();
    let cell = map.get_mut(x, y).ok_or_else(|| outside(bounds, x, y))?;
    let mut is_tile = true;
    *cell = if !call.value(3).is_text() {
        let number = call.int(3)?;
        is_tile = u16::try_from(number).is_ok();
        number as u16
    } else if call.text(3)?.len() <= 4 {
        call.charge(24);
        hex_words(call.text(3)?)?[0]
    } else {
        return Err(ErrorKind::StringTooLong.because("a tile is 4 hex digits"));
    };
    hw.files.has_drawn_no_tile |= !is_tile;
    Ok(())
}

fn fill(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let map = &mut chosen_mut::<Layer>(hw, call)?.map;
    let area = corners(call, 1)?;
    let work = if call.value(5).is_text() {
        let words = hex_words(call.text(5)?)?;
        8 * words.len()
            + 3 * map.write(area, |number| words[(number % words.len() as u64) as usize])
    } else {
        let word = call.int_in(5, 0..=u16::MAX.into())? as u16;
        map.write(area, |_| word) / 2
    };
    call.charge(16 + work);
    Ok(())
}

/// BGSAVE's and BGLOAD's rectangle, its count of cells, and the index of the array.
fn area_and_array(call: &Call, map: &Map) -> Outcome<(Rect, usize, usize)> {
    if call.count() < 6 {
        return Ok((map.bounds(), map.cells().len(), 1));
    }
    let (left, top) = (call.int(1)?, call.int(2)?);
    let (width, height) = (call.int_in(3, 1..=i32::MAX)?, call.int_in(4, 1..=i32::MAX)?);
    // An area that ends past the largest number is cut short, which would renumber its cells.
    let (Some(right), Some(bottom)) = (left.checked_add(width - 1), top.checked_add(height - 1))
    else {
        return Err(ErrorKind::OutOfRange.because("the rectangle ends past the largest integer"));
    };
    Ok((Rect { left, top, right, bottom }, (width as usize).saturating_mul(height as usize), 5))
}

fn save(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let map = &chosen::<Layer>(hw, call)?.map;
    let (area, length, index) = area_and_array(call, map)?;
    let array = call.numeric_array(index)?;
    call.heap.grow_to(array, length)?;
    call.charge(16 + 2 * length);
    let ty = if array.ty() == Type::IntArray { Type::Int } else { Type::Real };
    let items = &mut call.heap.items_mut(array)[..length];
    items.fill(Value::number_as(ty, 0.0));
    // A `for` loop over these flattened rows takes a sixth more instructions.
    map.read(area)
        .for_each(|(number, word)| items[number as usize] = Value::number_as(ty, word.into()));
    Ok(())
}

fn load(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let map = &mut chosen_mut::<Layer>(hw, call)?.map;
    let (area, _, index) = area_and_array(call, map)?;
    let items = call.heap.array(call.numeric_array(index)?).items();
    let add =
        if call.count() > index + 1 { call.int_in(index + 1, -4095..=4095)? as u16 } else { 0 };
    let mut are_tiles = true;
    let cells = map.write(area, |number| {
        let Some(item) = usize::try_from(number).ok().and_then(|number| items.get(number)) else {
            return 0;
        };
        let number = item.to_real().unwrap_or(0.0);
        are_tiles &= (0.0..=f64::from(u16::MAX)).contains(&number);
        let word = if item.is_int() { number as i32 as u16 } else { number as u32 as u16 };
        word & !TILE_NUMBER_BITS | word.wrapping_add(add) & TILE_NUMBER_BITS
    });
    hw.files.has_drawn_no_tile |= !are_tiles;
    call.charge(16 + 2 * cells);
    Ok(())
}
