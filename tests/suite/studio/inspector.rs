//! What the inspector shows.

use super::Rig;

#[test]
fn it_lists_the_pending_calls_with_their_locals_and_then_the_globals() {
    let mut rig = Rig::program(
        "LIVES=3:NAME$=\"AOI\"\nOUTER 5\nDEF OUTER N\n INNER N*2\nEND\nDEF INNER M\n STOP\nEND",
    );
    let shown = rig.shown("inspector");
    let listed: Vec<&str> = shown.lines().skip(1).collect();
    let expected = [
        "CALLS",
        "INNER  game.prg:7",
        "M 10",
        "OUTER  game.prg:4",
        "N 5",
        "main program  game.prg:2",
        "GLOBALS",
        "LIVES 3",
        "NAME$ \"AOI\"",
    ];
    assert_eq!(listed, expected);

    rig.click("inspector/row 3");
    assert!(rig.shown("editor").contains("4:2"), "a call opens its line");
}

#[test]
fn it_follows_the_game_and_a_rewind() {
    let mut rig = Rig::program("WHILE 1:INC N:VSYNC:WEND");
    rig.press("F3 F8");
    let count = rig.number("N");
    assert!(rig.shown("inspector").contains(&format!("\nN {count}\n")));
    rig.press("Shift+F10");
    assert!(rig.shown("inspector").contains(&format!("\nN {}\n", count - 1)));
}

#[test]
fn it_shows_the_share_of_the_budget_that_a_frame_uses() {
    let mut rig = Rig::program("WHILE 1:WEND");
    rig.press("F3");
    assert!(rig.shown("inspector").starts_with("WORK 100.00%  peak 100.00%"));
}

#[test]
fn a_click_on_a_sprite_shows_the_front_one() {
    let game =
        "SPSET 4,0:SPOFS 4,100,50,9\nSPSET 7,1:SPOFS 7,108,50,-3:SPVAR 7,1,2.5:SPCOL 7\nWAIT 9999";
    let mut rig = Rig::program(game);
    rig.press("F3");
    for (pixel, expected) in [
        (
            (110, 55),
            &[
                "SPRITE 7\nx, y, z 108, 50, -3\ntemplate 1\n",
                "variables 0-3 0, 2.5, 0, 0",
                "hit box 16x16",
            ][..],
        ),
        ((102, 55), &["SPRITE 4\nx, y, z 100, 50, 9\ntemplate 0\n"]),
        ((300, 200), &["% hit boxes\nCALLS"]),
    ] {
        let point = rig.game_point(pixel);
        rig.click_at(point);
        let shown = rig.shown("inspector");
        assert!(expected.iter().all(|text| shown.contains(text)), "{shown}");
    }
}

#[test]
fn hit_boxes_are_outlined_on_request() {
    const OUTLINE: u32 = 0x86E09A;
    let mut rig = Rig::program("SPSET 0,0:SPOFS 0,100,50:SPCOL 0,-20,-10,60,40\nWAIT 9999");
    rig.press("F3");
    let (x, y) = rig.game_point((80, 40));
    let corner = y as usize * rig.size.0 + x as usize;
    assert_ne!(rig.picture().pixels[corner], OUTLINE);
    rig.click("inspector/hit boxes");
    assert_eq!(rig.picture().pixels[corner], OUTLINE);
}
