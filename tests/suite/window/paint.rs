//! Paint in a real window.

use egao::chips::picture::Rgba;

use super::screen::Screen;

#[test]
fn a_new_picture_is_drawn_filled_and_saved() {
    let mut screen = Screen::new();
    screen.start("edit hero.png");
    let saved = |screen: &mut Screen, is_done: &dyn Fn(usize) -> bool| {
        screen.until(|screen| {
            screen.keys("ctrl+s");
            let picture = Rgba::from_png(&std::fs::read(screen.path("hero.png")).unwrap()).unwrap();
            is_done(picture.pixels.iter().filter(|&&pixel| pixel == [255; 4]).count())
        });
    };
    let is_lit = |screen: &mut Screen| screen.pixels(1200, 720)[400 * 1200 + 300] == 0xFFFFFF;
    screen.xdotool("mousemove --window WINDOW 300 400 mousedown 1");
    screen.until(is_lit);
    screen.xdotool("mousemove --window WINDOW 660 400 mouseup 1");
    // The picture is enlarged 12 times, so the stroke is 31 pixels long.
    saved(&mut screen, &|count| count == 31);
    screen.xdotool("key g mousemove --window WINDOW 300 450 click 1");
    saved(&mut screen, &|count| count == 64 * 16);
    screen.keys("ctrl+z");
    saved(&mut screen, &|count| count == 31);
    assert!(!screen.path("untitled.prg").exists());
}
