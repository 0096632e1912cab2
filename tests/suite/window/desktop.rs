//! The window among the rest of a desktop: its window manager, input method and other programs.

use std::process::Stdio;

use super::MOVER;
use super::screen::Screen;
use crate::process::Process;

#[test]
fn an_input_method_that_is_not_running_does_no_harm() {
    let screen = Screen::new();
    screen.write("game.prg", "?\"ran\"");
    let mut egao = screen.command("egao");
    egao.args(["game.prg", "--print", "--frames", "2"]).env("XMODIFIERS", "@im=ibus");
    let output = egao.output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"ran\n"[..]));
}

#[test]
fn full_screen_comes_and_goes_and_is_not_remembered_as_the_size() {
    let mut screen = Screen::new();
    let _manager = screen.start_window_manager();
    screen.write("game.prg", MOVER);
    screen.start("run game.prg");
    screen.keys("alt+Return");
    screen.until_sized("1280x800");
    screen.keys("alt+Return");
    screen.until_sized("1200x720");

    screen.start("run game.prg --fullscreen");
    screen.until_sized("1280x800");
    screen.keys("ctrl+Down ctrl+q");
    assert_eq!(screen.until_closed(), Some(0));
    assert!(screen.read("../home/window.toml").contains("[1200, 720]"));
}

#[test]
fn the_window_has_an_icon_and_a_class_and_fits_the_screen() {
    let mut screen = Screen::new();
    screen.write("../home/settings.toml", "scale = 8");
    screen.start("shooter");
    screen.until_sized("1280x800");
    assert_eq!(screen.icon_size(), [256, 256]);
    assert_eq!(screen.class(), b"egao\0Egao\0");
}

#[test]
fn shift_insert_and_a_middle_click_paste() {
    let mut screen = Screen::editing("us");
    let _owners = ["clipboard", "primary"].map(|selection| {
        screen.write(selection, &format!("'{selection}"));
        let arguments = ["-quiet", "-selection", selection, selection];
        let xclip = screen.command("xclip").args(arguments).stderr(Stdio::null()).spawn();
        let owner = Process(xclip.expect("this test needs xclip, which `make test` installs"));
        screen.until(|screen| {
            screen.run(&format!("xclip -out -selection {selection}")).status.success()
        });
        owner
    });
    screen.keys("shift+Insert");
    screen.xdotool("mousemove --window WINDOW 1000 300 click 2");
    assert_eq!(screen.saved_text(), "'clipboard'primary");
}

#[test]
fn an_exported_games_replay_goes_to_downloads_where_the_desktop_names_no_folder() {
    let mut screen = Screen::new();
    screen.write("game.prg", "BACKCOLOR #BLUE:WHILE 1:VSYNC:WEND");
    screen.write("Downloads/other.txt", "");
    assert!(screen.run("egao export game.prg --exe mygame").status.success());
    let mut game = screen.command(&screen.path("mygame").to_string_lossy());
    game.env("HOME", screen.path("")).env_remove("XDG_CONFIG_HOME");
    screen.start_command(game, "^game");
    screen.until(|screen| screen.pixels(601, 361).pop().unwrap() & 0xF0F0F0 == 0x0000F0);
    // Saving a replay is the menu's last item but one.
    screen.keys("Escape Up Up Return");
    screen.until(|screen| screen.path("Downloads").read_dir().unwrap().count() == 2);
}

#[test]
fn a_paused_window_is_repainted_when_uncovered_and_follows_its_file_and_closes() {
    let game = |color| format!("BACKCOLOR {color}:WHILE 1:VSYNC:WEND");
    let mut screen = Screen::playing(&game("RGB(0,0,255)"));
    let middle = |screen: &mut Screen| screen.pixels(601, 361).pop().unwrap();
    screen.until(|screen| middle(screen) == 0x0000FF);
    screen.keys("F8");
    screen.until(|screen| screen.xdotool("getwindowname WINDOW").contains("paused"));

    screen.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW");
    screen.until(|screen| middle(screen) == 0x0000FF);
    screen.write("game.prg", &game("RGB(255,0,0)"));
    screen.until(|screen| middle(screen) == 0xFF0000);
    screen.close_window();
    assert_eq!(screen.until_closed(), Some(0));
}
