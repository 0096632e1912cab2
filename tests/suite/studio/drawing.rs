//! Only what changes is repainted, and the result is always what a full repaint would give.

use std::time::Duration;

use egao::Picture;
use egao::platform::{App, Area, Event, Frame, Modifiers, MouseButton, Scaling};
use egao::session::Direction;

use super::{GAME, Rig};

const TICK: Duration = Duration::from_micros(16_667);

fn points(area: Area) -> impl Iterator<Item = (i32, i32)> {
    (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)))
}

/// Does to a screen what a platform that scales the game does with a frame.
fn present(frame: &Frame, screen: &mut Picture) {
    let width = screen.width;
    let index = |(x, y): (i32, i32)| y as usize * width + x as usize;
    for point in frame.repainted.iter().flat_map(|&area| points(area)) {
        screen.pixels[index(point)] = frame.window.pixels[index(point)];
    }
    for &(area, viewport) in &frame.to_scale {
        for point in points(area) {
            let (x, y) = viewport.to_picture(point);
            screen.pixels[index(point)] =
                frame.game.pixels[y as usize * frame.game.width + x as usize];
        }
    }
}

/// A change of size makes the studio paint everything afresh.
fn painted_afresh(rig: &mut Rig) -> Picture {
    let (width, height) = rig.size;
    rig.studio.draw((width, height + 1), Scaling::ByApp);
    rig.picture().clone()
}

#[test]
fn a_still_picture_is_not_drawn_again() {
    let mut rig = Rig::program(GAME);
    rig.studio.handle(Event::PointerMove((5, 5)));
    rig.update();
    assert_eq!(rig.studio.draw((1200, 720), Scaling::ByApp).repainted, []);
    assert_eq!(rig.studio.draw((800, 480), Scaling::ByApp).repainted, [Area::new(0, 0, 800, 480)]);
}

#[test]
fn the_bar_over_a_moving_game_is_repainted_only_where_it_changes() {
    let mut rig = Rig::program("WHILE 1:BACKCOLOR MAINCNT:VSYNC:WEND");
    // By then no notice lies over the game.
    rig.ticks(1000);
    rig.studio.handle(Event::PointerMove((1, 719)));
    rig.ticks(2);
    assert!(rig.studio.widget("bar/pause").is_some());
    rig.update();
    let frame = rig.studio.draw(rig.size, Scaling::ByPlatform);
    assert!(!frame.to_scale.is_empty());
    let width: i32 = frame.repainted.iter().map(|area| area.width).sum();
    assert!(width < 600, "{:?}", frame.repainted);
}

#[test]
fn typing_repaints_a_small_part_of_the_window() {
    let mut rig = Rig::program(GAME);
    rig.press("F8 F2 End");
    rig.type_text(" 'a");
    rig.ticks(1);
    rig.type_text("b");
    let repainted = rig.studio.draw(rig.size, Scaling::ByApp).repainted;
    let pixels: i32 = repainted.iter().map(|area| area.width * area.height).sum();
    assert!((1..1200 * 720 / 50).contains(&pixels), "{repainted:?}");
}

#[test]
fn a_platform_that_scales_the_game_shows_what_a_full_repaint_does() {
    let game = "WHILE 1
INC N:GCLS RGB(N*8 AND 255,0,0):GLINE 0,N MOD 240,399,239
IF N==30 THEN XSCREEN 2
IF N==50 THEN XSCREEN 0:DIALOG \"HELLO\",0,\"\",1
IF N==90 THEN STOP
VSYNC 1+N MOD 2
WEND";
    let keys =
        [(10, "F3"), (15, "F3"), (20, "Ctrl+M"), (25, "F1"), (28, "F1"), (40, "F2"), (55, "F2")];
    let mut reference = Rig::program(game);
    let mut scaled = reference.beside("game.prg");
    let mut screen = scaled.picture().clone();
    let mut scaled_frames = 0;
    for tick in 0..200 {
        for rig in [&mut reference, &mut scaled] {
            for (_, key) in keys.iter().filter(|&&(at, _)| at == tick) {
                rig.hold(key);
                rig.release(key);
            }
            rig.update();
        }
        let frame = scaled.studio.draw((1200, 720), Scaling::ByPlatform);
        scaled_frames += usize::from(!frame.to_scale.is_empty());
        present(&frame, &mut screen);
        assert!(screen == painted_afresh(&mut reference), "tick {tick}");
    }
    assert!(scaled_frames > 40, "{scaled_frames}");
    assert!(*scaled.picture() == screen);
}

#[test]
fn no_run_of_keys_clicks_and_sizes_panics() {
    let keys = "F1 F2 F2 F3 F4 F5 F6 F7 F8 F9 F10 Shift+F10 Esc Enter Enter Tab Up Down Left Right Home End \
        PageDown Backspace Delete Z Ctrl+S Ctrl+Z Ctrl+F Ctrl+H Ctrl+G Ctrl+J Ctrl+E Ctrl+A Ctrl+X Ctrl+V \
        Ctrl+Space Ctrl+Tab Ctrl+Enter Shift+Down Ctrl+Shift+Up Ctrl+K Ctrl+D Ctrl+N Ctrl+O";
    let keys: Vec<&str> = keys.split_whitespace().collect();
    let texts: Vec<&str> =
        "SP|プチ|😀|(|\"|@L|#| 12|RUN\n|STOP|LIST 9:9\n|XSCREEN 2\n|\t|NEW\n".split('|').collect();
    let sizes = [
        (1200, 720),
        (1200, 720),
        (1200, 720),
        (1, 1),
        (90, 700),
        (1300, 40),
        (401, 241),
        (800, 480),
    ];
    for seed in 0..4 {
        let mut rig = Rig::program(&format!("SPSET 0,0:SPCOL 0:SPSCALE 0,1E9,9\n{GAME}"));
        for step in 0..400u64 {
            let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&step.to_le_bytes(), seed) as usize;
            let pick = bits >> 8;
            let modifiers = Modifiers {
                ctrl: pick.is_multiple_of(3),
                shift: pick.is_multiple_of(2),
                alt: false,
            };
            let point = ((pick % 1300) as i32 - 50, (pick % 797) as i32 - 40);
            match bits % 16 {
                0 => rig.size = sizes[pick % sizes.len()],
                1 => rig.studio.handle(Event::PointerMove(point)),
                2 => rig.studio.handle(Event::PointerDown(MouseButton::Left, modifiers)),
                3 => rig.studio.handle(Event::PointerUp(MouseButton::Left)),
                4 => rig.studio.handle(Event::Wheel([-1.0, 1.0, 0.4][pick % 3], modifiers)),
                5..8 => rig.type_text(texts[pick % texts.len()]),
                8..14 => rig.hold(keys[pick % keys.len()]),
                _ => rig.release(keys[pick % keys.len()]),
            }
            rig.ticks(1);
            assert_eq!(rig.picture().pixels.len(), rig.size.0 * rig.size.1);
        }
    }
}

#[test]
fn a_paused_editor_is_seldom_drawn_until_a_key_comes() {
    let mut rig = Rig::program(GAME);
    rig.press("F8 F2");
    let is_drawn_after_tick = |rig: &mut Rig| {
        rig.platform.advance(TICK);
        rig.studio.update();
        rig.studio.draw_sparingly(rig.size, Scaling::ByApp).is_some()
    };
    let draws = (0..120).filter(|_| is_drawn_after_tick(&mut rig)).count();
    assert!((10..30).contains(&draws), "{draws} draws in two seconds");
    rig.studio.handle(Event::Text('a'));
    assert!((0..3).all(|_| is_drawn_after_tick(&mut rig)));
}

#[test]
fn the_window_is_idle_only_in_a_pause_that_nothing_disturbs() {
    let mut rig = Rig::program(GAME);
    rig.press("F2");
    rig.ticks(200);
    assert!(!rig.studio.is_idle(), "the game is playing");
    rig.press("F8");
    rig.ticks(10);
    assert!(rig.studio.is_idle());

    rig.studio.handle(Event::PointerMove((5, 5)));
    assert!(!rig.studio.is_idle(), "the pointer has moved");
    rig.ticks(10);
    assert!(rig.studio.is_idle());

    rig.write("game.prg", format!("{GAME}\n'changed"));
    rig.ticks(1);
    assert!(!rig.studio.is_idle(), "a file has changed");
    rig.ticks(200);
    assert!(rig.studio.is_idle());
}

#[test]
fn a_game_beside_a_resting_editor_shows_every_frame() {
    let mut rig = Rig::program("WHILE 1:BACKCOLOR MAINCNT:VSYNC:WEND");
    rig.press("F2");
    for _ in 0..60 {
        rig.platform.advance(TICK);
        rig.studio.update();
        let frame =
            rig.studio.draw_sparingly(rig.size, Scaling::ByApp).expect("the game has moved");
        let shown = frame.game.clone();
        assert!(shown == *rig.studio.session().picture());
    }
}

#[test]
fn frames_that_are_too_costly_to_compose_are_skipped() {
    let mut rig = Rig::program(
        "FOR I=0 TO 63:SPSET I,0,0,512,512:SPOFS I,-I,0:NEXT
WHILE 1:BACKCOLOR MAINCNT:VSYNC:WEND",
    );
    // On this slow a computer, one look at the clock comes after the time for composing is up.
    rig.platform.clock_step.set(Duration::from_millis(7));
    let mut shown = Vec::new();
    for _ in 0..8 {
        rig.studio.session().step(Direction::Forward);
        shown.push(rig.studio.draw(rig.size, Scaling::ByApp).game.clone());
    }
    shown.dedup();
    assert!((2..=5).contains(&shown.len()), "{} pictures of 8 frames", shown.len());

    // Once the game stands still, the window catches up with it.
    for _ in 0..4 {
        rig.studio.draw(rig.size, Scaling::ByApp);
    }
    let last = rig.studio.draw(rig.size, Scaling::ByApp).game.clone();
    let mut whole = Picture::default();
    rig.studio.session().shown_machine().compose(&mut whole);
    assert!(last == whole);
}
