//! The Map editor in a real window.

use super::screen::Screen;

#[test]
fn a_new_map_takes_the_built_in_tiles_and_is_filled_and_saved() {
    let mut screen = Screen::new();
    screen.start("edit level.tmx");
    let saved = |screen: &mut Screen, is_done: &dyn Fn(usize) -> bool| {
        screen.until(|screen| {
            screen.keys("ctrl+s");
            is_done(screen.read("level.tmx").split([',', '\n']).filter(|&it| it == "2").count())
        });
    };
    let offers_tiles = |screen: &mut Screen| screen.pixels(1200, 720)[508 * 1200 + 12] == 0x38457E;
    screen.until(offers_tiles);
    screen.xdotool("mousemove --window WINDOW 100 508 click 1");
    screen.until(|screen| screen.path("tiles.png").exists());
    screen.xdotool("mousemove --window WINDOW 420 250 mousedown 1");
    saved(&mut screen, &|count| count == 1);
    screen.xdotool("mousemove --window WINDOW 580 250 mouseup 1");
    saved(&mut screen, &|count| count == 11);
    screen.xdotool("key g mousemove --window WINDOW 420 200 click 1");
    saved(&mut screen, &|count| count == 50 * 15);
    screen.keys("ctrl+z");
    saved(&mut screen, &|count| count == 11);
}
