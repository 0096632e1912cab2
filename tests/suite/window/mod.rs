//! The real window under Xvfb, with real keys. Every wait is for a condition.

mod animation_editor;
mod desktop;
mod layouts;
mod map_editor;
mod paint;
pub mod screen;
mod shooter;
mod sounds;
mod wine;

use std::fs;

use screen::Screen;

/// It prints each second, and each change of the buttons.
const MOVER: &str = "SPEED=1
SPSET 0,2544
WHILE 1
  IF BUTTON() AND #RIGHT THEN X=(X+SPEED) MOD 400
  SPOFS 0,X,120
  IF BUTTON(2) THEN INC TAPS:?\"down \";TAPS;\".\"
  IF BUTTON(3) THEN ?\"up \";TAPS;\".\"
  INC N:IF N MOD 60==0 THEN ?\"second \";N/60;\".\"
  VSYNC
WEND
";

/// Waits until MOVER has printed this many more of its seconds.
fn play_for(screen: &mut Screen, seconds: usize) {
    let printed = |screen: &Screen| screen.read("../stdout").matches("second").count();
    let end = printed(screen) + seconds;
    screen.until(|screen| printed(screen) >= end);
}

#[test]
fn a_play_that_was_rewound_is_a_test_of_the_cart() {
    let mut screen = Screen::playing(MOVER);
    screen.until_said("second 3.");
    screen.keys("z");
    screen.until_said("up 1.");
    screen.xdotool("key F8 keydown F7");
    screen.until(|screen| {
        let title = screen.xdotool("getwindowname WINDOW");
        let frame =
            title.split_once("paused at frame ").map(|(_, frame)| frame.trim_end_matches(')'));
        frame.is_some_and(|frame| frame.parse::<u64>().unwrap() < 150)
    });
    screen.xdotool("keyup F7 keydown Right key F8");
    play_for(&mut screen, 4);
    screen.xdotool("keyup Right key F11");
    screen.until_said("Verified");
    screen.keys("ctrl+q");
    assert_eq!(screen.until_closed(), Some(0));

    let replay = screen.read("game-1.replay");
    assert!(!replay.contains("buttons A"), "the tap was rewound:\n{replay}");
    let held = replay.lines().find_map(|line| line.strip_suffix(" buttons RIGHT")).unwrap();
    let first_check = held.parse::<u64>().unwrap() / 60 * 60 + 59;
    assert!(screen.run("egao test").status.success());
    screen.write("game.prg", &format!("'A comment\n{MOVER}"));
    assert!(screen.run("egao test").status.success());
    screen.write("game.prg", &MOVER.replace("SPEED=1", "SPEED=2"));
    let failed = screen.run("egao test");
    let report = String::from_utf8_lossy(&failed.stdout);
    assert_eq!(failed.status.code(), Some(1));
    assert!(report.contains(&format!("frame {first_check}")), "{report}\n{replay}");
}

#[test]
fn every_tap_counts_once_and_losing_the_focus_lets_go() {
    let mut screen = Screen::playing(MOVER);
    screen.xdotool("key --delay 0 --repeat 100 z");
    screen.until_said("up 100.");
    screen.xdotool("keydown x");
    screen.until_said("down 101.");
    // Long enough for the key to repeat.
    play_for(&mut screen, 2);
    // While the root has the focus, X sends the keys to whatever window is under the pointer.
    let root = screen.xdotool("search --maxdepth 0 --name .*");
    screen.xdotool(&format!("mousemove 0 0 windowfocus {root}"));
    screen.until_said("up 101.");
    play_for(&mut screen, 2);
    assert!(!screen.read("../stdout").contains("down 102."));
}

#[test]
fn every_click_counts_once_however_short() {
    let game =
        "WHILE 1:TOUCH OUT T,X,Y:IF T==1 THEN INC N:?\"tap \";N;\" at \";X;\".\"\nVSYNC:WEND";
    let mut screen = Screen::playing(game);
    screen.xdotool("mousemove --window WINDOW 300 100 click --delay 0 --repeat 100 1");
    screen.until_said("tap 100 at 80.");
    screen.xdotool("mousemove --window WINDOW 600 100 click 1");
    screen.until_said("at 160.");
    assert!(screen.read("../stdout").ends_with("tap 100 at 80.\ntap 101 at 160.\n"));
}

#[test]
fn a_moving_game_has_the_pixels_of_a_paused_one_whoever_enlarges_it() {
    // Noise on each screen, and a change in every frame to the last pixel of the last.
    let noise = |screens: usize| {
        format!(
            "FOR S=0 TO {screens}-1:DISPLAY S
FOR I=0 TO 95999:GPSET I MOD 400,I DIV 400,RGB(RND(256),RND(256),RND(256)):NEXT
NEXT:WAIT 10:SAVE \"TXT:DRAWN\",\"\"
WHILE 1:INC N:GPSET 319,239,RGB(N*8 AND 255,0,0):VSYNC:WEND"
        )
    };
    let (one, two) = (noise(1), format!("XSCREEN 2\n{}", noise(2)));
    for (options, game) in [(&[][..], &one), (&[], &two), (&["-extension", "RENDER"], &one)] {
        let mut screen = Screen::with_server_options(options);
        screen.write("game.prg", game);
        screen.start("run game.prg --write");
        screen.until(|screen| screen.path("drawn.txt").exists());
        // The notices and the bar lie below these rows, or in the margin on the left.
        let look = |screen: &Screen| -> Vec<u32> {
            screen.pixels(1200, 560).chunks(1200).flat_map(|row| &row[200..]).copied().collect()
        };
        let moving: Vec<_> = (0..4).map(|_| look(&screen)).collect();
        screen.keys("F8 F12");
        screen.until_said("Saved");
        let paused = look(&screen);
        assert!(paused.windows(2).filter(|pair| pair[0] != pair[1]).count() > 150_000);
        assert!(moving.iter().all(|pixels| *pixels == paused), "{options:?}\n{game}");
    }
}

#[test]
fn the_window_answers_during_endless_loops() {
    let heavy = "DIM A[400000]\nREPEAT:UNTIL BUTTON()\n?\"pressed\"\nWHILE 1:INC N:GFILL 0,0,511,511:SORT A:WEND";
    let mut screen = Screen::playing(heavy);
    screen.until(|screen| {
        screen.keys("z");
        screen.read("../stdout").contains("pressed")
    });
    screen.keys("Escape");
    assert!(screen.ask(["N"])[0] > 0);
}

#[test]
fn unsaved_text_outlives_closing_the_window_and_a_kill() {
    let mut screen = Screen::playing(MOVER);
    screen.keys("F2");
    screen.type_text("'one");
    screen.close_window();
    assert_eq!(screen.until_closed(), Some(0));

    screen.start("run game.prg");
    screen.until_said("unsaved edits to game.prg are back");
    screen.keys("F2 End");
    screen.type_text(" two");
    let recovery = screen.path("../home/recovery");
    screen.until(|_| {
        let copies = fs::read_dir(&recovery).unwrap().flatten();
        let mut copies = copies.filter(|copy| copy.file_name().to_string_lossy().ends_with(".prg"));
        copies.any(|copy| fs::read_to_string(copy.path()).is_ok_and(|it| it.contains(" two")))
    });
    screen.start("run game.prg");
    screen.until_said("are back");
    screen.keys("ctrl+s");
    screen.until(|screen| screen.read("game.prg").starts_with("'oneSPEED=1 two\n"));
}

#[test]
fn a_high_score_outlives_quitting_at_once_and_no_replay_touches_it() {
    let game = "IF CHKFILE(\"TXT:HI\") THEN H=VAL(LOAD(\"TXT:HI\",0))\n?\"best \";H\nSAVE \"TXT:HI\",STR$(H+1)";
    let screen = Screen::new();
    screen.write("game.prg", game);
    let best =
        |more: &str| screen.run(&format!("egao run game.prg --print --frames 1{more}")).stdout;
    assert_eq!(best(" --record first.replay"), b"best 0\n");
    assert_eq!(best(""), b"best 1\n");
    assert_eq!(best(" --replay first.replay"), b"best 0\n");
    assert_eq!(best(""), b"best 2\n");
}

#[test]
fn an_error_leaves_a_replay_that_shows_it_again() {
    let mut screen = Screen::playing("REPEAT:VSYNC:UNTIL BUTTON(2)\nSPOFS 3,0,0");
    screen.keys("z");
    screen.until_said("egao run --replay");
    screen.keys("ctrl+q");
    assert_eq!(screen.until_closed(), Some(1));
    let said = screen.read("../stderr");
    let command =
        said.lines().find_map(|line| line.strip_prefix("To see the error again: ")).unwrap();
    let again = screen.run(&format!("{command} --headless"));
    assert!(String::from_utf8_lossy(&again.stderr).contains("sprite 3 has not been SPSET"));
}

#[test]
fn a_save_is_picked_up_however_it_is_written() {
    let mut screen = Screen::playing(MOVER);
    let path = screen.path("game.prg");
    let in_place = |text: &str| fs::write(&path, text).unwrap();
    let renamed_over = |text: &str| {
        fs::write(path.with_extension("tmp"), text).unwrap();
        fs::rename(path.with_extension("tmp"), &path).unwrap();
    };
    let with_its_time_kept = |text: &str| {
        let time = fs::metadata(&path).unwrap().modified().unwrap();
        fs::write(path.with_extension("tmp"), text).unwrap();
        let file = fs::File::options().write(true).open(path.with_extension("tmp")).unwrap();
        file.set_modified(time).unwrap();
        fs::rename(path.with_extension("tmp"), &path).unwrap();
    };
    let ways: [&dyn Fn(&str); 4] = [&in_place, &renamed_over, &renamed_over, &with_its_time_kept];
    for (number, save) in ways.into_iter().enumerate() {
        save(&MOVER.replace("second", &format!("save {number}")));
        screen.until_said(&format!("save {number}"));
    }
}

#[test]
fn the_window_opens_at_the_size_that_it_was_left_at() {
    let mut screen = Screen::playing(MOVER);
    screen.xdotool("windowsize --sync WINDOW 1000 600");
    screen.until(|screen| screen.read("../home/window.toml").contains("[1000, 600]"));
    screen.start("run game.prg");
    assert!(screen.xdotool("getwindowgeometry WINDOW").contains("1000x600"));
}

#[test]
fn an_interrupt_still_writes_the_recording() {
    let mut screen = Screen::new();
    screen.write("game.prg", MOVER);
    screen.start("run game.prg --print --record kept.replay");
    screen.until_said("second 1.");
    let interrupt = format!("kill -INT {}", screen.egao.as_ref().unwrap().0.id());
    assert!(screen.command("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(screen.until_closed(), Some(0));
    assert!(screen.run("egao test kept.replay").status.success());
}

#[test]
fn the_settings_file_rebinds_keys_and_sizes_the_window() {
    let mut screen = Screen::new();
    screen.write("../home/settings.toml", "\u{FEFF}scale = 2\r\n[keys]\r\na = \"J\"\r\n");
    screen.write(
        "game.prg",
        "WHILE 1:TOUCH OUT T,X,Y:IF T==1 OR BUTTON(2) THEN ?BUTTON(2);\"at\";X\nVSYNC:WEND",
    );
    screen.start("run game.prg --print");
    assert!(screen.xdotool("getwindowgeometry WINDOW").contains("800x480"));
    screen.keys("z j");
    screen.until_said("16at");
    screen.xdotool("mousemove --window WINDOW 200 100 mousedown 1");
    screen.until_said("0at80");
    assert_eq!(screen.read("../stdout").lines().count(), 2);
}

#[test]
fn mute_starts_with_the_sound_off() {
    let mut screen = Screen::new();
    // A device that keeps whatever is not silence.
    let file = r#"type file; file "|tr -d '\\000' >heard"; format raw"#;
    screen.write("../alsa.conf", &format!("pcm.!default {{ {file}; slave.pcm {{ type null }} }}"));
    screen.write("game.prg", &format!("BGMPLAY 0\n{MOVER}"));
    screen.start("run game.prg --print --mute");
    screen.until(|screen| screen.path("heard").exists());
    play_for(&mut screen, 2);
    assert_eq!(screen.read("heard"), "");
    screen.keys("ctrl+m");
    screen.until(|screen| !screen.read("heard").is_empty());
}

#[test]
fn with_no_display_there_is_one_sentence() {
    let screen = Screen::new();
    for arguments in [&["run", "shooter"][..], &[]] {
        let output = screen.command("egao").args(arguments).env_remove("DISPLAY").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), said.lines().count()), (Some(2), 1), "{said}");
        assert!(said.contains("--headless"));
    }
}
