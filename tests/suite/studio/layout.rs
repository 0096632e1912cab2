//! The split, the notices, the bar, and what the window remembers.

use egao::platform::{App, Event};

use super::{GAME, Rig};

/// How many times the game is enlarged.
fn zoom(rig: &mut Rig) -> i32 {
    rig.widget("game/upper screen").width / 400
}

fn drag_splitter(rig: &mut Rig, to: i32) {
    let (x, y) = rig.widget("splitter/handle").middle();
    rig.press_at((x, y));
    rig.release_at((to, y));
}

fn write_settings(rig: &Rig, settings: &str) {
    rig.write("/user/settings.toml", settings);
}

#[test]
fn at_1920x1080_the_game_is_at_least_doubled_beside_the_code() {
    for screens in ["", "XSCREEN 2\n"] {
        for text_size in [18, 24, 36] {
            let rig = Rig::program(&format!("{screens}{GAME}"));
            write_settings(&rig, &format!("text_size = {text_size}"));
            let mut rig = rig.close_and_open("game.prg");
            rig.size = (1920, 1080);
            for keys in ["F2", "F3", "Esc Esc"] {
                rig.press(keys);
                assert!(zoom(&mut rig) >= 2, "{screens} at {text_size} after {keys}");
                assert!(rig.widget("game/upper screen").right() <= rig.widget("editor").x);
            }
        }
    }
}

#[test]
fn in_a_narrow_window_the_editor_and_the_game_take_turns() {
    let mut rig = Rig::program(GAME);
    rig.size = (800, 480);
    rig.press("F2");
    assert_eq!((rig.widget("editor").width, zoom(&mut rig)), (800, 0));
    rig.press("Esc");
    assert_eq!((rig.studio.widget("editor"), zoom(&mut rig)), (None, 2));
}

#[test]
fn the_split_is_dragged_and_a_double_click_resets_it() {
    let mut rig = Rig::program(GAME);
    rig.press("F2");
    assert_eq!(zoom(&mut rig), 1);
    drag_splitter(&mut rig, 820);
    assert_eq!((zoom(&mut rig), rig.widget("splitter/handle").middle().0), (2, 820));
    drag_splitter(&mut rig, 5000);
    assert!(rig.widget("editor").width > 200, "the editor cannot be dragged away");
    drag_splitter(&mut rig, 850);
    rig.click("splitter/handle");
    rig.click("splitter/handle");
    assert_eq!(rig.widget("splitter/handle").x, 400);
}

#[test]
fn the_inspector_has_a_split_of_its_own() {
    let mut rig = Rig::program(GAME);
    rig.press("F3");
    drag_splitter(&mut rig, 950);
    rig.press("F3 F2");
    assert_eq!(rig.widget("splitter/handle").x, 400);
}

#[test]
fn the_shelf_closes_the_menu_and_is_not_closed_by_a_tool_that_needs_the_game() {
    let mut rig = Rig::program(GAME);
    rig.press("F8");
    rig.click("bar/menu");
    rig.press("Ctrl+O F3");
    assert!(!rig.widget("shelf").is_empty());
    rig.press("Esc");
    assert_eq!(["shelf", "menu", "inspector"].map(|name| rig.studio.widget(name)), [None; 3]);
}

#[test]
fn the_size_split_and_volume_are_remembered_until_their_settings_change() {
    let mut rig = Rig::program(GAME);
    rig.size = (1500, 900);
    rig.press("F2 Ctrl+Down Ctrl+Down Ctrl+Down");
    drag_splitter(&mut rig, 900);
    rig.ticks(70);

    let mut rig = rig.kill_and_open("game.prg");
    rig.press("F2");
    assert_eq!((rig.size, rig.widget("splitter/handle").middle().0), ((1500, 900), 900));
    assert_eq!(rig.platform.gain.get(), Some(0.25));

    write_settings(&rig, "volume = 100");
    let rig = rig.close_and_open("game.prg");
    assert_eq!((rig.size, rig.platform.gain.get()), ((1500, 900), Some(1.0)));
    write_settings(&rig, "scale = 2");
    assert_eq!(rig.close_and_open("game.prg").size, (800, 480));
}

#[test]
fn a_damaged_note_of_the_window_is_ignored() {
    let settings = "[settings]\nscale = 3\nvolume = 80\ntext_size = 18";
    let absurd =
        format!("size = [-5, 2000000000]\nsplit = nan\nvolume = 900\ntext_size = 0\n{settings}");
    for (note, size) in [("size = [", (1200, 720)), (&absurd, (200, 8192))] {
        let rig = Rig::program(GAME);
        rig.write("/user/window.toml", note);
        assert_eq!(rig.kill_and_open("game.prg").size, size);
    }
}

#[test]
fn notices_and_errors_keep_off_the_game_where_there_is_room() {
    let cases = [
        ((1200, 720), "F2"),
        ((1200, 720), "F3"),
        ((1200, 720), "F2 F3"),
        ((1920, 1080), "F2"),
        ((1920, 1080), "F2 F3"),
        ((1920, 760), "F2"),
        ((1920, 720), "F8"),
        ((1000, 1000), "F8"),
    ];
    for (size, keys) in cases {
        let mut rig = Rig::program("WAIT 30\nSPOFS 9,0,0");
        rig.size = size;
        rig.press(keys);
        rig.press("F12");
        rig.until(|rig| {
            rig.press("F10");
            rig.studio.widget("notices/error").is_some()
        });
        let game = rig.widget("game/upper screen");
        for (name, words) in
            [("notices/error", "sprite 9"), ("notices/notice 0", "Saved game-1.png")]
        {
            assert!(rig.shown(name).contains(words), "{size:?} {keys}: {}", rig.shown(name));
            assert!(rig.widget(name).intersect(game).is_empty(), "{size:?} {keys}: {name}");
        }
    }
}

#[test]
fn an_error_is_never_squeezed_into_a_narrow_margin() {
    for (keys, width) in ["F8", "F3", "F2"]
        .into_iter()
        .flat_map(|keys| (1200..2000).step_by(110).map(move |width| (keys, width)))
    {
        let mut rig = Rig::program("SPOFS 9,0,0");
        rig.size = (width, 730);
        rig.press(keys);
        let columns = rig.widget("notices/error").width / 8;
        assert!(columns >= 36, "{keys} at {width}: {columns}");
    }
}

#[test]
fn the_menu_has_every_command_of_the_settings() {
    let mut rig = Rig::program(GAME);
    rig.platform.own_program.replace(Some("/bin/egao".into()));
    let settings = rig.read("/user/settings.toml");
    let commands = settings.split("key5").nth(1).unwrap().lines().skip(1);
    let commands: Vec<&str> = commands.map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert!(commands.len() > 20);
    for size in [(1200, 720), (800, 480), (400, 240)] {
        rig.size = size;
        rig.studio.handle(Event::PointerMove((50, size.1 as i32 - 5)));
        rig.click("bar/menu");
        for command in &commands {
            assert!(!rig.widget(&format!("menu/{command}")).is_empty(), "{command} at {size:?}");
        }
        rig.press("Esc");
    }
}

#[test]
fn the_mouse_alone_works_the_tools_and_the_transport() {
    let mut rig = Rig::program(GAME);
    rig.ticks(100);
    assert_eq!(rig.studio.widget("bar"), None);
    rig.studio.handle(Event::PointerMove((50, 715)));
    for tool in ["editor", "inspector", "browser", "break"] {
        rig.click(&format!("bar/{tool}"));
        assert!(!rig.widget(tool).is_empty());
        rig.click(&format!("bar/{tool}"));
        assert_eq!(rig.studio.widget(tool), None);
    }
    rig.click("bar/pause");
    let frame = rig.frame();
    rig.click("bar/step_back");
    assert_eq!(rig.frame(), frame - 1);

    let rewind = rig.widget("bar/rewind").middle();
    rig.press_at(rewind);
    rig.ticks(10);
    rig.release_at(rewind);
    rig.ticks(10);
    assert_eq!(rig.frame(), frame - 11);

    rig.click("bar/timeline");
    rig.ticks(1);
    assert!(rig.frame().abs_diff(frame / 2) <= 1);
    rig.click("bar/menu");
    rig.click("menu/screenshot");
    rig.logged("Saved game-1.png");
    rig.click("bar/menu");
    rig.click("menu/quit");
    assert!(rig.studio.has_quit());
}

#[test]
fn the_bar_takes_no_touch_from_a_game_that_reads_the_stylus() {
    let mut rig = Rig::program("WHILE 1:TOUCH OUT T,TX,TY:IF T THEN Y=TY\nVSYNC:WEND");
    rig.click_at((50, 702));
    assert_eq!((rig.number("Y"), rig.studio.widget("bar")), (234, None));
}

#[test]
fn parts_of_a_notch_add_up() {
    let mut rig = Rig::program(&"'\n".repeat(99));
    rig.press("F2");
    let middle = rig.widget("editor/text").middle();
    rig.studio.handle(Event::PointerMove(middle));
    for _ in 0..8 {
        rig.studio.handle(Event::Wheel(-0.25, Default::default()));
        rig.ticks(1);
    }
    assert!(rig.shown("editor/text").starts_with("7 '"));
}
