//! The forms in which a folder holds its files, as people and tools save them.

use egao::basic::units;
use egao::cart::{File, Kind, container};
use egao::chips::picture::Picture;
use egao::platform::desktop::disk;
use egao::project::CartLocation;
use png::{BitDepth, ColorType};

use super::Sandbox;

fn program_container(text: &str) -> Vec<u8> {
    container::write(&File::from_text(Kind::Program, &units(text)), &container::unsigned)
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    let text = "?\"プチ\u{E21E}\nS$=\"open\n?LEN(S$)\nA$=1";
    let (crlf, sandbox) = (text.replace('\n', "\r\n"), Sandbox::with(&[]));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        units(&format!("\u{FEFF}{crlf}")).into_iter().flat_map(bytes).collect::<Vec<u8>>()
    };
    let forms = [
        text.into(),
        format!("{text}\n").into(),
        format!("\u{FEFF}{crlf}\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        program_container(text),
    ];
    for (bytes, name) in forms.iter().flat_map(|bytes| [(bytes, "a.prg"), (bytes, "NO_ENDING")]) {
        sandbox.write(name, bytes);
        let ran = sandbox.egao(&format!("run {name} --headless")).says(1, &[&format!("{name}:4")]);
        assert_eq!(ran.out, "プチ\u{E21E}\n4\n");
    }
}

#[test]
fn a_cart_finds_its_files_from_any_folder_and_in_any_case() {
    let main = "'#INCLUDE \"Parts\\two.prg\"\nEXEC \"prg1:lib\":?LOAD(\"TXT:Notes.txt\")";
    let files = [("é/Main.PRG", main), ("é/parts/TWO.prg", "?1"), ("é/Lib.bas", "?2")];
    let sandbox = Sandbox::with(&files);
    sandbox.write("é/NOTES.txt", "3\r\n4");
    let mut command = sandbox.command("run --headless");
    let output = command.arg(sandbox.path("é")).current_dir("/").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "1\n2\n3\n4\n");
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    let whole = program_container(&"PRINT 1\n".repeat(20));
    let changed = |at: usize, byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    let cases = [
        (b"?1\n?\"\x83v\x83`\"\n".to_vec(), "line 2 is not valid text: save the file as UTF-8"),
        (whole[..150].to_vec(), "cut off"),
        (whole[..40].to_vec(), "cut off"),
        (changed(4, 1), "damaged"),
        (changed(0, 4), "SmileBASIC 4"),
        (b"PX01\x20\0\0\0".to_vec(), "Petit Computer"),
        (b"PETC0300RPRG".to_vec(), "Petit Computer"),
    ];
    let sandbox = Sandbox::with(&[("main.prg", "LOAD \"PRG1:BAD\"")]);
    for (bytes, cause) in cases {
        sandbox.write("bad.prg", bytes);
        sandbox.egao("run bad.prg --headless").says(2, &["bad.prg", cause]);
        sandbox.egao("run main.prg --headless").says(1, &["Illegal file format", "bad.prg", cause]);
    }
}

#[test]
fn a_cart_with_no_clear_start_says_what_to_do() {
    let sandbox = Sandbox::with(&[("one.prg", "?1"), ("two.prg", "?2")]);
    sandbox.egao("run . --headless").says(2, &["--entry", "ONE, TWO"]);
    sandbox.write("cart.toml", "\u{FEFF}entry = \"TWO\"\r\n");
    assert_eq!(sandbox.egao("run . --headless").out, "2\n");
    sandbox.write("cart.toml", "speed = \"slow\"");
    sandbox.egao("run . --headless").says(2, &["cart.toml", "line 1", "fast, new3ds or 3ds"]);
}

#[test]
fn the_editors_copy_of_a_container_is_neither_started_nor_exported() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("cart/TGAME", program_container("?2\n"));
    sandbox.write("cart/TGAME.bak", program_container("?1\n"));
    assert_eq!(sandbox.egao("run cart --headless").out, "2\n");
    sandbox.egao("export cart").says(0, &["a container with 1 file"]);
}

/// Three pixels in a row.
fn png(colour: ColorType, depth: BitDepth, transparency: &[u8], samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 255, 0, 0, 0, 255, 255, 255]);
    }
    if !transparency.is_empty() {
        encoder.set_trns(transparency);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn every_kind_of_png_gives_the_same_pixels() {
    use BitDepth::{Eight, Sixteen, Two};
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let rgba = [255, 255, 255, 255, 0, 0, 0, 200, 9, 9, 9, 0];
    let white_black_clear = [
        png(Rgba, Eight, &[], &rgba),
        png(Rgba, Sixteen, &[], rgba.map(|sample| [sample; 2]).as_flattened()),
        png(Rgb, Eight, &[0, 9, 0, 9, 0, 9], &[255, 255, 255, 0, 0, 0, 9, 9, 9]),
        png(Indexed, Eight, &[0], &[2, 1, 0]),
        png(Indexed, Two, &[0], &[0b1001_0000]),
        png(Grayscale, Two, &[0, 1], &[0b1100_0100]),
        png(Grayscale, Sixteen, &[1, 2], &[255, 255, 0, 0, 1, 2]),
        png(GrayscaleAlpha, Eight, &[], &[255, 255, 0, 255, 77, 100]),
    ];
    let sandbox = Sandbox::with(&[]);
    let program = "DIM P[0]:GCLS #RED:LOAD \"GRP0:SHEET\":GSAVE 0,0,4,1,P,1
FOR I=0 TO 3:?HEX$(P[I]);\" \";:NEXT";
    for (index, bytes) in white_black_clear.iter().enumerate() {
        sandbox.write("sheet.png", bytes);
        assert_eq!(sandbox.play_text(program), "FFFF 1 0 F801", "number {index}");
    }
    sandbox.write("sheet.png", &white_black_clear[0][..50]);
    assert!(sandbox.play_text(program).starts_with("error 35 on line 1"));
}

#[test]
fn a_changed_png_goes_back_where_it_was_loaded_and_under_later_ones() {
    let row = |colour| Picture { width: 2, height: 1, pixels: vec![colour; 2] }.to_png();
    let program = "LOAD \"GRP0:UNDER\",10,0:LOAD \"GRP0:OVER\",11,0:GPSET 0,0,#LIME";
    let sandbox = Sandbox::with(&[("main.prg", program)]);
    ["under.png", "over.png"].iter().for_each(|name| sandbox.write(name, row(0xFF0000)));
    let mut machine = sandbox.start_live("main.prg").timeline().machine().clone();
    machine.step(&Default::default());
    // The second is a picture that its editor has half written.
    for bytes in [&row(0x0000FF)[..], &row(0)[..30]] {
        sandbox.write("under.png", bytes);
        machine.hardware.follow(
            &CartLocation::find(&disk(), &sandbox.path(""))
                .unwrap()
                .open(&disk(), None)
                .unwrap()
                .store,
        );
        let pixels = machine.hardware.video.pages[0].pixels();
        assert_eq!([0, 10, 11].map(|x| pixels[x]), [0x07C1, 0x003F, 0xF801]);
    }
}

#[test]
fn a_csv_is_an_array_of_rows_and_columns() {
    let sandbox = Sandbox::with(&[("map.csv", "1,2,-1,\r\n4,5.5,6\r\n")]);
    let program = "DIM A[0,0],B%[0]:LOAD \"DAT:MAP\",A:LOAD \"DAT:MAP\",B%\n?A[0,2],A[1,1],B%[4]";
    assert_eq!(sandbox.play_text(program), "-1  5.5 5");
    sandbox.write("map.csv", "x,1\n1,2");
    assert!(sandbox.play_text(program).contains("map.csv: line 1: \"x\" is not a number"));
}
