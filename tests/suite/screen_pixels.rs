//! What small programs put on the screen.

use egao::chips::picture::Picture;

use crate::programs::{console, outcome, run};

/// A 2x2 image at 16,0 of the sprite page, red and green over blue and white; and a white tile 1.
const ART: &str = "GPAGE 0,4:GCLS:GPSET 16,0,#RED:GPSET 17,0,#LIME:GPSET 16,1,#BLUE:GPSET 17,1,-1
    GPAGE 0,5:GCLS:GFILL 16,0,31,15,-1:GPAGE 0,0\n";

fn picture(program: &str) -> Picture {
    let machine = run(&format!("{ART}{program}"));
    assert_eq!(outcome(&machine), console(&machine));
    let mut picture = Picture::default();
    machine.hardware.compose(&mut picture);
    picture
}

/// Checks the pixels from `x,y`. Each is a colour's initial or `.` for black, and `/` ends a row.
#[track_caller]
fn check(program: &str, (x, y): (usize, usize), wanted: &str) {
    let picture = picture(program);
    let letter = |pixel: &u32| match pixel {
        0 => '.',
        0xFF_0000 => 'R',
        0x00_FF00 => 'G',
        0x00_00FF => 'B',
        0xFF_FF00 => 'Y',
        0xFF_FFFF => 'W',
        _ => '?',
    };
    let rows = wanted.split('/').zip(picture.pixels.chunks(picture.width).skip(y));
    let got: Vec<String> =
        rows.map(|(text, row)| row[x..][..text.len()].iter().map(letter).collect()).collect();
    assert_eq!(got.join("/"), wanted);
}

#[test]
fn a_sprite_is_mirrored_and_then_turned_clockwise() {
    let with = |attribute: &str| format!("SPSET 0,16,0,2,2,1+{attribute}");
    check(&with("0"), (0, 0), "RG./BW./...");
    check(&with("#SPREVH"), (0, 0), "GR/WB");
    check(&with("#SPROT90"), (0, 0), "BR/WG");
    check(&with("#SPROT90+#SPREVH"), (0, 0), "WG/BR");
}

#[test]
fn a_sprite_turns_and_scales_about_its_home() {
    let sprite = "SPSET 0,16,0,2,2:SPOFS 0,10,10:";
    check(&format!("{sprite}SPROT 0,90"), (7, 10), ".BR./.WG.");
    check(&format!("{sprite}SPHOME 0,1,1:SPSCALE 0,2,1"), (7, 9), ".RRGG./.BBWW.");
    check(&format!("{sprite}SPSCALE 0,1E30,1E30"), (9, 9), "../.R");
    check(&format!("{sprite}SPSCALE 0,0,1"), (9, 10), "...");
}

#[test]
fn a_child_shows_beside_its_parent() {
    check("SPSET 0,16,0,1,1:SPSET 1,17,0,1,1:SPLINK 1,0:SPOFS 1,2,0:SPOFS 0,5,0", (4, 0), ".R.G.");
}

#[test]
fn colour_multiplies_and_light_adds() {
    check("SPSET 0,16,0,2,2:SPCOLOR 0,RGB(255,255,0)", (0, 0), "RG/.Y");
    check("BACKCOLOR RGB(255,0,0):SPSET 0,16,0,2,1,1+#SPADD", (0, 0), "RYR");
    assert_eq!(picture("BACKCOLOR 255:SPSET 0,16,0,1,1:SPCOLOR 0,&H33FFFFFF").pixels[0], 0x33_00CC);
    assert_eq!(picture("BACKCOLOR 255:FADE &H33FF0000").pixels[0], 0x33_00CC);
}

#[test]
fn at_equal_depth_sprites_cover_text_which_covers_bg_which_covers_graphics() {
    let scene = "GCLS #BLUE:GPRIO 0:BGFILL 1,0,0,0,0,1:BGFILL 0,0,0,1,0,1:BGCOLOR 0,RGB(255,0,0)
        BGOFS 1,6,0:BGOFS 0,20,0:COLOR 0,#TYELLOW:?\" \";
        SPSET 0,16,0,2,1:SPSET 1,17,0,1,1:SPSET 2,16,1,1,1:SPOFS 2,3,0,1";
    check(scene, (0, 0), "GGYYYYYYWWRRBB");
    check(&format!("{scene}:VISIBLE 0,0,1,0"), (0, 0), "WWWWWWWWWWRR..");
}

#[test]
fn at_equal_depth_the_higher_layer_is_in_front_on_either_screen() {
    // Each layer is a pixel narrower than the one before it.
    let steps = "DIM C[4]:C[0]=RGB(255,0,0):C[1]=RGB(0,255,0):C[2]=RGB(0,0,255):C[3]=-1
        FOR L=0 TO 3:BGPUT L,0,0,1:BGCOLOR L,C[L]:BGOFS L,12+L,0,100:NEXT";
    check(steps, (0, 0), "WBGR.");
    check(&format!("XSCREEN 2,0,0:DISPLAY 1:{steps}"), (40, 240), "WBGR.");
    check(&format!("{steps}:BGOFS 1,,,99"), (0, 0), "GGGR.");
}

#[test]
fn graphics_start_in_front_of_a_distant_backdrop_and_behind_the_rest() {
    let scene = "GPAGE 0,0:GFILL 0,0,2,0,#BLUE:BGPUT 0,0,0,1:BGOFS 0,0,0,1024
        SPSET 0,16,0,1,1:SPOFS 0,0,0,900:SPSET 1,17,0,1,1:SPOFS 1,1,0,400";
    for start in ["", "ACLS 1,1,1:", "XSCREEN 1:"] {
        check(&format!("{start}{scene}"), (0, 0), "BGBW");
    }
}

#[test]
fn the_lower_screens_are_centred_between_black_bars() {
    assert_eq!(picture("").height, 240);
    let both = "XSCREEN 2:BACKCOLOR 255:DISPLAY 1:BACKCOLOR -1:SPSET 0,16,0,2,2:SPOFS 0,-1,0";
    check(both, (39, 239), "BBB/.GW");
    check(both, (359, 479), "W.");
    check("XSCREEN 4:SPSET 0,16,0,2,2:SPOFS 0,0,239", (39, 239), ".RG/.BW");
}

#[test]
fn a_dialog_brings_out_the_touch_screen() {
    let mut picture = Picture::default();
    let cover = Picture { width: 320, height: 240, pixels: vec![7; 320 * 240] };
    run("").hardware.video.compose(Some(&cover), &mut picture);
    assert_eq!(picture.pixels[479 * 400..][39..41], [0, 7]);
}
