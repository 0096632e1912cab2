//! The pixel art language, whose compiler is otherwise part of `build.rs` alone.

#[path = "../../src/rom/art/mod.rs"]
mod art;

use art::{ArtFile, Library};

/// A colour's blue is its place in `LETTERS`.
const PALETTE: &str = "ink 0 000008\nred R 000010 r 000018 q 000020";
const LETTERS: &[u8] = b".0Rrq";

fn file(path: &str, text: &str) -> ArtFile {
    ArtFile { path: path.into(), text: text.into() }
}

pub fn sprite_sheet_of(text: &str, palette: &str) -> Result<Vec<u16>, String> {
    let files = [file("sprites/test.art", text), file("tiles/other.art", "dot 1x1; fill q")];
    Library::new(&file("palette.txt", palette), &files)?.sheet("sprites")
}

/// The sheet's top left 4x3 pixels.
fn draw(text: &str) -> Result<String, String> {
    let sheet = sprite_sheet_of(text, PALETTE)?;
    let letters = |row: &[u16]| {
        row[..4].iter().map(|pixel| char::from(LETTERS[usize::from(pixel >> 1)])).collect()
    };
    Ok(sheet.chunks(512).take(3).map(letters).collect::<Vec<String>>().join("|"))
}

#[test]
fn steps_draw_what_the_manual_says() {
    let cases = [
        ("|r|.q", "r...|.q..|...."),
        ("grid mirror; |rq", "rqqr|....|...."),
        ("grid turn 1; |rq", "r...|q...|...."),
        ("dots r 1,1 outline", ".0..|0r0.|.0.."),
        ("disc r 0,0 3x3", ".r..|rrr.|.r.."),
        ("poly r 0,0 2,2 0,2", "r...|rr..|rrr."),
        ("fill r bevel", "qqqr|qrrR|rRRR"),
        ("box r 0,0 2x1; fill q behind; dots 0 0,0 erase; dots 0 1,0 dim", ".Rqq|qqqq|qqqq"),
        ("use tiles/other:dot at 0,0 1,2 sym swap q R", "R..R|....|.RR."),
        ("grid via twice; |r\ntwice; it at 0,0 2,1", "r...|..r.|...."),
    ];
    for (steps, picture) in cases {
        assert_eq!(draw(&format!("a 4x3 at 0,0; {steps}")).as_deref(), Ok(picture), "{steps}");
    }
}

#[test]
fn errors_name_the_file_and_line() {
    let cases = [
        ("a\n  |rz", "2: `z` is not in the palette"),
        ("a\n\n  use b", "3: there is no piece `b`"),
        ("a\n  box r 1,1 0x4", "2: expected a size WxH, found `0x4`"),
        ("a\na", "2: `a` is defined twice"),
        ("a; use a", "1: `a` uses itself"),
        ("a at 0,0; fill r\nb at 15,0; fill r", "2: pixel 15,0 is taken or off the sheet"),
    ];
    for (text, message) in cases {
        let error = draw(text).unwrap_err();
        assert!(error.ends_with(&format!("src/rom/sprites/test.art:{message}")), "{error}");
    }
    let error = art::templates::compile(&file("templates.txt", "0 0,0\n1 16,0 : b")).unwrap_err();
    assert!(error.starts_with("src/rom/templates.txt:2: "), "{error}");
}
