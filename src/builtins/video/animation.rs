//! SPANIM and BGANIM, and the instructions that pause and watch them.

use super::actors::{ActorKind, chosen, chosen_mut};
use crate::basic::{Call, ErrorKind, Outcome};
use crate::builtins::Hardware;
use crate::builtins::graphics::code_of;
use crate::builtins::illegal;
use crate::chips::animation::{Animation, Animator, Channel, Keyframe, MAX_KEYS};

pub fn animate<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let actor = chosen_mut::<K>(hw, call)?;
    let (channel, relative) = target(call, K::CHANNELS)?;
    let width = 1 + channel.items();
    let (numbers, next) = key_numbers(call, width)?;
    if call.count() > next + 1 {
        return Err(not_whole_keys(width));
    }
    let loops = if call.count() > next { call.size(next)? as u32 } else { 1 };
    let keys = numbers.chunks_exact(width).map(|numbers| key(channel, numbers));
    let keys = keys.collect::<Outcome<Vec<_>>>()?;
    call.charge(100 + 8 * numbers.len());
    actor.animate(Animation { channel, relative, keys, loops });
    Ok(())
}

/// The channel, and whether the animation is relative.
fn target(call: &Call, channels: &[Channel]) -> Outcome<(Channel, bool)> {
    let target = if call.value(1).is_text() {
        let text = call.text(1)?;
        Channel::from_target_name(&String::from_utf16_lossy(&text[..text.len().min(4)]))
    } else {
        Channel::from_target_number(call.int(1)?)
    };
    if let Some(target) = target.filter(|(channel, _)| channels.contains(channel)) {
        return Ok(target);
    }
    let names: Vec<_> =
        channels.iter().map(|&c| format!("\"{}\" ({})", c.name(), c as u8)).collect();
    Err(illegal(format!("target must be one of {}", names.join(", "))))
}

/// The keys' numbers in any of the three forms, and the index of the argument after them.
fn key_numbers(call: &mut Call, width: usize) -> Outcome<(Vec<f64>, usize)> {
    let check_length = |keys: usize| match keys {
        0 => Err(not_whole_keys(width)),
        1..=MAX_KEYS => Ok(keys * width),
        _ => Err(ErrorKind::AnimationTooLong
            .because(format!("an animation can have {MAX_KEYS} keys, and this has {keys}"))),
    };
    if call.value(2).is_text() {
        let mut cursor = call.data_at(2)?;
        let length = check_length(call.read_number(&mut cursor)? as usize)?;
        Ok(((0..length).map(|_| call.read_number(&mut cursor)).collect::<Outcome<_>>()?, 3))
    } else if call.value(2).is_array() {
        let numbers = call.heap.array(call.numeric_array(2)?).numbers();
        if check_length(numbers.len() / width)? != numbers.len() {
            return Err(not_whole_keys(width));
        }
        Ok((numbers.collect(), 3))
    } else {
        let end = 2 + check_length((call.count() - 2) / width)?;
        Ok(((2..end).map(|index| call.real(index)).collect::<Outcome<_>>()?, end))
    }
}

fn not_whole_keys(width: usize) -> crate::basic::Fault {
    let values = if width == 2 { "one value" } else { "two values" };
    illegal(format!(
        "this target needs one or more keys, each a time and {values}, and then at most a loop count"
    ))
}

fn key(channel: Channel, numbers: &[f64]) -> Outcome<Keyframe> {
    let short = |number: f64| {
        i16::try_from(number as i32).map_err(|_| {
            let number = crate::basic::number::general(number.into());
            ErrorKind::OutOfRange
                .because(format!("a key holds {number}, which is not from -32768 to 32767"))
        })
    };
    let time = short(numbers[0])?;
    if time == 0 {
        return Err(ErrorKind::IllegalAnimationData.because("a key's time must not be 0"));
    }
    let mut value = [0.0; 2];
    for (item, &number) in value.iter_mut().zip(&numbers[1..]) {
        *item = match channel {
            Channel::Color => code_of(number.into()).unwrap_or(0).into(),
            _ if channel.is_whole() => short(number)?.into(),
            _ => number,
        };
    }
    Ok(Keyframe { time, value })
}

pub fn pause<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    change_animators::<K>(hw, call, |animator| animator.paused = true)
}

pub fn resume<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    change_animators::<K>(hw, call, |animator| animator.paused = false)
}

/// Changes the animator of the sprite or layer that the call names, or else of all that are in use.
fn change_animators<K: ActorKind>(
    hw: &mut Hardware,
    call: &mut Call,
    change: impl Fn(&mut Animator),
) -> Outcome {
    if call.count() == 1 {
        change(&mut chosen_mut::<K>(hw, call)?.animator);
        return Ok(());
    }
    let screen = hw.video.screen_mut();
    for number in 0..K::count(screen) {
        if K::is_used(screen, number) {
            change(&mut K::slot_mut(screen, number).animator);
        }
    }
    call.charge(2 * K::count(screen));
    Ok(())
}

pub fn check<K: ActorKind>(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let moving = i32::from(chosen::<K>(hw, call)?.animator.moving());
    let bits =
        K::CHANNELS.iter().enumerate().map(|(bit, &channel)| (moving >> channel as u8 & 1) << bit);
    call.give(bits.sum::<i32>())
}
