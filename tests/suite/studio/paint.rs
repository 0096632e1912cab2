//! Paint, and what all the editors share.

use std::path::Path;

use egao::chips::picture::Rgba;
use egao::platform::{App, Event, Modifiers, MouseButton, Point};
use egao::project::Project;
use egao::session::Session;
use egao::studio::Studio;

use super::Rig;

/// It shows the second cell of hero.png at 100,100.
const GAME: &str =
    "LOAD \"GRP4:hero\",32,64,0\nSPSET 0,48,64,16,16:SPOFS 0,100,100\nWHILE 1:INC N:VSYNC:WEND\n";
const SIZE: Point = (32, 16);

fn png(colour: [u8; 4]) -> Vec<u8> {
    Rgba { width: 32, height: 16, pixels: vec![colour; 32 * 16] }.to_png()
}

fn painting() -> Rig {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("hero.png", &png([0; 4]))]);
    rig.press("Ctrl+P");
    rig.click("files/file hero.png");
    rig
}

impl Rig {
    fn pixel_point(&mut self, (x, y): Point) -> Point {
        let picture = self.widget("files/picture");
        let zoom = picture.height / SIZE.1;
        (picture.x + x * zoom + zoom / 2, picture.y + y * zoom + zoom / 2)
    }

    fn stroke_with(&mut self, button: MouseButton, modifiers: Modifiers, pixels: &[Point]) {
        for (index, &pixel) in pixels.iter().enumerate() {
            let point = self.pixel_point(pixel);
            self.studio.handle(Event::PointerMove(point));
            if index == 0 {
                self.studio.handle(Event::PointerDown(button, modifiers));
            }
            self.ticks(1);
        }
        self.studio.handle(Event::PointerUp(button));
        self.ticks(1);
    }

    fn paint(&mut self, pixels: &[Point]) {
        self.stroke_with(MouseButton::Left, Modifiers::default(), pixels);
    }

    /// Saves, and gives the top left of hero.png, with `#` for white and `o` for other colours.
    fn sketch(&mut self, width: usize, height: usize) -> String {
        self.press("Ctrl+S");
        let picture = Rgba::from_png(&self.bytes("hero.png")).unwrap();
        let sign = |pixel: &[u8; 4]| match pixel {
            [.., 0] => '.',
            [255, 255, 255, _] => '#',
            _ => 'o',
        };
        let rows = picture.pixels.chunks(picture.width).take(height);
        Vec::from_iter(rows.map(|row| String::from_iter(row[..width].iter().map(sign)))).join(" ")
    }

    fn game_pixel(&mut self, (x, y): (usize, usize)) -> u32 {
        let picture = self.studio.session().picture();
        picture.pixels[y * picture.width + x]
    }
}

#[test]
fn an_unsaved_stroke_reaches_the_game_in_the_next_frame_and_is_one_event_and_one_undo() {
    let mut rig = painting();
    let before = rig.bytes("hero.png");
    let [start, end] = [(16, 0), (31, 15)].map(|pixel| rig.pixel_point(pixel));
    rig.press_at(start);
    rig.ticks(1);
    assert_eq!(rig.game_pixel((100, 100)), 0xFFFFFF);
    rig.release_at(end);
    assert!((0..16).all(|step| rig.game_pixel((100 + step, 100 + step)) == 0xFFFFFF));
    assert_eq!(rig.studio.session().timeline().log().edits().count(), 1);
    assert_eq!(rig.number("N") as u64, rig.frame());

    rig.press("Ctrl+Z");
    assert_eq!([rig.game_pixel((100, 100)), rig.game_pixel((115, 115))], [0, 0]);
    rig.press("Ctrl+S");
    assert_eq!(rig.bytes("hero.png"), before);
}

#[test]
fn a_stroke_takes_no_typed_code_with_it_and_outlasts_a_save_by_another_program() {
    let mut rig = painting();
    rig.press("F2");
    rig.type_text("half typed (");
    rig.press("Ctrl+P");
    rig.paint(&[(16, 0)]);
    assert_eq!(rig.game_pixel((100, 100)), 0xFFFFFF);
    rig.write("game.prg", GAME.replace("INC N", "INC N:M=1"));
    rig.logged("Applied");
    rig.ticks(2);
    assert_eq!(rig.game_pixel((100, 100)), 0xFFFFFF);
}

#[test]
fn each_tool_draws_its_shape() {
    let cases: [(&str, &[Point], &str); 6] = [
        ("B", &[(0, 0), (4, 0), (4, 2)], "##### ....# ....# ..... ....."),
        ("L", &[(0, 0), (4, 0), (4, 4)], "#.... .#... ..#.. ...#. ....#"),
        ("U", &[(4, 3), (0, 0), (1, 1)], "..... .#### .#..# .#### ....."),
        ("U F", &[(0, 0), (2, 1)], "###.. ###.. ..... ..... ....."),
        ("O", &[(0, 0), (4, 4)], ".###. #...# #...# #...# .###."),
        ("Shift+X Shift+Y", &[(15, 14), (13, 14)], "..... ###.. ..... ..... ....."),
    ];
    for (keys, stroke, expected) in cases {
        let mut rig = painting();
        rig.press(keys);
        rig.paint(stroke);
        assert_eq!(rig.sketch(5, 5), expected, "{keys}");
    }
}

#[test]
fn fill_stops_at_a_line_and_the_right_button_picks() {
    let mut rig = painting();
    rig.paint(&[(2, 0), (0, 2)]);
    rig.click("files/colour 24");
    rig.press("G");
    rig.paint(&[(0, 0)]);
    assert_eq!(rig.sketch(4, 3), "oo#. o#.. #...");
    rig.stroke_with(MouseButton::Right, Modifiers::default(), &[(1, 1)]);
    rig.paint(&[(9, 9)]);
    rig.press("E");
    rig.paint(&[(3, 0)]);
    assert_eq!(rig.sketch(4, 3), "oo#. o### ####");
}

#[test]
fn a_selection_moves_over_the_picture_without_harming_it() {
    let mut rig = painting();
    rig.paint(&[(1, 0), (0, 0), (0, 1)]);
    rig.paint(&[(3, 1)]);
    rig.press("M");
    rig.paint(&[(0, 0), (1, 1)]);
    rig.paint(&[(0, 0), (3, 0), (4, 0)]);
    assert_eq!(rig.sketch(7, 2), "....##. ...##..");
    rig.press("Right R");
    assert_eq!(rig.sketch(7, 2), ".....## ...#..#");
    rig.press("Y Ctrl+C");
    rig.press("Ctrl+V X");
    assert_eq!(rig.sketch(7, 2), "#.....# ##.#.##");
    rig.press("Delete");
    assert_eq!(rig.sketch(7, 2), "......# ...#.##");
}

#[test]
fn the_preview_plays_and_the_onion_skin_shows_the_frame_before() {
    let mut rig = painting();
    rig.press("G");
    rig.stroke_with(MouseButton::Left, Modifiers { shift: true, ..Default::default() }, &[(0, 0)]);
    let colour_at = |rig: &mut Rig, (x, y): Point| {
        let window = rig.picture();
        window.pixels[y as usize * window.width + x as usize]
    };
    let preview = rig.widget("files/preview").middle();
    rig.until(|rig| colour_at(rig, preview) == 0xFFFFFF);
    rig.until(|rig| colour_at(rig, preview) != 0xFFFFFF);

    let [pointed, watched] = [(20, 4), (24, 8)].map(|pixel| rig.pixel_point(pixel));
    rig.studio.handle(Event::PointerMove(pointed));
    let plain = colour_at(&mut rig, watched);
    rig.press("N");
    assert!((plain + 1..0xFFFFFF).contains(&colour_at(&mut rig, watched)));
}

#[test]
fn a_click_on_a_sprite_opens_its_cell() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("hero.png", &png([9, 9, 9, 255]))]);
    rig.press("Ctrl+P");
    let sprite = rig.game_point((108, 108));
    rig.click_at(sprite);
    rig.click("files/canvas");
    assert_eq!(rig.game_pixel((108, 108)), 0xFFFFFF);
}

#[test]
fn strokes_come_back_after_a_kill_and_a_conflict_keeps_both_versions() {
    let mut rig = painting();
    rig.paint(&[(1, 0)]);
    rig.ticks(20);
    let mut rig = rig.kill_and_open("game.prg");
    rig.logged("unsaved edits to hero.png are back");
    let theirs = png([1, 2, 3, 255]);
    rig.write("hero.png", &theirs);
    rig.logged("Both are kept");
    rig.widget("files/Load it");
    assert_eq!(rig.sketch(3, 1), ".#.");
    assert_eq!(rig.bytes("hero.png.bak"), theirs);
}

#[test]
fn a_damaged_outside_save_is_told_and_costs_neither_version() {
    let mut rig = painting();
    rig.paint(&[(1, 0)]);
    rig.write("hero.png", "not a picture");
    rig.logged("hero.png changed on disk, and cannot be read now");
    assert_eq!(rig.sketch(3, 1), ".#.");
    assert_eq!(rig.read("hero.png.bak"), "not a picture");
}

/// The game that `egao new` makes, with a new file that the offered code loads.
fn starter_with(template: &str) -> Rig {
    let mut rig = Rig::program(include_str!("../../../src/project/starter/game.prg"));
    rig.press("Ctrl+P");
    rig.click(&format!("files/new {template}"));
    rig.press("Enter");
    rig.click("files/Add to the program");
    rig.logged("Applied");
    rig
}

#[test]
fn a_sprite_that_is_added_to_the_starter_outlives_a_game_over() {
    let mut rig = starter_with("sprite");
    rig.press("Esc Esc");
    rig.type_text("LIVES=0\nCONT\n");
    assert_eq!(rig.number("LIVES"), 0);
    rig.hold("Z");
    rig.until(|rig| rig.number("LIVES") == 3);
    assert_eq!(rig.number("SPUSED(100)"), 1);
}

#[test]
fn a_new_backdrop_starts_as_the_scenery_that_it_replaces() {
    let mut rig = starter_with("backdrop");
    let backdrop = Rgba::from_png(&rig.bytes("backdrop.png")).unwrap();
    assert_eq!((backdrop.width, backdrop.height), (400, 240));
    assert!(rig.read("game.prg").contains("LOAD \"GRP0:backdrop\""));
    assert_eq!(rig.game_pixel((0, 0)), 0x2963CE, "the sky");
}

#[test]
fn a_notice_covers_nothing_of_an_editor_that_fills_the_window() {
    let mut rig = painting();
    rig.click("files/whole window");
    rig.press("Ctrl+S");
    assert!(rig.shown("notices/notice 0").contains("Everything is saved"));
    let editor = rig.widget("files");
    assert!(rig.widget("notices/notice 0").intersect(editor).is_empty());
    rig.click("notices/notice 0");
    rig.ticks(1);
    assert_eq!(rig.studio.widget("notices/notice 0"), None);
}

#[test]
fn a_new_sprite_is_added_to_a_program_that_clears_the_screen_in_a_def() {
    let mut rig =
        Rig::program("OPTION STRICT\nSTART\nWHILE 1\n VSYNC\nWEND\nDEF START\n ACLS\nEND\n");
    rig.press("Ctrl+P");
    for name in ["hero.png", "hero2.png"] {
        rig.click("files/new sprite");
        rig.press("Enter");
        rig.click("files/Add to the program");
        assert!(rig.exists(name));
        rig.press("Ctrl+N");
    }
    assert!(rig.read("game.prg").contains("LOAD \"GRP4:hero2\",0,480,0"));
    rig.click("files/file hero.png");
    rig.press("G");
    rig.paint(&[(0, 0)]);
    assert_eq!(rig.game_pixel((200, 120)), 0xFFFFFF);
}

#[test]
fn a_copy_of_a_built_in_picture_loads_into_its_own_page() {
    let mut rig = Rig::program("");
    rig.press("Ctrl+P");
    for (title, page) in [("sprites", "GRP4"), ("tiles", "GRP5"), ("font", "GRPF")] {
        rig.click(&format!("files/new copy of {title}"));
        rig.type_text(&format!("my{page}\n"));
        assert!(rig.shown("files").contains(&format!("{page}:my{page}")));
        rig.press("Ctrl+N");
    }
}

#[test]
fn a_file_is_edited_in_its_cart_or_alone() {
    let mut rig = Rig::new(&[("cart/main.prg", b"A=1"), ("loose/bad.png", b"GIF89a")]);
    let mut open = |file: &str| rig.edit_alone(file).map_err(|error| format!("{error:#}"));
    assert_eq!(open("cart/art/new.png").unwrap(), "art/new.png");
    assert!(open("loose/bad.png").unwrap_err().contains("this is a GIF picture"));
    assert_eq!(open("hero.png").unwrap(), "hero.png");
    rig.paint(&[(1, 0)]);
    assert_eq!(rig.sketch(3, 1), ".#.");
    assert!(rig.exists("cart/art/new.png") && !rig.exists("untitled.prg"));
}

#[test]
fn a_file_is_not_edited_in_a_project_that_merely_lies_near_it() {
    let mut rig = Rig::new(&[
        ("x/y/home/games/old/main.prg", b"A=1"),
        ("x/y/home/games/old/cart.toml", b"project = \"OLD\""),
        ("x/y/home/pictures/coin.png", &png([0; 4])),
    ]);
    assert_eq!(rig.edit_alone("x/y/home/pictures/coin.png").unwrap(), "coin.png");
    assert_eq!(rig.edit_alone("x/y/home/new.png").unwrap(), "new.png");
    assert!(rig.exists("x/y/home/new.png") && !rig.exists("x/y/home/games/old/new.png"));
    assert_eq!(rig.edit_alone("x/y/home/games/old/art/a.png").unwrap(), "art/a.png");
    assert!(rig.exists("x/y/home/games/old/art/a.png"));
}

#[test]
fn a_draft_in_a_folder_with_no_program_is_left_to_that_folder() {
    let blank = png([0; 4]);
    let mut rig =
        Rig::new(&[("game.prg", b""), ("x/y/one/a.png", &blank), ("x/y/two/a.png", &blank)]);
    let reopen = |rig: &mut Rig, file: &str| {
        let (project, name) = Project::around(rig.platform.clone(), Path::new(file)).unwrap();
        std::mem::replace(&mut rig.studio, Studio::new(Session::new(project))).close();
        rig.studio.edit(&name).unwrap();
    };
    reopen(&mut rig, "x/y/one/a.png");
    rig.paint(&[(1, 0)]);
    reopen(&mut rig, "other.png");
    reopen(&mut rig, "x/y/two/a.png");
    assert!(!rig.studio.title().contains('*'));
    reopen(&mut rig, "x/y/one/a.png");
    assert!(rig.studio.title().contains('*'));
}

#[test]
fn a_draft_in_a_cart_within_the_folder_is_left_to_that_cart() {
    let files: [(&str, &[u8]); 3] =
        [("inner/game.prg", GAME.as_bytes()), ("inner/hero.png", &png([0; 4])), ("outer.prg", b"")];
    let mut rig = Rig::new(&files);
    rig.studio.edit("hero.png").unwrap();
    rig.paint(&[(1, 0)]);
    let rig = rig.close_and_open("outer.prg");
    assert!(!rig.studio.title().contains('*'));
    assert!(rig.close_and_open("inner").studio.title().contains('*'));
}

#[test]
fn any_run_of_strokes_and_keys_can_be_undone() {
    const KEYS: [&str; 24] = [
        "B",
        "E",
        "L",
        "U",
        "O",
        "G",
        "I",
        "M",
        "M",
        "H",
        "F",
        "X",
        "R",
        "N",
        "Z",
        "Shift+X",
        "Ctrl+A",
        "Ctrl+C",
        "Ctrl+V",
        "Ctrl+X",
        "Ctrl+Z",
        "Ctrl+Y",
        "Shift+Left",
        "Down",
    ];
    const FIELDS: [&str; 6] = ["cell", "by", "width", "height", "brush", "first"];
    let mut rig = painting();
    rig.click("files/whole window");
    let mut count = 0u64;
    let mut random = |below: i32| {
        count += 1;
        (xxhash_rust::xxh3::xxh3_64(&count.to_le_bytes()) % below as u64) as i32
    };
    let canvas = rig.widget("files/canvas");
    for _ in 0..100 {
        rig.hold(KEYS[random(24) as usize]);
        let (start, reach) = match random(8) {
            0 => (rig.widget(&format!("files/{}", FIELDS[random(6) as usize])).middle(), 120),
            _ => ((canvas.x + random(canvas.width), canvas.y + random(canvas.height)), 900),
        };
        rig.press_at(start);
        let end = (start.0 + random(2 * reach) - reach, start.1 + random(2 * reach) - reach);
        rig.studio.handle(Event::PointerMove(end));
        rig.studio.handle(Event::PointerUp(MouseButton::Left));
    }
    assert!(rig.studio.title().contains('*'));
    for _ in 0..200 {
        rig.hold("Ctrl+Z");
    }
    assert!(!rig.studio.title().contains('*'));
}

#[test]
fn a_stroke_shows_while_it_cannot_be_merged() {
    let failing = GAME.replace("INC N", "INC N:A=1/(2-N)");
    let mut rig = Rig::new(&[("game.prg", failing.as_bytes()), ("hero.png", &png([0; 4]))]);
    rig.logged("Divide by zero");
    rig.studio.edit("hero.png").unwrap();
    rig.paint(&[(16, 0)]);
    assert_eq!(rig.game_pixel((100, 100)), 0xFFFFFF);
    assert_eq!(rig.studio.session().timeline().log().edits().count(), 0);
    rig.press("Ctrl+Z");
    assert_eq!(rig.game_pixel((100, 100)), 0);
}

#[test]
fn a_picture_of_a_bundled_cart_has_a_draft_too() {
    let mut rig = Rig::program("").close_and_open("platformer");
    rig.studio.edit("art/icon.png").unwrap();
    rig.press("Ctrl+A Delete");
    rig.close_and_open("platformer").logged("unsaved edits to art/icon.png are back");
}

#[test]
fn pixels_too_faint_to_show_are_flipped_with_the_rest() {
    let pixels = Vec::from_iter((0..32 * 16).map(|at| [at as u8, 0, 0, (at % 16 * 17) as u8]));
    let shadow = Rgba { width: 32, height: 16, pixels };
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("hero.png", &shadow.to_png())]);
    rig.studio.edit("hero.png").unwrap();
    let mut saved_after = |keys| {
        rig.press(keys);
        Rgba::from_png(&rig.bytes("hero.png")).unwrap().pixels
    };
    assert_eq!(saved_after("X Ctrl+S")[14], shadow.pixels[1]);
    assert_eq!(saved_after("X Ctrl+S"), shadow.pixels);
}

#[test]
fn a_text_or_a_tune_is_never_taken_for_the_folders_program() {
    for other in ["notes.txt", "main.txt", "LICENSE", "tune.mml"] {
        let path = format!("a/b/c/{other}");
        let mut rig = Rig::new(&[("game.prg", b""), (&path, b"CDE")]);
        for file in ["song.mml", "song.mml", "more.txt", "new.png"] {
            rig.edit_alone(&format!("a/b/c/{file}")).unwrap();
        }
        rig.click("files/Add to the program");
        assert!(!rig.platform.log.borrow().contains("Syntax error"), "{other}");
        assert_eq!(rig.read(&path), "CDE");
        assert!(!rig.exists("a/b/c/cart.toml"), "{other}");
        let program = rig.read("a/b/c/untitled.prg");
        assert!(program.starts_with("LOAD") && program.ends_with("WEND\n"), "{program}");
    }
}

#[test]
fn a_folder_of_tunes_belongs_to_the_cart_above_it() {
    let mut rig = Rig::new(&[("game.prg", b"A=7"), ("music/tune.mml", b"CDE")]);
    rig.edit_alone("music/tune.mml").unwrap();
    assert_eq!(rig.text(), "A=7");
}

#[test]
fn a_name_that_cannot_be_edited_is_answered_with_those_that_can() {
    let mut rig = Rig::program("");
    let mut answer = |file| rig.edit_alone(file).unwrap_err().to_string();
    assert!(answer("x.tmj").contains(".png, .tmx, .csv, .mml and .wav"));
    assert!(answer("a?.wav").contains("spaces, - and _, as in boss.wav"));
}

#[test]
fn a_second_new_sprite_stands_beside_the_first() {
    let mut rig = Rig::program("");
    rig.press("Ctrl+P");
    for name in ["one\n", "two\n"] {
        rig.click("files/new sprite");
        rig.type_text(name);
        rig.click("files/Add to the program");
        rig.press("Ctrl+N");
    }
    assert!(rig.text().contains("SPOFS 100,192,112") && rig.text().contains("SPOFS 101,224,112"));
}
