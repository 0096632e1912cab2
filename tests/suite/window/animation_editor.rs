//! The Animation editor in a real window.

use super::screen::Screen;

#[test]
fn a_dragged_point_changes_the_statement_and_the_game() {
    let game = "SPSET 0,500:SPANIM 0,\"XY\",1,0,0,-9,100,0,0
WHILE 1:SPOFS 0 OUT X,Y:IF Y==10 && !SEEN THEN SEEN=1:?\"lower\"
VSYNC:WEND";
    let mut screen = Screen::playing(game);
    screen.keys("ctrl+i");
    let is_on_point = |screen: &mut Screen| screen.pixels(1200, 720)[343 * 1200 + 284] == 0xFFD25E;
    screen.until(|screen| {
        screen.xdotool("mousemove --window WINDOW 284 343");
        is_on_point(screen)
    });
    screen.xdotool("mousedown 1");
    let is_key_chosen =
        |screen: &mut Screen| screen.pixels(1200, 720)[535 * 1200 + 200] == 0x38457E;
    screen.until(is_key_chosen);
    screen.xdotool("mousemove --window WINDOW 284 363 mouseup 1");
    screen.until_said("lower");
    screen.keys("ctrl+s");
    screen.until(|screen| screen.read("game.prg").contains("-9,100,10,0"));
}
