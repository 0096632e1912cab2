//! The editor in the window, and that it loses nothing.

use std::fs;

use egao::analysis::Severity;
use egao::host::carts::Place;
use egao::studio::event::Event;

use super::{GAME, Rig};

#[test]
fn saving_changes_only_the_bytes_that_were_edited() {
    let text = "'プチ \u{E2B1}\r\nA=1\n?\"open\r\nB=2";
    let utf16 =
        |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [fn(&str) -> Vec<u8>; 3] =
        [|text| text.into(), |text| format!("\u{FEFF}{text}").into(), utf16];
    for form in forms {
        let mut rig = Rig::new(&[("game.prg", &form(text))]);
        rig.press("F2 Down End");
        rig.type_text("5");
        rig.press("Ctrl+S");
        assert_eq!(fs::read(rig.path("game.prg")).unwrap(), form(&text.replace("A=1", "A=15")));
        assert_eq!(rig.number("A"), 15);
    }
}

#[test]
fn line_ends_and_marks_do_not_show() {
    let picture = |text: String| {
        let mut rig = Rig::program(&text);
        rig.press("F2 Down End");
        rig.studio.picture().clone()
    };
    let text = "?\"open\n?1/(\n'end\n";
    assert!(picture(text.into()) == picture(format!("\u{FEFF}{}", text.replace('\n', "\r\n"))));
}

#[test]
fn edits_on_both_sides_both_survive() {
    let mut rig = Rig::program(GAME);
    rig.press("F2");
    rig.type_text("'mine\n");
    let theirs = format!("{GAME}'theirs\n");
    rig.write("game.prg", &theirs);
    rig.told("changed on disk while you have unsaved edits");
    assert_eq!(rig.text(), format!("'mine\n{GAME}"));
    rig.press("Ctrl+S");
    rig.told("kept as game.prg.bak");
    assert_eq!((rig.read("game.prg"), rig.read("game.prg.bak")), (rig.text(), theirs));
}

#[test]
fn unsaved_text_comes_back_after_a_kill_until_it_is_saved() {
    let mut rig = Rig::program(GAME);
    let place = Place::Program(rig.path("game.prg"));
    rig.press("F2");
    rig.type_text("'precious\n");
    rig.ticks(15);
    rig.write("game.prg", "'meanwhile");
    let mut again = rig.reopen(place.clone());
    again.told("unsaved edits to game.prg are back, but the file has changed since");
    assert_eq!(again.text(), format!("'precious\n{GAME}"));
    again.press("F5 F6");
    assert_eq!(again.read("game.prg"), "'meanwhile");
    again.press("Ctrl+S");
    assert_eq!(again.read("game.prg.bak"), "'meanwhile");
    again.write("game.prg", "'later");
    assert_eq!(again.reopen(place).text(), "'later");
}

#[test]
fn two_windows_on_one_cart_each_keep_their_unsaved_text() {
    let type_in = |rig: &mut Rig, text: &str| {
        rig.press("F2");
        rig.type_text(text);
        rig.ticks(15);
    };
    let mut first = Rig::program(GAME);
    let place = Place::Program(first.path("game.prg"));
    type_in(&mut first, "'first\n");
    let mut second = first.beside(place.clone());
    assert_eq!(second.text(), GAME);
    type_in(&mut second, "'second\n");
    let mut third = first.beside(place.clone());
    type_in(&mut third, "'third\n");
    third.press("Ctrl+S");

    let (first, second) = (first.reopen(place.clone()), second.reopen(place.clone()));
    assert_eq!(first.text(), format!("'first\n{GAME}"));
    assert_eq!(second.text(), format!("'second\n{GAME}"));
    assert_eq!(third.reopen(place).text(), format!("'third\n{GAME}"));
}

#[test]
fn a_failed_save_says_so_and_keeps_the_text() {
    let mut rig = Rig::program(GAME);
    let mut permissions = fs::metadata(rig.path("game.prg")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(rig.path("game.prg"), permissions).unwrap();
    rig.press("F2");
    rig.type_text("'new\n");
    rig.press("Ctrl+S");
    assert!(rig.told("Not saved").contains("read-only"));
    assert_eq!((rig.text(), rig.read("game.prg")), (format!("'new\n{GAME}"), GAME.into()));
    assert!(rig.studio.title().ends_with('*'));
}

#[test]
fn saving_a_bundled_cart_makes_a_copy_that_is_followed() {
    let mut rig = Rig::new(&[("shooter", b"'not a folder")]).reopen(Place::Bundled("shooter"));
    rig.press("F2");
    rig.type_text("'mine\n");
    rig.press("Ctrl+S");
    assert!(rig.told("Made a copy in shooter-2/").contains("Applied shooter.prg"));
    let text = rig.read("shooter-2/shooter.prg");
    assert!(text.starts_with("'mine\n"));
    rig.write("shooter-2/shooter.prg", text.replace("VAR FIRE_DELAY=", "VAR FIRE_DELAY=100+"));
    rig.until(|rig| rig.number("FIRE_DELAY") > 100);
    assert_eq!(rig.read("shooter"), "'not a folder");
}

#[test]
fn the_copy_of_a_bundled_cart_has_its_saved_data() {
    let mut rig = Rig::program("").reopen(Place::Bundled("flappy"));
    rig.press("Esc");
    rig.type_text("SAVE \"TXT:MINE\",\"7\"\n");
    rig.press("F2 Ctrl+S");
    rig.told("Made a copy in flappy/");
    rig.press("F5");
    assert_eq!(rig.value("LOAD(\"TXT:MINE\",0)"), "\"7\"");
}

#[test]
fn cutting_and_pasting_everything_keeps_the_line_ends() {
    let text = GAME.replace('\n', "\r\n");
    let mut rig = Rig::program(&text);
    rig.press("F2 Ctrl+A Ctrl+X");
    assert_eq!(rig.text(), "");
    rig.press("Ctrl+V");
    assert_eq!(rig.text(), text);
}

#[test]
fn mistakes_are_marked_as_they_are_typed() {
    let mut rig = Rig::program(GAME);
    rig.press("F2 Down Down End");
    rig.type_text("*(");
    rig.until(|rig| !rig.studio.editor().problems.is_empty());
    let problem = rig.studio.editor().problems[0].clone();
    assert!(problem.severity == Severity::Error && problem.position.line == 2);
    rig.type_text("1):SPOSF 1");
    rig.until(|rig| {
        rig.studio.editor().problems.first().is_some_and(|it| it.severity == Severity::Warning)
    });
    assert!(rig.studio.editor().problems[0].message.contains("SPOSF"));
}

#[test]
fn names_are_completed_and_found() {
    let mut rig = Rig::program("\nDEF EXPLODE X\nEND\n'x1 X2");
    rig.press("F2");
    rig.type_text("expl");
    rig.press("Tab");
    rig.type_text(" 1:spsca");
    rig.press("Tab Ctrl+G");
    rig.type_text("explode\n'");
    rig.press("Ctrl+G");
    rig.type_text("4\n");
    rig.press("Ctrl+F");
    rig.type_text("x\n");
    rig.press("Esc");
    rig.type_text("Y");
    assert_eq!(rig.text(), "EXPLODE 1:SPSCALE\n'DEF EXPLODE X\nEND\n'x1 Y2");
    rig.press("Ctrl+H");
    rig.type_text("explode");
    rig.press("Tab");
    rig.type_text("POP");
    rig.press("Ctrl+Enter");
    assert_eq!(rig.text(), "POP 1:SPSCALE\n'DEF POP X\nEND\n'x1 Y2");
}

#[test]
fn a_name_can_be_completed_as_soon_as_it_has_been_typed() {
    let mut rig = Rig::program("");
    rig.press("F2");
    rig.type_text("HEIGHT=1:?hei");
    rig.press("Tab");
    assert_eq!(rig.text(), "HEIGHT=1:?HEIGHT");
}

#[test]
fn the_mouse_selects() {
    let mut rig = Rig::program("'one two\n'three");
    rig.press("F2");
    rig.click(485, 35);
    rig.click(485, 35);
    rig.press("Ctrl+X");
    let drag = [
        Event::PointerMove((402, 35)),
        Event::PointerDown { shift: false },
        Event::PointerMove((449, 55)),
    ];
    drag.into_iter().chain([Event::PointerUp]).for_each(|event| rig.studio.handle(event));
    rig.press("Ctrl+V");
    assert_eq!(rig.text(), "twothree");
}

#[test]
fn no_run_of_keys_clicks_and_sizes_panics() {
    let keys = "F1 F2 F2 F3 F4 F5 F6 F7 F8 F9 F10 Shift+F10 Esc Enter Enter Tab Up Down Left Right Home End \
        PageDown Backspace Delete Z Ctrl+S Ctrl+Z Ctrl+F Ctrl+H Ctrl+G Ctrl+J Ctrl+E Ctrl+A Ctrl+X Ctrl+V \
        Ctrl+Space Ctrl+Tab Ctrl+Enter Shift+Down Ctrl+Shift+Up Ctrl+K Ctrl+D";
    let keys: Vec<&str> = keys.split_whitespace().collect();
    let texts = [
        "SP",
        "プチ",
        "😀",
        "(",
        "\"",
        "@L",
        "#",
        " 12",
        "RUN\n",
        "STOP",
        "LIST 9:9\n",
        "XSCREEN 2\n",
        "\t",
    ];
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
    for seed in 0..3 {
        let mut rig = Rig::program(&format!("SPSET 0,0:SPCOL 0:SPSCALE 0,1E9,9\n{GAME}"));
        let mut size = sizes[0];
        for step in 0..400u64 {
            let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&step.to_le_bytes(), seed) as usize;
            let pick = bits >> 8;
            match bits % 16 {
                0 => size = sizes[pick % sizes.len()],
                1 => rig.studio.handle(Event::PointerMove((
                    (pick % 1300) as i32 - 50,
                    (pick % 797) as i32 - 40,
                ))),
                2 => rig.studio.handle(Event::PointerDown { shift: pick.is_multiple_of(2) }),
                3 => rig.studio.handle(Event::PointerUp),
                4 => rig.studio.handle(Event::Wheel {
                    notches: [-1, 1][pick % 2],
                    ctrl: pick.is_multiple_of(3),
                }),
                5..8 => rig.type_text(texts[pick % texts.len()]),
                _ => rig.key(keys[pick % keys.len()], bits % 16 < 14),
            }
            rig.studio.tick();
            rig.studio.draw(size.0, size.1);
            assert_eq!(rig.studio.picture().pixels.len(), size.0 * size.1);
        }
    }
}
