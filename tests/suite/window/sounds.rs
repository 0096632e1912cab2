//! The Music and Effects editors.

use super::screen::Screen;

#[test]
fn a_tune_is_typed_drawn_and_saved() {
    let mut screen = Screen::new();
    screen.start("edit tune.mml");
    screen.keys("3 a d g ctrl+a Up ctrl+s");
    screen.until(|screen| screen.read("tune.mml").contains("O4 C# F G# R\n"));

    screen.xdotool("mousemove --window WINDOW 800 400 click 1");
    screen.keys("ctrl+s");
    screen.until(|screen| screen.read("tune.mml").matches(" O").count() == 2);
    screen.write("game.prg", "'#INCLUDE \"sounds.prg\"\nMML_PLAY \"tune\"\n?BGMCHK()");
    assert_eq!(screen.run("egao run game.prg --print --frames 5").stdout, b"1\n");
}

#[test]
fn sox_reads_an_effect_and_what_sox_changes_is_never_overwritten() {
    let mut screen = Screen::new();
    screen.start("edit jump.wav");
    screen.keys("4 ctrl+s");
    screen.until(|screen| screen.read("jump.wav").contains("wave = \"noise\""));
    let length = screen.run("sox --info -D jump.wav");
    assert_eq!((&length.stdout[..], &length.stderr[..]), (&b"0.750000\n"[..], &b""[..]));

    assert!(screen.run("sox jump.wav backwards.wav reverse").status.success());
    let backwards = screen.read("backwards.wav");
    screen.start("edit backwards.wav");
    screen.keys("1 v ctrl+s ctrl+q");
    assert_eq!(screen.until_closed(), Some(0));
    assert_eq!(screen.read("backwards.wav"), backwards);
}
