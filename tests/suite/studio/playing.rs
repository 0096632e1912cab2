//! Playing, moving in time, the keys that save things, the shelf and the settings.

use std::fs;

use egao::host::carts::Place;
use egao::replay::{Log, Replay};
use egao::studio::command::{Command, Control};
use egao::studio::event::{Event, Key};
use egao::studio::settings::Settings;
use egao::studio::{Drawn, Sparing};

use super::{GAME, Rig};

#[test]
fn playing_on_after_a_rewind_drops_the_later_inputs() {
    let mut rig = Rig::program(GAME);
    rig.ticks(500);
    rig.press("Z");
    rig.key("F7", true);
    rig.until(|rig| rig.frame() == 0);
    rig.key("F7", false);
    rig.key("F9", true);
    rig.ticks(100);
    rig.key("F9", false);
    assert_eq!(rig.number("TAPS"), 1, "fast-forward goes along what was played");
    rig.key("F7", true);
    rig.until(|rig| rig.frame() < 400);
    rig.key("F7", false);
    rig.ticks(300);
    assert_eq!(rig.number("TAPS"), 0);
}

#[test]
fn a_pause_keeps_no_taps_and_steps_one_frame_at_a_time() {
    let mut rig = Rig::program(GAME);
    rig.press("F8");
    let frame = rig.frame();
    rig.press("Z Z F10 F10");
    assert_eq!((rig.frame(), rig.number("TAPS")), (frame + 2, 0));
    rig.key("Z", true);
    rig.press("Up F10");
    assert_eq!(rig.number("TAPS"), 1);
}

#[test]
fn the_player_takes_over_when_a_replay_ends() {
    let replay =
        Replay::parse("egao-replay 1\ncart game.prg\n5 buttons A\n6 buttons\n20 buttons A\n30 end");
    let mut rig = Rig::program(GAME);
    rig.studio.play_log(Log::of(&replay.unwrap()));
    rig.studio.pause_after(10);
    rig.ticks(5);
    assert_eq!((rig.frame(), rig.number("TAPS")), (10, 1));
    rig.press("F8");
    rig.told("you have the controls");
    rig.press("Z");
    assert_eq!(rig.number("TAPS"), 3);
}

#[test]
fn a_long_seek_can_be_cancelled() {
    let mut rig = Rig::program(GAME);
    rig.studio.pause_after(1_000_000_000);
    rig.studio.host.deadline = std::time::Instant::now();
    rig.studio.tick();
    assert!(rig.studio.timeline().seek_progress().is_some());
    rig.press("Esc");
    assert_eq!((rig.studio.timeline().seek_progress(), rig.frame()), (None, 0));
}

#[test]
fn the_keys_that_save_overwrite_nothing() {
    let mut rig = Rig::program(GAME);
    for (key, extension, start) in [
        ("F11", "replay", &b"egao-replay"[..]),
        ("F12", "png", b"\x89PNG"),
        ("Shift+F12", "gif", b"GIF"),
    ] {
        rig.write(&format!("game-1.{extension}"), "mine");
        rig.press(key);
        rig.told(&format!("Saved game-2.{extension}"));
        assert!(fs::read(rig.path(&format!("game-2.{extension}"))).unwrap().starts_with(start));
        assert_eq!(rig.read(&format!("game-1.{extension}")), "mine");
    }
}

#[test]
fn letters_are_text_for_input_and_buttons_otherwise() {
    let mut rig = Rig::program("LINPUT N$\nB=BUTTON()\nREPEAT:K$=INKEY$():UNTIL LEN(K$)");
    rig.key("Z", true);
    rig.type_text("zx");
    rig.press("Backspace Enter Up");
    rig.type_text("q");
    rig.ticks(2);
    assert_eq!([rig.value("N$"), rig.value("B"), rig.value("K$")], ["\"z\"", "0", "\"q\""]);
}

#[test]
fn the_mouse_is_the_stylus() {
    let touches = "WHILE 1:TOUCH OUT T,TX,TY:IF T THEN X=TX:Y=TY\nVSYNC:WEND";
    let mut rig = Rig::program(touches);
    rig.click(300, 360);
    assert_eq!((rig.number("X"), rig.number("Y")), (80, 120));
    let mut rig = Rig::program(&format!("XSCREEN 2\n{touches}"));
    rig.click(600, 100);
    assert_eq!(rig.number("X"), 0);
    rig.click(450, 500);
    assert_eq!((rig.number("X"), rig.number("Y")), (10, 20));
}

#[test]
fn stop_pauses_on_its_line_and_goes_on() {
    let mut rig = Rig::program("A=1\nSTOP\nA=2");
    rig.told("STOP at game.prg:2");
    assert_eq!(rig.studio.editor().halted_at.as_ref().map(|spot| spot.line), Some(1));
    assert_eq!(rig.number("A"), 1);
    rig.press("F8");
    assert_eq!(rig.number("A"), 2);
}

#[test]
fn a_still_picture_is_not_drawn_again() {
    let mut rig = Rig::program(GAME);
    rig.studio.handle(Event::PointerMove((5, 5)));
    rig.studio.tick();
    assert!(!rig.studio.draw(1200, 720));
    assert!(rig.studio.draw(800, 480));
}

#[test]
fn the_shelf_opens_carts_and_makes_new_ones() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("other.prg", b"OTHER=1")]);
    rig.press("Ctrl+O Down Down Down Left Enter");
    assert_eq!((rig.studio.title(), rig.number("OTHER")), ("egao - other".into(), 1));
    rig.press("Ctrl+O Down Down Down Enter");
    rig.type_text("../up\n");
    rig.told("a name is made of letters");
    rig.press("Ctrl+A");
    rig.type_text("pong\n");
    assert_eq!((rig.studio.title(), rig.number("NEWLY")), ("egao - pong".into(), 1));
}

#[test]
fn the_browser_copies_a_pictures_number() {
    let mut rig = Rig::program("");
    rig.press("F4");
    rig.type_text("3");
    rig.ticks(1);
    let lit =
        rig.studio.picture().pixels.iter().skip(40 * 1200).position(|&pixel| pixel == 0xFFD25E);
    let corner = lit.unwrap() as i32;
    rig.click(corner % 1200 + 8, corner / 1200 + 48);
    rig.press("F2 Ctrl+V");
    assert_eq!(rig.text(), "3");
}

#[test]
fn the_first_settings_format_still_opens() {
    let settings = Settings::parse(include_str!("../../frozen/settings-1.toml")).unwrap();
    assert_eq!((settings.scale, settings.text_size, settings.volume), (2, 24, 50));
    assert_eq!(settings.control(Key::PadSouth), Some(Control::A));
    assert_eq!(settings.control(Key::NumPad8), Some(Control::StickUp));
    assert_eq!(settings.command("Ctrl+Shift+R".parse().unwrap()), Some(Command::SaveReplay));
    assert_eq!(settings.command(Key::Escape.into()), None);
}

#[test]
fn a_host_that_enlarges_the_game_shows_the_same_pixels() {
    let game = "WHILE 1
INC N:GCLS RGB(N*8 AND 255,0,0):GLINE 0,N MOD 240,399,239
IF N==30 THEN XSCREEN 2
IF N==50 THEN XSCREEN 0:DIALOG \"HELLO\",0,\"\",1
IF N==90 THEN STOP
VSYNC 1+N MOD 2
WEND";
    let mut plain = Rig::program(game);
    let mut sparing = plain.beside(Place::Program(plain.path("game.prg")));
    let (mut shown, mut spared) = (sparing.studio.picture().clone(), 0);
    for tick in 0..200 {
        let keys = [(10, "F3"), (15, "F3"), (20, "Ctrl+M"), (25, "F1"), (28, "F1"), (40, "F2")];
        let keys = keys.into_iter().chain([(45, "F2")]).filter(|&(at, _)| at == tick);
        for rig in [&mut plain, &mut sparing] {
            keys.clone()
                .for_each(|(_, key)| [true, false].into_iter().for_each(|down| rig.key(key, down)));
            rig.studio.tick();
        }
        plain.studio.draw(1200, 720);
        match sparing.studio.draw_sparingly(1200, 720) {
            Drawn::Nothing => {}
            Drawn::Window => shown = sparing.studio.picture().clone(),
            Drawn::Game(Sparing { game, screens, bare_rows, window }) => {
                spared += 1;
                let below = bare_rows as usize * 1200;
                shown.pixels[below..].copy_from_slice(&window.pixels[below..]);
                for (at, pixel) in shown.pixels[..below].iter_mut().enumerate() {
                    let point = (at as i32 % 1200, at as i32 / 1200);
                    if let Some(pane) = screens.panes().find(|pane| pane.to.contains(point)) {
                        let (x, y) = pane.to_picture(point);
                        *pixel = game.pixels[y as usize * game.width + x as usize];
                    }
                }
            }
        }
        assert!(shown == *plain.studio.picture(), "tick {tick}");
    }
    assert!(spared > 40, "{spared}");
    sparing.studio.draw(1200, 720);
    assert!(sparing.studio.picture() == plain.studio.picture());
}

#[test]
fn a_replay_goes_among_the_carts_tests_if_it_has_any() {
    let mut rig = Rig::program(GAME);
    fs::create_dir(rig.path("tests")).unwrap();
    rig.press("F11");
    rig.told("Verified");
    assert!(rig.read("tests/game-1.replay").contains("cart ../game.prg"));
}
