//! Saves from another editor, as the running game takes them.

use egao::platform::{App, Platform};

use super::{GAME, Rig};

fn with_speed(speed: u32) -> String {
    GAME.replace("SPEED=2", &format!("SPEED={speed}"))
}

#[test]
fn a_save_is_picked_up_even_if_it_empties_the_file_first() {
    let mut rig = Rig::program(GAME);
    rig.press("Z");
    rig.write("game.prg", with_speed(3));
    assert_eq!(rig.logged("Applied"), "Applied game.prg, and set SPEED\n");
    assert_eq!((rig.number("SPEED"), rig.number("TAPS")), (3, 1));
    rig.write("game.prg", "");
    rig.ticks(3);
    rig.write("game.prg", with_speed(9));
    rig.until(|rig| rig.number("SPEED") == 9);
    assert_eq!(rig.number("TAPS"), 1);
}

#[test]
fn a_save_is_taken_up_as_soon_as_it_has_settled() {
    let mut rig = Rig::program(GAME);
    rig.ticks(5);
    rig.write("game.prg", with_speed(3));
    rig.update();
    let first_seen = rig.platform.elapsed();
    assert_eq!(rig.number("SPEED"), 2);
    rig.update();
    assert_eq!(rig.number("SPEED"), 3);
    assert_eq!((rig.platform.elapsed() - first_seen).as_millis(), 10);
}

#[test]
fn a_save_just_after_a_tick_is_in_the_next() {
    let mut rig = Rig::program(GAME);
    rig.ticks(5);
    let (platform, saved) = (rig.platform.clone(), rig.platform.elapsed());
    rig.write("game.prg", with_speed(3));
    rig.studio.wait(&|time| platform.advance(time - platform.elapsed()));
    rig.studio.update();
    assert_eq!((rig.number("SPEED"), (platform.elapsed() - saved).as_millis()), (3, 16));
}

#[test]
fn a_save_that_is_replaced_before_it_has_settled_leaves_no_trace() {
    let mut rig = Rig::program(GAME);
    rig.ticks(5);
    for speed in [3, 40, 500] {
        rig.write("game.prg", with_speed(speed));
        rig.update();
        assert_eq!(rig.number("SPEED"), 2);
    }
    rig.update();
    assert_eq!(rig.number("SPEED"), 500);
}

#[test]
fn a_save_waits_for_another_file_that_is_being_saved() {
    let main = |value: u32| format!("'#INCLUDE \"more.prg\"\nA={value}\nWHILE 1:INC B:VSYNC:WEND");
    let more = |value: u32| format!("B=1000:C={value}");
    for meanwhile in [String::new(), main(77), "A=(".into()] {
        let mut rig =
            Rig::new(&[("main.prg", main(1).as_bytes()), ("more.prg", more(1).as_bytes())]);
        rig.ticks(5);
        rig.write("more.prg", more(20));
        rig.update();
        rig.write("main.prg", meanwhile);
        rig.update();
        assert_eq!((rig.number("A"), rig.number("C")), (1, 1));
        rig.write("main.prg", main(1));
        assert_eq!(rig.logged("Applied"), "Applied more.prg, and set C\n");
        assert_eq!((rig.number("A"), rig.number("B")), (1, 1000 + rig.frame() as i64));
    }
}

#[test]
fn a_save_in_the_window_waits_for_another_file_too() {
    let main = "A=1\n'#INCLUDE \"more.prg\"\nWHILE 1:INC B:VSYNC:WEND";
    let mut rig = Rig::new(&[("main.prg", main.as_bytes()), ("more.prg", b"C=7")]);
    rig.press("F2 End");
    rig.type_text("0");
    rig.write("more.prg", "");
    rig.press("Ctrl+S");
    assert_eq!((rig.number("A"), rig.number("C")), (1, 7));
    rig.write("more.prg", "C=7");
    rig.until(|rig| rig.number("A") == 10);
    assert_eq!(rig.number("C"), 7);
}

#[test]
fn an_included_file_is_followed_even_if_it_comes_later() {
    let main = "WHILE 1:X=1:VSYNC:WEND\n";
    let mut rig = Rig::program(main);
    rig.write("game.prg", main.replace("X=1", "X=F()") + "'#INCLUDE \"f.prg\"\n");
    assert!(rig.logged("Rejected").contains("game.prg:2"));
    for value in [5, 6] {
        rig.write("f.prg", format!("DEF F():RETURN {value}:END"));
        rig.until(|rig| rig.number("X") == value);
    }
    assert_eq!(rig.text_of("f.prg"), "DEF F():RETURN 6:END");
}

#[test]
fn what_does_not_compile_leaves_the_old_code_running() {
    let mut rig = Rig::program(GAME);
    for (bytes, words) in [
        (GAME.replace("X+SPEED", "X+").into_bytes(), "Rejected: game.prg:3: Syntax error"),
        (b"A=1\n?\"\x82\xA0\"".to_vec(), "line 2 is not valid text"),
    ] {
        rig.write("game.prg", bytes);
        rig.logged(words);
        let before = rig.number("X");
        rig.ticks(5);
        assert_eq!(rig.number("X"), before + 10);
        rig.press("F11");
        rig.logged(words.trim_start_matches("Rejected"));
        assert!(!rig.exists("game-1.replay"));
    }
}

#[test]
fn a_notice_says_what_set_up_changed_and_what_the_game_kept() {
    let text = |size: u32| format!("SIZE={size}:X=SIZE:SPSET 0,SIZE\n{GAME}");
    let mut rig = Rig::program(&text(1));
    rig.press("Z Up Z F8");
    let (frame, x) = (rig.frame(), rig.number("X"));
    rig.write("game.prg", text(7));
    assert_eq!(
        rig.logged("Applied"),
        "Applied game.prg, and set SIZE, sprite 0. Kept what the game has done to X. \
         F6 replays your inputs on the new code.\n"
    );
    assert_eq!((rig.number("SPCHR(0)"), rig.number("X")), (7, x));
    rig.press("F6");
    assert_eq!((rig.number("X"), rig.number("TAPS"), rig.frame()), (x + 6, 2, frame));
}

#[test]
fn a_save_while_f6_is_playing_starts_that_again() {
    const FRAMES: u64 = 5000;
    let mut rig = Rig::program(GAME);
    rig.studio.session().pause_after(FRAMES);
    rig.until(|rig| rig.frame() == FRAMES);
    rig.press("F6");
    rig.write("game.prg", GAME.replace("SPEED=2", "SPEED=5"));
    assert!(rig.shown("bar").contains("Esc cancels"));
    assert!(!rig.logged("Replayed").contains("Applied"));
    assert_eq!(rig.number("X"), 5 * FRAMES as i64);
}

#[test]
fn a_refusal_gives_the_reason_and_what_to_do() {
    let lines = |name: &str| -> String { (0..20).map(|n| format!("{name}{n}=1\n")).collect() };
    let text = format!("{}{GAME}", lines("A"));
    let mut rig = Rig::program(&text);
    rig.ticks(3);
    for (new_text, words) in [
        (format!("B=1/0\n{text}"), "Not applied: set-up now fails at game.prg:1: Divide by zero"),
        (format!("INPUT B\n{text}"), "Not applied: set-up now waits at game.prg:1"),
        (format!("{}WAIT 999", lines("B")), "Not applied: this is another program. F5 starts it."),
    ] {
        rig.write("game.prg", new_text);
        rig.logged(words);
        let before = rig.number("X");
        rig.ticks(5);
        assert_eq!(rig.number("X"), before + 10);
    }
    rig.press("F5");
    rig.ticks(1);
    assert_eq!(rig.number("B19"), 1);
}

#[test]
fn a_save_while_rewound_keeps_the_later_inputs_until_a_button_is_pressed() {
    let mut rig = Rig::program(GAME);
    rig.ticks(3);
    for _ in 0..3 {
        rig.press("Z");
        rig.ticks(5);
    }
    rig.press("F8");
    let end = rig.frame();
    for (speed, presses) in [(3, ""), (4, "Up")] {
        while rig.frame() > 2 {
            rig.press("Shift+F10");
        }
        rig.write("game.prg", with_speed(speed));
        rig.logged("Applied");
        rig.press(format!("F8 {presses}").trim());
        rig.until(|rig| rig.frame() >= end);
        rig.press("F8");
        assert_eq!(rig.number("TAPS"), if presses.is_empty() { 3 } else { 0 });
        assert_eq!(rig.number("SPEED"), i64::from(speed));
    }
}

#[test]
fn a_fix_resumes_from_the_frame_before_the_error() {
    let faulty = GAME.replace("  VSYNC", "  IF X>20 THEN SPOFS 3,X,0\n  VSYNC");
    let mut rig = Rig::program(&faulty);
    rig.press("Z");
    let said = rig.logged("egao run --replay");
    assert!(said.contains("sprite 3 has not been SPSET"), "{said}");
    rig.write("game.prg", faulty.replace("SPOFS 3,X,0", "FIRST=FIRST+X*!FIRST"));
    rig.logged("Going on from before the error");
    rig.ticks(5);
    assert_eq!((rig.number("FIRST"), rig.number("TAPS")), (22, 1));
}

#[test]
fn a_program_that_never_started_or_has_ended_starts_when_saved() {
    let mut rig = Rig::program("A=(");
    rig.logged("Syntax error");
    for value in [1, 2] {
        rig.write("game.prg", format!("A={value}"));
        rig.logged("from the start");
        rig.ticks(2);
        assert_eq!(rig.number("A"), value);
    }
}

#[test]
fn rewinding_crosses_an_edit_and_playing_on_applies_it_again() {
    let mut rig = Rig::program(GAME);
    rig.press("F8");
    rig.write("game.prg", with_speed(4));
    rig.logged("Applied");
    rig.press("F10 Shift+F10 Shift+F10");
    assert_eq!(rig.number("SPEED"), 2);
    rig.press("F10 F10");
    assert_eq!(rig.number("SPEED"), 4);
    rig.press("Shift+F10 Shift+F10 F8");
    assert_eq!(rig.number("SPEED"), 4);
}

#[test]
fn a_replay_saved_after_an_edit_names_the_first_frame_that_differs() {
    let shown = |from: u32| format!("WHILE 1\nINC N:IF N>{from} THEN GPSET N,0\nVSYNC\nWEND");
    let mut rig = Rig::program(&shown(10));
    rig.ticks(20);
    rig.press("F8");
    rig.write("game.prg", shown(15));
    rig.logged("Applied");
    rig.press("F11");
    assert!(rig.logged("Saved game-1.replay").contains("differs from your play at frame 10."));
}

#[test]
fn a_change_to_loaded_data_reaches_the_game() {
    let game = format!("T$=LOAD(\"TXT:LEVEL\",0)\n{GAME}");
    let mut rig = Rig::new(&[("game.prg", game.as_bytes()), ("level.txt", b"one")]);
    rig.ticks(10);
    rig.write("level.txt", "two");
    assert_eq!(rig.logged("level.txt"), "Reloaded level.txt, and set T$\n");
    assert_eq!(rig.value("T$"), "\"two\"");
}

#[test]
fn a_png_is_reloaded_into_its_page() {
    let png = |colour| {
        egao::chips::picture::Picture { width: 1, height: 1, pixels: vec![colour] }.to_png()
    };
    let game = format!("LOAD \"GRP0:SHEET\",0\n{GAME}");
    let mut rig = Rig::new(&[("game.prg", game.as_bytes()), ("sheet.png", &png(0xFF0000))]);
    rig.ticks(10);
    assert_eq!(rig.picture().pixels[0], 0xFF0000);
    rig.press("F8");
    rig.write("sheet.png", png(0x0000FF));
    assert_eq!(rig.logged("sheet.png"), "Reloaded sheet.png\n");
    assert_eq!(rig.picture().pixels[0], 0x0000FF);
    rig.write("sheet.png", &png(0x00FF00)[..40]);
    assert!(rig.logged("Not applied: set-up now fails").contains("sheet.png"));
    assert_eq!(rig.picture().pixels[0], 0x0000FF);
}

#[test]
fn what_the_edited_game_prints_as_it_catches_up_is_printed_once() {
    let text = |value: u32| {
        format!(
            "V={value}\nWHILE 1\nIF V!=SEEN THEN ?\"SAW\";V:SEEN=V\n?\"AT\";MAINCNT\nVSYNC\nWEND"
        )
    };
    for value in [1, 2] {
        let mut rig = Rig::program(&text(1));
        rig.ticks(3);
        // On this slow a computer, a merge takes several frames.
        rig.platform.clock_step.set(std::time::Duration::from_millis(7));
        rig.write("game.prg", text(value) + "\n'SAVED");
        rig.logged("Applied");
        rig.ticks(3);
        let printed = rig.platform.printed.borrow();
        assert_eq!(printed.matches(&format!("SAW{value}")).count(), 1, "{printed}");
    }
}

#[test]
fn a_renamed_include_is_called_by_its_new_name() {
    let main = |include: &str| format!("'#INCLUDE \"{include}\"\nWHILE 1:VSYNC:WEND");
    let mut rig = Rig::new(&[("main.prg", main("old.prg").as_bytes()), ("old.prg", b"N=1")]);
    rig.ticks(20);
    rig.rename("old.prg", "new.prg");
    rig.write("main.prg", main("new.prg"));
    let log = rig.logged("Applied");
    assert!(log.ends_with("Applied main.prg, new.prg\n"), "{log}");
}

#[test]
fn the_bar_shows_that_a_slow_merge_is_under_way() {
    let text = |value: u32| format!("FOR I=1 TO 40:V={value}:VSYNC:NEXT\nWHILE 1:VSYNC:WEND");
    let mut rig = Rig::program(&text(1));
    rig.ticks(45);
    rig.platform.clock_step.set(std::time::Duration::from_millis(7));
    rig.write("game.prg", text(2));
    let says_so = |rig: &mut Rig| {
        rig.picture();
        rig.studio.widget("bar").is_some() && rig.shown("bar").contains("applying")
    };
    rig.until(says_so);
    assert_eq!(rig.number("V"), 1);
    rig.until(|rig| rig.number("V") == 2);
    rig.ticks(20);
    assert!(!says_so(&mut rig));
}
