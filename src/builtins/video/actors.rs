//! The instructions that sprites and BG layers share, each written once for both.

use crate::basic::{Call, ErrorKind, Fault, Outcome, Type, Value};
use crate::builtins::Hardware;
use crate::builtins::graphics::{color, corners};
use crate::builtins::illegal;
use crate::chips::actor::{Animated, DEPTHS, VARIABLES};
use crate::chips::animation::{Channel, Pair};
use crate::chips::bg::Layer;
use crate::chips::rect::Rect;
use crate::chips::screen::Screen;
use crate::chips::sprites::Sprite;
use crate::chips::video::PAGE_COUNT;
use crate::chips::writes::Property;

/// Each sprite and layer keeps its own copy of the name, outside BASIC's memory.
const LONGEST_CALLBACK: usize = 1024;

/// Sprites or BG layers, as instructions number them.
pub trait ActorKind: Animated + Sized {
    const PLURAL: &str;
    /// The type that positions are read back as.
    const COORDINATE: Type;
    /// Whether a negative scale mirrors it. If not, that is an error.
    const CAN_MIRROR: bool;
    /// What can be animated, in the order of the bits of SPCHK or BGCHK.
    const CHANNELS: &[Channel];

    fn count(screen: &Screen) -> usize;
    fn is_used(screen: &Screen, number: usize) -> bool;
    /// `None` for a slot that is as it was at start-up.
    fn slot(screen: &Screen, number: usize) -> Option<&Self>;
    fn slot_mut(screen: &mut Screen, number: usize) -> &mut Self;
    fn page(screen: &mut Screen) -> &mut usize;
}

impl ActorKind for Sprite {
    const PLURAL: &str = "sprites";
    const COORDINATE: Type = Type::Real;
    const CAN_MIRROR: bool = false;
    const CHANNELS: &[Channel] = &Channel::ALL;

    #[inline]
    fn count(screen: &Screen) -> usize {
        screen.sprites.count()
    }

    #[inline]
    fn is_used(screen: &Screen, number: usize) -> bool {
        screen.sprites.is_used(number)
    }

    #[inline]
    fn slot(screen: &Screen, number: usize) -> Option<&Self> {
        screen.sprites.slot(number)
    }

    #[inline(always)]
    fn slot_mut(screen: &mut Screen, number: usize) -> &mut Self {
        screen.sprites.slot_mut(number)
    }

    fn page(screen: &mut Screen) -> &mut usize {
        &mut screen.sprites.page
    }
}

impl ActorKind for Layer {
    const PLURAL: &str = "BG layers";
    const COORDINATE: Type = Type::Int;
    const CAN_MIRROR: bool = true;
    const CHANNELS: &[Channel] = {
        use Channel::*;
        &[Position, Depth, Angle, Scale, Color, Variable]
    };

    fn count(screen: &Screen) -> usize {
        screen.layers.len()
    }

    fn is_used(_: &Screen, _: usize) -> bool {
        true
    }

    fn slot(screen: &Screen, number: usize) -> Option<&Self> {
        screen.layers.get(number)
    }

    fn slot_mut(screen: &mut Screen, number: usize) -> &mut Self {
        &mut screen.layers[number]
    }

    fn page(screen: &mut Screen) -> &mut usize {
        &mut screen.bg_page
    }
}

/// The number in an argument, which need not be in use.
#[inline]
pub fn number<K: ActorKind>(screen: &Screen, call: &Call, index: usize) -> Outcome<usize> {
    let number = call.int(index)? as usize;
    let count = K::count(screen);
    if number < count { Ok(number) } else { Err(no_such_number(call, index, count, K::PLURAL)) }
}

/// The same for the first of a quick behaviour's arguments.
#[inline]
fn quick_number<K: ActorKind>(screen: &Screen, arguments: &[Value]) -> Option<usize> {
    let number = arguments.first()?.to_int()? as usize;
    (number < K::count(screen)).then_some(number)
}

#[cold]
fn no_such_number(call: &Call, index: usize, count: usize, plural: &str) -> Fault {
    let given = crate::basic::number::general(call.value(index));
    ErrorKind::OutOfRange.because(match count {
        0 => format!("this screen has no {plural}; XSCREEN shares them out"),
        _ => format!("this screen's {plural} are 0 to {}, so there is no {given}", count - 1),
    })
}

#[inline]
pub fn used_number<K: ActorKind>(screen: &Screen, call: &Call, index: usize) -> Outcome<usize> {
    let number = number::<K>(screen, call, index)?;
    if K::is_used(screen, number) { Ok(number) } else { Err(not_set(number)) }
}

#[cold]
fn not_set(number: usize) -> Fault {
    illegal(format!("sprite {number} has not been SPSET"))
}

/// The sprite or layer that the first argument names.
#[inline]
pub fn chosen<'a, K: ActorKind>(hw: &'a Hardware, call: &Call) -> Outcome<&'a K> {
    let screen = hw.video.screen();
    let number = used_number::<K>(screen, call, 0)?;
    K::slot(screen, number).ok_or_else(|| not_set(number))
}

#[inline]
pub fn chosen_mut<'a, K: ActorKind>(hw: &'a mut Hardware, call: &Call) -> Outcome<&'a mut K> {
    let screen = hw.video.screen_mut();
    let number = used_number::<K>(screen, call, 0)?;
    Ok(K::slot_mut(screen, number))
}

#[inline]
pub fn pair(call: &Call, index: usize) -> Outcome<Pair> {
    Ok([call.real(index)?, call.real(index + 1)?])
}

pub fn offset<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    chosen::<K>(hw, call)?;
    call.optional(1, Call::real)?;
    call.optional(2, Call::real)?;
    call.int_in_or(3, DEPTHS, 0)?;
    call.finish_with(hw, quick_offset::<K>)
}

pub fn quick_offset<K: ActorKind>(
    hw: &mut Hardware,
    arguments: &[Value],
    results: &mut [Value],
) -> Option<()> {
    let screen = hw.video.screen_mut();
    let number =
        quick_number::<K>(screen, arguments).filter(|&number| K::is_used(screen, number))?;
    if let [depth @ .., y, x] = results {
        let actor = K::slot(screen, number)?;
        [*x, *y] = actor.position.map(|at| Value::number_as(K::COORDINATE, at));
        if let [z] = depth {
            *z = Value::number_as(K::COORDINATE, actor.z.into());
        }
        return Some(());
    }
    let &[_, x, y, ref depth @ ..] = arguments else { return None };
    let actor = K::slot_mut(screen, number);
    let real_or = |given: Value, kept| given.to_real().or(given.is_empty().then_some(kept));
    let position = [real_or(x, actor.position[0])?, real_or(y, actor.position[1])?];
    if let Some(z) = depth.first().filter(|z| !z.is_empty()) {
        let z = z.to_real().filter(|&z| DEPTHS.contains(&(z as i32)))?;
        actor.assign(Channel::Depth, [if z.is_nan() { 0.0 } else { z }, 0.0]);
    }
    actor.assign(Channel::Position, position);
    Some(())
}

pub fn home<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    if call.results() > 0 {
        let home = chosen::<K>(hw, call)?.home;
        return call.give_all(home.map(|at| Value::number_as(K::COORDINATE, at)));
    }
    let actor = chosen_mut::<K>(hw, call)?;
    actor.home = pair(call, 1)?.map(K::coordinate);
    actor.writes.note(Property::Home);
    Ok(())
}

/// Gives a channel's value as a `ty`, or sets it to what `read` finds in the arguments.
#[inline]
fn property<K: ActorKind>(
    hw: &mut Hardware,
    call: &mut Call,
    (channel, ty): (Channel, Type),
    read: impl FnOnce(&Call) -> Outcome<Pair>,
) -> Outcome {
    if call.results() > 0 {
        let value = chosen::<K>(hw, call)?.value(channel);
        return call.give_all(value.map(|item| Value::number_as(ty, item)));
    }
    chosen_mut::<K>(hw, call)?.assign(channel, read(call)?);
    Ok(())
}

pub fn angle<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    property::<K>(hw, call, (Channel::Angle, Type::Int), |call| Ok([call.real(1)?, 0.0]))
}

pub fn tint<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    property::<K>(hw, call, (Channel::Color, Type::Int), |call| Ok([color(call, 1)?.into(), 0.0]))
}

pub fn scale<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    property::<K>(hw, call, (Channel::Scale, Type::Real), |call| {
        let factors = pair(call, 1)?;
        match factors.iter().position(|&factor| factor < 0.0 && !K::CAN_MIRROR) {
            Some(axis) => Err(call.bad_number(ErrorKind::OutOfRange, 1 + axis, "at least 0")),
            None => Ok(factors),
        }
    })
}

pub fn variable<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    number::<K>(hw.video.screen(), call, 0)?;
    call.index_below(1, VARIABLES)?;
    if call.results() == 0 {
        call.real(2)?;
    }
    call.finish_with(hw, quick_variable::<K>)
}

pub fn quick_variable<K: ActorKind>(
    hw: &mut Hardware,
    arguments: &[Value],
    results: &mut [Value],
) -> Option<()> {
    let screen = hw.video.screen_mut();
    let number = quick_number::<K>(screen, arguments)?;
    let index = Some(arguments.get(1)?.to_int()? as usize).filter(|&index| index < VARIABLES)?;
    match (arguments, results) {
        ([_, _], [result]) => {
            *result = K::slot(screen, number).map_or(0.0, |actor| actor.variables[index]).into()
        }
        ([_, _, value], []) => {
            let value = value.to_real()?;
            K::slot_mut(screen, number).set_variable(index, value);
        }
        _ => return None,
    }
    Some(())
}

pub fn show<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    chosen_mut::<K>(hw, call)?.set_visible(true);
    Ok(())
}

pub fn hide<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    chosen_mut::<K>(hw, call)?.set_visible(false);
    Ok(())
}

pub fn callback<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let screen = hw.video.screen_mut();
    let number = number::<K>(screen, call, 0)?;
    if call.text(1)?.len() > LONGEST_CALLBACK {
        let cause = format!("a callback's name has at most {LONGEST_CALLBACK} characters");
        return Err(illegal(cause));
    }
    let actor = K::slot_mut(screen, number);
    actor.callback = Some(call.callback(1)?);
    actor.writes.note(Property::Callback);
    call.charge(100);
    Ok(())
}

pub fn page<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let page = K::page(hw.video.screen_mut());
    if call.results() > 0 {
        return call.give(*page as i32);
    }
    *page = call.index_below(0, PAGE_COUNT)?;
    Ok(())
}

/// The clip rectangle that starts at an argument; without one, no clip.
pub fn clip(call: &Call, index: usize) -> Outcome<Rect> {
    if call.count() > index { corners(call, index) } else { Ok(Rect::EVERYWHERE) }
}
