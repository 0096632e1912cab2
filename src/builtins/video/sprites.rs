//! The SP instructions, apart from collision.

use super::actors::{self, chosen, chosen_mut, number, used_number};
use super::animation;
use super::templates::{self, ATTRIBUTE, fields, give_fields, numbered, read_image};
use crate::basic::{Call, Outcome, Type};
use crate::builtins::{Builtin, Hardware, illegal};
use crate::chips::animation::Channel;
use crate::chips::sprites::{Sprite, Sprites};
use crate::chips::writes::Property;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "SPSET n,template | SPSET n,u,v[,w,h][,attribute] | SPSET([first,last,]template) \
         | SPSET(u,v,w,h,attribute) | SPSET(first,last,u,v[,w,h[,attribute]])",
        create,
    )
    .returns(Type::Int),
    Builtin::new("SPCLR [n]", |hw, call| {
        let screen = hw.video.screen_mut();
        call.charge(link_work(&mut screen.sprites));
        if call.count() == 0 {
            call.charge(SLOT_WORK * screen.sprites.free_all());
        } else {
            call.charge(SLOT_WORK);
            screen.sprites.free(number::<Sprite>(screen, call, 0)?);
        }
        Ok(())
    }),
    Builtin::new("SPUSED(n)", |hw, call| {
        let screen = hw.video.screen();
        call.give(screen.sprites.is_used(number::<Sprite>(screen, call, 0)?))
    })
    .returns(Type::Int),
    Builtin::new("SPSHOW n", actors::show::<Sprite>),
    Builtin::new("SPHIDE n", actors::hide::<Sprite>),
    Builtin::new(
        "SPCHR n,template | SPCHR n,u?,v?[,w?,h?][,attribute?] | SPCHR(n) \
         | SPCHR n OUT u,v[,w,h][,attribute]",
        image,
    )
    .returns(Type::Int),
    Builtin::new(
        "SPDEF template,u,v[,w,h[,homeX,homeY]][,attribute] \
         | SPDEF template,source,u?,v?,w?,h?,homeX?,homeY?,attribute? \
         | SPDEF array[,first[,du,dv]] | SPDEF label$[,first[,du,dv]] | SPDEF \
         | SPDEF template OUT u,v[,w,h[,homeX,homeY]][,attribute]",
        templates::define,
    ),
    Builtin::new("SPPAGE page | SPPAGE()", actors::page::<Sprite>).returns(Type::Int),
    Builtin::new("SPCLIP [x1,y1,x2,y2]", |hw, call| {
        hw.video.screen_mut().sprites.clip = actors::clip(call, 0)?;
        Ok(())
    }),
    Builtin::new("SPOFS n,x?,y?[,z?] | SPOFS n OUT x,y[,z]", actors::offset::<Sprite>)
        .quickly(actors::quick_offset::<Sprite>),
    Builtin::new("SPHOME n,x,y | SPHOME n OUT x,y", actors::home::<Sprite>),
    Builtin::new("SPROT n,degrees | SPROT(n)", actors::angle::<Sprite>).returns(Type::Int),
    Builtin::new("SPSCALE n,x,y | SPSCALE n OUT x,y", actors::scale::<Sprite>),
    Builtin::new("SPCOLOR n,color | SPCOLOR(n)", actors::tint::<Sprite>).returns(Type::Int),
    Builtin::new("SPVAR n,index,value | SPVAR(n,index)", actors::variable::<Sprite>)
        .quickly(actors::quick_variable::<Sprite>)
        .returns(Type::Real),
    Builtin::new(
        "SPANIM n,target,time,value,... | SPANIM n,target,array[,loops] \
         | SPANIM n,target,label$[,loops]",
        animation::animate::<Sprite>,
    ),
    Builtin::new("SPSTOP [n]", animation::pause::<Sprite>),
    Builtin::new("SPSTART [n]", animation::resume::<Sprite>),
    Builtin::new("SPCHK(n)", animation::check::<Sprite>).returns(Type::Int),
    Builtin::new("SPLINK child,parent | SPLINK(n)", link).returns(Type::Int),
    Builtin::new("SPUNLINK n", |hw, call| {
        let screen = hw.video.screen_mut();
        call.charge(link_work(&mut screen.sprites));
        screen.sprites.unlink(used_number::<Sprite>(screen, call, 0)?);
        Ok(())
    }),
    Builtin::new("SPFUNC n,name$", actors::callback::<Sprite>),
];

/// Making or freeing one sprite.
const SLOT_WORK: usize = 32;

fn link_work(sprites: &mut Sprites) -> usize {
    4 * sprites.take_steps()
}

/// A sprite's number, or -1.
pub(super) fn give_number(call: &mut Call, number: Option<usize>) -> Outcome {
    call.give(number.map_or(-1, |number| number as i32))
}

fn create(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let screen = hw.video.screen();
    let number_at = |index| number::<Sprite>(screen, call, index);
    let (slot, first) = match (call.results(), call.count()) {
        (0, _) => (Some(number_at(0)?), 1),
        (_, 1 | 5) => (screen.sprites.first_free(0..screen.sprites.count()), 0),
        _ => match (number_at(0)?, number_at(1)?) {
            (first, last) if first <= last => (screen.sprites.first_free(first..last + 1), 2),
            (first, last) => {
                let cause = format!("the range {first} to {last} runs backwards");
                return Err(illegal(cause));
            }
        },
    };
    let (image, definition) = if call.count() == first + 1 {
        numbered(hw, call, first)?
    } else {
        (read_image(call, first, None)?, 0)
    };
    let sprites = &mut hw.video.screen_mut().sprites;
    call.charge(SLOT_WORK + link_work(sprites));
    if let Some(slot) = slot {
        sprites.create(slot, Sprite::new(image, definition));
    }
    give_number(call, slot)
}

fn image(hw: &mut Hardware, call: &mut Call) -> Outcome {
    let sprite = chosen::<Sprite>(hw, call)?;
    let mut current = fields(sprite.image);
    current[ATTRIBUTE] = sprite.attribute().into();
    let ((image, definition), home) = match (call.results(), call.count()) {
        (0, 2) => (numbered(hw, call, 1)?, None),
        (0, _) => ((read_image(call, 1, Some(current))?, 0), Some(sprite.home)),
        (1, _) => return call.give(i32::from(sprite.definition)),
        _ => return give_fields(call, current),
    };
    let sprite = chosen_mut::<Sprite>(hw, call)?;
    sprite.take_template(image, definition);
    sprite.home = home.unwrap_or(sprite.home);
    sprite.animator.cancel(Channel::ImageOrigin);
    sprite.animator.cancel(Channel::Template);
    sprite.writes.note(Property::Channel(Channel::Template));
    call.charge(8);
    Ok(())
}

fn link(hw: &mut Hardware, call: &mut Call) -> Outcome {
    if call.results() > 0 {
        return give_number(call, chosen::<Sprite>(hw, call)?.parent());
    }
    let screen = hw.video.screen_mut();
    let child = used_number::<Sprite>(screen, call, 0)?;
    let parent = used_number::<Sprite>(screen, call, 1)?;
    if parent >= child {
        let cause = format!("the parent, {parent}, needs a lower number than its child, {child}");
        return Err(illegal(cause));
    }
    screen.sprites.link(child, parent);
    Ok(())
}
