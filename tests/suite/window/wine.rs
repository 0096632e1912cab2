//! The Windows binary under Wine. `make test-windows` builds it, prepares Wine and runs these.

use std::process::Command;

use super::layouts::BUTTON_PRINTER;
use super::screen::Screen;

/// It counts its starts in a save. A press of A turns it from blue to a colour that tells the count.
const GAME: &str = "IF CHKFILE(\"TXT:RUNS\") THEN N=VAL(LOAD(\"TXT:RUNS\",0))
SAVE \"TXT:RUNS\",STR$(N+1)
GCLS #BLUE
WHILE 1:IF BUTTON(2) AND #A THEN GCLS RGB(248,N*128,0)
VSYNC:WEND";

fn windows_egao() -> String {
    std::env::var("EGAO_EXE").expect("`make test-windows` runs this test")
}

/// Ends the prefix's server when it is dropped, since that stays with the display it first saw.
struct WineServer;

impl Drop for WineServer {
    fn drop(&mut self) {
        for option in ["--kill", "--wait"] {
            let _ = Command::new("wineserver").arg(option).status();
        }
    }
}

fn start(screen: &mut Screen, arguments: &[&str], title: &str) {
    let mut wine = screen.command("wine");
    wine.args(arguments);
    screen.start_command(wine, title);
}

#[test]
#[ignore = "it needs Wine: `make test-windows`"]
fn the_window_plays_edits_fills_the_screen_and_closes() {
    let mut screen = Screen::with_layout("fr");
    let _server = WineServer;
    screen.write("game.prg", BUTTON_PRINTER);
    start(&mut screen, &[&windows_egao(), "game.prg", "--print"], "^egao");
    assert_eq!(screen.icon_size(), [32, 32]);
    // On a French keyboard, W is where the US has Z, and A is where it has Q.
    screen.keys("w");
    screen.until_said("buttons 16");
    screen.keys("F2 ctrl+a alt+b");
    screen.type_text("print 7");
    assert_eq!(screen.saved_text(), "print 7");

    // Ctrl+: is where Windows has Ctrl+/ in this layout.
    screen.keys("ctrl+colon");
    assert_eq!(screen.saved_text(), "'print 7");

    screen.keys("alt+Return");
    screen.until_sized("1280x800");
    screen.keys("alt+Return");
    screen.until_sized("1200x720");
    screen.keys("alt+F4");
    assert_eq!(screen.until_closed(), Some(0));
}

#[test]
#[ignore = "it needs Wine: `make test-windows`"]
fn a_tap_and_a_spin_of_the_wheel_count_however_quick() {
    let mut screen = Screen::new();
    let _server = WineServer;
    let game = "WHILE 1:?\"tick\":TOUCH OUT T,X,Y:IF T==1 THEN ?\"tap at \";X\nVSYNC:WEND\n";
    screen.write("game.prg", &(game.to_owned() + &"'\n".repeat(200)));
    start(&mut screen, &[&windows_egao(), "game.prg", "--print"], "^egao");
    screen.until_said("tick");
    screen.xdotool("mousemove --window WINDOW 300 100 click --delay 0 1");
    screen.until_said("tap at 80");

    screen.keys("F2");
    // Within one frame, keys come before the mouse.
    let await_frames = |screen: &mut Screen| {
        let ticks = |screen: &Screen| screen.read("../stdout").lines().count();
        let wanted = ticks(screen) + 10;
        screen.until(|screen| ticks(screen) >= wanted);
    };
    let mark_line_under_pointer = |screen: &mut Screen, mark: &str| {
        await_frames(screen);
        screen.xdotool("click 1");
        await_frames(screen);
        screen.keys(mark);
        screen.saved_text().lines().position(|line| line == format!("'{mark}")).unwrap()
    };
    screen.xdotool("mousemove --window WINDOW 1000 300");
    let before = mark_line_under_pointer(&mut screen, "a");
    screen.xdotool("click --delay 0 --repeat 10 5");
    let after = mark_line_under_pointer(&mut screen, "b");
    assert_eq!(after - before, 30, "a notch is three lines");
}

#[test]
#[ignore = "it needs Wine: `make test-windows`"]
fn an_exported_game_plays_has_a_menu_and_keeps_its_saves() {
    let mut screen = Screen::new();
    let _server = WineServer;
    screen.write("counter.prg", GAME);
    let mut export = screen.command("wine");
    export.args([&windows_egao(), "export", "counter.prg", "--exe", "counter"]);
    assert!(export.status().unwrap().success());
    let header = screen.run("x86_64-w64-mingw32-objdump -p counter.exe").stdout;
    assert!(String::from_utf8_lossy(&header).contains("(Windows GUI)"), "it opens no terminal");

    let middle = |screen: &Screen| screen.pixels(601, 361).pop().unwrap();
    for green in [0x00, 0x80] {
        start(&mut screen, &["counter.exe"], "^counter");
        screen.until(|screen| middle(screen) & 0xF0F0F0 == 0x0000F0);
        screen.keys("z");
        screen.until(|screen| middle(screen) & 0xF0F0F0 == 0xF00000 | green << 8);
        // Quit is the menu's last item.
        screen.keys("Escape Up Return");
        assert_eq!(screen.until_closed(), Some(0));
    }
}

#[test]
#[ignore = "it needs Wine: `make test-windows`"]
fn a_path_in_a_message_has_no_verbatim_prefix() {
    let screen = Screen::new();
    let _server = WineServer;
    screen.write("counter.prg", GAME);
    let egao = |arguments: &[&str]| {
        let output = screen.command("wine").arg(windows_egao()).args(arguments).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    egao(&["counter.prg", "--frames", "2"]);
    let listing = egao(&["saves"]);
    assert!(listing.contains(r"; Z:\"), "{listing}");
}
