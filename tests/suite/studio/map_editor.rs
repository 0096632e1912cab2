//! The Map editor.

use std::fs;
use std::path::Path;
use std::process::Command;

use egao::chips::picture::Rgba;
use egao::platform::{App, Area, Event, Modifiers, MouseButton, Point};
use egao::replay::{Log, Replay};

use super::Rig;

const GAME: &str = "'#INCLUDE \"maps.prg\"\nMAP_LOAD \"level\"\nWHILE 1:INC N:VSYNC:WEND\n";
const COLOURS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
const TILESET: &str = "<tileset name=\"t\" tilewidth=\"16\" tileheight=\"16\" columns=\"2\">
 <image source=\"tiles.png\" width=\"32\" height=\"32\"/>
</tileset>
";
const LEVEL: &str = "<map version='1.8' orientation='orthogonal' width='6' height='4' tilewidth='16' tileheight='16'>
<tileset firstgid='1' source='t.tsx'/><!-- mine -->
<layer name='ground' width='6' height='4'><data encoding='csv'>0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0</data></layer>
</map>";

/// Four tiles in two rows, each of one colour.
fn tiles(colours: [[u8; 4]; 4]) -> Vec<u8> {
    let pixels = (0..32 * 32).map(|at| colours[at / (32 * 16) * 2 + at % 32 / 16]).collect();
    Rgba { width: 32, height: 32, pixels }.to_png()
}

/// A map that is open beside its running game.
struct Mapping {
    rig: Rig,
    columns: i32,
}

impl Mapping {
    fn open(mut rig: Rig, name: &str, columns: i32) -> Self {
        rig.press("Ctrl+P");
        rig.click(&format!("files/file {name}"));
        Self { rig, columns }
    }

    fn level() -> Self {
        let picture = tiles(COLOURS);
        let texts = [("game.prg", GAME), ("level.tmx", LEVEL), ("t.tsx", TILESET)];
        let mut files = Vec::from(texts.map(|(name, text)| (name, text.as_bytes())));
        files.push(("tiles.png", &picture));
        Self::open(Rig::new(&files), "level.tmx", 6)
    }

    fn point(&mut self, (x, y): Point) -> Point {
        let map = self.rig.widget("files/map");
        let side = map.width / self.columns;
        (map.x + x * side + side / 2 + 1, map.y + y * side + side / 2 + 2)
    }

    fn drag_through(&mut self, button: MouseButton, points: Vec<Point>) {
        for (index, point) in points.into_iter().enumerate() {
            self.rig.studio.handle(Event::PointerMove(point));
            if index == 0 {
                self.rig.studio.handle(Event::PointerDown(button, Modifiers::default()));
            }
            self.rig.ticks(1);
        }
        self.rig.studio.handle(Event::PointerUp(button));
        self.rig.ticks(1);
    }

    fn stroke_with(&mut self, button: MouseButton, cells: &[Point]) {
        let points = cells.iter().map(|&cell| self.point(cell)).collect();
        self.drag_through(button, points);
    }

    fn stroke(&mut self, cells: &[Point]) {
        self.stroke_with(MouseButton::Left, cells);
    }

    /// Drags over cells of the picker, which shows a small tileset with tiles of 32 pixels.
    fn choose(&mut self, cells: &[Point]) {
        let picker = self.rig.widget("files/tiles");
        let point = |&(x, y): &Point| (picker.x + x * 32 + 8, picker.y + y * 32 + 8);
        self.drag_through(MouseButton::Left, cells.iter().map(point).collect());
    }

    /// The tile numbers that the running game has in a layer.
    fn in_game(&mut self, layer: i32) -> String {
        self.rig.ticks(2);
        let mut row = |y| {
            let cells = (0..6).map(|x| format!("STR$(BGGET({layer},{x},{y}) AND &HFFF)"));
            self.rig.value(&Vec::from_iter(cells).join("+")).replace('"', "").replace('0', ".")
        };
        [row(0), row(1), row(2), row(3)].join(" ")
    }

    fn colour_in_editor(&mut self, cell: Point) -> u32 {
        let (x, y) = self.point(cell);
        self.rig.studio.handle(Event::PointerMove((0, 0)));
        let picture = self.rig.picture();
        picture.pixels[y as usize * picture.width + x as usize]
    }
}

#[test]
fn a_blank_cart_gets_a_painted_level_with_no_other_program() {
    let mut rig = Rig::program("");
    rig.press("Ctrl+P");
    rig.click("files/new map");
    rig.press("Enter");
    rig.click("files/Add to the program");
    rig.click("files/tiles from egao");
    let mut mapping = Mapping { rig, columns: 50 };
    mapping.stroke(&[(1, 1), (3, 1)]);
    assert_eq!(mapping.in_game(0), "...... .222.. ...... ......");
    mapping.rig.press("Ctrl+S");
    assert!(mapping.rig.read("level.tmx").contains("<image source=\"tiles.png\" width=\"512\""));
    assert!(mapping.rig.exists("tiles.png"));
}

#[test]
fn a_fast_stroke_is_joined_reaches_the_game_at_once_and_is_one_step() {
    let mut mapping = Mapping::level();
    let [start, end] = [(0, 0), (3, 3)].map(|cell| mapping.point(cell));
    mapping.rig.press_at(start);
    mapping.rig.studio.handle(Event::PointerMove(end));
    assert_eq!(mapping.in_game(0), "1..... .1.... ..1... ...1..");
    mapping.rig.release_at(end);
    assert_eq!(mapping.colour_in_editor((2, 2)), 0xFF0000);
    mapping.rig.press("Ctrl+Z");
    assert_eq!(mapping.in_game(0), "...... ...... ...... ......");
    mapping.rig.press("Ctrl+S");
    assert_eq!(mapping.rig.read("level.tmx"), LEVEL);
    mapping.rig.press("Ctrl+Y Ctrl+S");
    assert!(mapping.rig.read("level.tmx").contains("<!-- mine -->"));
    assert!(mapping.rig.read("level.tmx").contains("\n0,0,0,1,0,0\n"));
}

#[test]
fn a_stamp_is_put_down_boxed_filled_flipped_and_picked_up() {
    let mut mapping = Mapping::level();
    mapping.choose(&[(0, 0), (1, 1)]);
    mapping.stroke(&[(0, 0), (3, 0)]);
    assert_eq!(mapping.in_game(0), "1212.. 3434.. ...... ......");
    mapping.rig.press("R U");
    mapping.stroke(&[(0, 2), (5, 3), (2, 3)]);
    assert_eq!(mapping.in_game(0), "1212.. 3434.. 313... 424...");
    assert_eq!(mapping.rig.number("BGGET(0,0,2)"), 0x1003);
    mapping.stroke_with(MouseButton::Right, &[(1, 1)]);
    mapping.rig.press("G");
    mapping.stroke(&[(5, 0)]);
    mapping.rig.press("E");
    mapping.stroke(&[(0, 0)]);
    assert_eq!(mapping.in_game(0), ".21244 343444 313444 424444");
}

#[test]
fn a_selection_moves_over_other_tiles_without_harming_them() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(2, 0), (2, 3)]);
    mapping.choose(&[(0, 1), (1, 1)]);
    mapping.stroke(&[(0, 0)]);
    mapping.rig.press("M");
    mapping.stroke(&[(0, 0), (1, 0)]);
    mapping.stroke(&[(0, 0), (1, 1)]);
    mapping.rig.press("Right Right X");
    assert_eq!(mapping.in_game(0), "..1... ..143. ..1... ..1...");
    mapping.rig.press("Ctrl+X Ctrl+V");
    mapping.stroke(&[(0, 3)]);
    assert_eq!(mapping.in_game(0), "..1... ..1... ..1... 431...");
}

#[test]
fn layers_are_added_renamed_reordered_and_locked() {
    let mut mapping = Mapping::level();
    mapping.rig.click("files/add layer");
    mapping.stroke(&[(0, 0)]);
    assert!(mapping.in_game(1).starts_with("1."));
    mapping.rig.click("files/layer 2");
    mapping.rig.click("files/layer 2");
    mapping.rig.type_text("sky & sea\n");
    mapping.rig.click("files/lower layer");
    assert!(mapping.in_game(0).starts_with("1."));
    assert_eq!(mapping.rig.value("MAP_NAME$(MAP_LAYER(0))"), "\"sky & sea\"");
    mapping.rig.click("files/lock 1");
    mapping.stroke(&[(1, 0)]);
    assert!(mapping.in_game(0).starts_with("1."));
    for _ in 0..3 {
        mapping.rig.click("files/add layer");
    }
    mapping.rig.logged("at most 4 tile layers");
}

#[test]
fn a_flag_goes_into_the_tilesets_own_file_and_is_undone_in_its_turn() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(0, 0)]);
    mapping.rig.click("files/flag solid");
    mapping.rig.until(|rig| rig.number("MAP_FLAGSAT(0,0)") == 1);
    mapping.rig.press("Ctrl+Z");
    mapping.rig.until(|rig| rig.number("MAP_FLAGSAT(0,0)") == 0);
    assert!(mapping.in_game(0).starts_with('1'));
    mapping.rig.click("files/new flag");
    mapping.rig.type_text("Spikes\n");
    mapping.rig.press("Ctrl+S");
    assert!(
        mapping
            .rig
            .read("t.tsx")
            .contains("<property name=\"spikes\" type=\"bool\" value=\"true\"/>")
    );
    mapping.rig.click("files/flag spikes");
    mapping.rig.press("Ctrl+S");
    assert_eq!(mapping.rig.read("t.tsx"), TILESET);
}

#[test]
fn a_drag_on_a_locked_object_says_so_and_makes_no_other() {
    let mut mapping = Mapping::level();
    mapping.rig.press("O");
    mapping.stroke(&[(1, 1), (2, 1)]);
    mapping.rig.press("Enter Ctrl+S");
    let locked = mapping.rig.read("level.tmx").replace("<objectgroup ", "<objectgroup locked='1' ");
    mapping.rig.write("level.tmx", &locked);
    mapping.rig.ticks(30);
    mapping.stroke(&[(1, 1), (3, 2)]);
    let window = mapping.rig.studio.text_in(egao::platform::Area::new(0, 0, 4000, 4000));
    assert!(window.contains("This layer is locked"), "{window}");
    mapping.rig.press("Ctrl+S");
    assert_eq!(mapping.rig.read("level.tmx"), locked);
}

#[test]
fn an_object_is_placed_named_moved_and_deleted() {
    let mut mapping = Mapping::level();
    mapping.rig.press("O");
    mapping.stroke(&[(1, 1), (2, 1)]);
    mapping.rig.type_text("door");
    mapping.rig.press("Tab");
    mapping.rig.type_text("EXIT");
    mapping.rig.press("Tab");
    mapping.rig.type_text("speed=2.5\n");
    mapping.stroke(&[(1, 1), (3, 2)]);
    mapping.rig.press("Right Ctrl+S");
    let object = "name=\"door\" type=\"EXIT\">";
    let saved = mapping.rig.read("level.tmx");
    assert!(
        saved.contains(&format!("x=\"49\" y=\"32\" width=\"32\" height=\"16\" {object}")),
        "{saved}"
    );
    mapping.rig.until(|rig| rig.value("MAP_NUMBER(MAP_FIND(\"door\"),\"speed\",0)") == "2.5");
    mapping.rig.press("Ctrl+D");
    mapping.rig.until(|rig| rig.number("MAP_OBJECTS") == 2);
    mapping.rig.press("Delete");
    mapping.rig.until(|rig| rig.number("MAP_OBJECTS") == 1);
}

#[test]
fn a_map_grows_on_the_side_that_is_chosen() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(0, 0)]);
    mapping.rig.press("S");
    mapping.rig.click("files/width +");
    mapping.rig.click("files/anchor 2,0");
    mapping.rig.press("Enter");
    assert!(mapping.in_game(0).starts_with(".1.... "));
    assert_eq!(mapping.rig.number("MAP_WIDTH"), 7 * 16);
}

#[test]
fn the_map_shows_tiles_as_they_are_now() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(0, 0)]);
    mapping.rig.write("tiles.png", tiles([COLOURS[2]; 4]));
    mapping.rig.ticks(40);
    assert_eq!(mapping.colour_in_editor((0, 0)), 0x0000FF);

    mapping.rig.click("files/paint tiles");
    mapping.rig.press("G");
    mapping.rig.click("files/picture");
    mapping.rig.click("files/tab level.tmx");
    assert_eq!(mapping.colour_in_editor((0, 0)), 0xFFFFFF);
    assert_eq!(mapping.rig.bytes("tiles.png"), tiles([COLOURS[2]; 4]));
}

#[test]
fn unsaved_tiles_and_flags_outlive_a_kill() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(1, 0)]);
    mapping.rig.click("files/flag solid");
    mapping.rig.ticks(20);
    let mut rig = mapping.rig.kill_and_open("game.prg");
    rig.press("Ctrl+S");
    assert!(rig.read("level.tmx").contains("\n0,1,0,0,0,0,\n"));
    assert!(rig.read("t.tsx").contains("solid"));
}

#[test]
fn recovered_tiles_and_flags_show_in_the_game_and_in_tabs_where_undo_drops_them() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(1, 0)]);
    mapping.rig.click("files/flag solid");
    mapping.rig.ticks(20);
    assert_eq!(mapping.rig.shown("files/tab t.tsx").trim(), "t.tsx ●");

    mapping.rig = mapping.rig.kill_and_open("game.prg");
    assert!(mapping.in_game(0).starts_with(".1.... "));
    assert_eq!(mapping.rig.value("MAP_FLAGSAT(24,8)"), "1");
    mapping.rig.press("F5");
    assert!(mapping.in_game(0).starts_with(".1.... "));
    assert_eq!(mapping.rig.read("level.tmx"), LEVEL);
    for file in ["t.tsx", "level.tmx"] {
        let tab = format!("files/tab {file}");
        assert!(mapping.rig.shown(&tab).contains('●'), "{file}");
        mapping.rig.click(&tab);
        mapping.rig.press("Ctrl+Z");
        mapping.rig.ticks(2);
        assert_eq!(mapping.rig.shown(&tab).trim(), file);
        assert_eq!(mapping.rig.value("MAP_FLAGSAT(24,8)"), "0");
    }
    assert!(mapping.in_game(0).starts_with("...... "));
    mapping.rig.ticks(20);
    assert!(!mapping.rig.kill_and_open("game.prg").studio.title().contains('*'));
}

#[test]
fn an_outside_save_is_told_without_the_names_inside_the_library() {
    let mut mapping = Mapping::level();
    mapping.rig.write("level.tmx", LEVEL.replace("'csv'>0,", "'csv'>2,"));
    let log = mapping.rig.logged("Reloaded level.tmx");
    assert!(log.contains("BG layer 0") && !log.contains("__"), "{log}");
}

#[test]
fn a_layer_that_is_made_translucent_while_the_game_runs_gets_a_notice() {
    let mut mapping = Mapping::level();
    mapping.rig.ticks(2);
    mapping.rig.write("level.tmx", LEVEL.replace("<layer ", "<layer opacity='0.5' "));
    mapping.rig.logged("level.tmx has a layer that is partly transparent");
}

#[test]
fn a_tile_and_a_pixel_of_its_picture_show_in_the_game_before_they_are_merged() {
    let mut mapping = Mapping::level();
    mapping.stroke(&[(0, 0)]);
    // Strokes are not merged into a game that has failed.
    mapping.rig.press("Ctrl+S");
    mapping.rig.write("game.prg", GAME.replace("INC N", "INC N:INC M:A=1/(9-M)"));
    mapping.rig.logged("Divide by zero");
    let in_picture = |mapping: &mut Mapping, x| mapping.rig.studio.session().picture().pixels[x];
    mapping.rig.studio.edit("level.tmx").unwrap();
    mapping.stroke(&[(1, 0)]);
    assert_eq!(in_picture(&mut mapping, 16), 0xFF0000);
    assert!(mapping.in_game(0).starts_with("1..... "));

    mapping.rig.studio.edit("tiles.png").unwrap();
    let picture = mapping.rig.widget("files/picture");
    mapping.rig.click_at((picture.x + 1, picture.y + 1));
    assert_eq!([0, 1, 16].map(|x| in_picture(&mut mapping, x)), [0xFFFFFF, 0xFF0000, 0xFFFFFF]);
}

#[test]
fn a_csv_is_numbered_as_its_program_reads_it() {
    let game = "'#INCLUDE \"maps.prg\"\nMAP_LOADCSV \"level\",\"tiles\",16\nWHILE 1:VSYNC:WEND";
    let table = "0,0,0,0,0,0\n".repeat(4);
    let files = [
        ("game.prg", game.as_bytes()),
        ("level.csv", table.as_bytes()),
        ("tiles.png", &tiles(COLOURS)),
    ];
    let mut mapping = Mapping::open(Rig::new(&files), "level.csv", 6);
    assert_eq!(mapping.colour_in_editor((0, 0)), 0xFF0000);
    mapping.choose(&[(1, 0)]);
    mapping.stroke(&[(1, 0)]);
    mapping.rig.press("E");
    mapping.stroke(&[(0, 0)]);
    assert!(mapping.in_game(0).starts_with(".21111 "));
    mapping.rig.press("Ctrl+S");
    assert!(mapping.rig.read("level.csv").starts_with("-1,1,0,0,0,0\n0,"));
}

#[test]
fn a_new_csv_is_shown_whatever_its_size_becomes() {
    let mut rig = Rig::program("WHILE 1:VSYNC:WEND\n");
    rig.press("Ctrl+P");
    rig.click("files/new CSV map");
    rig.press("Enter");
    rig.click("files/Add to the program");
    let mut mapping = Mapping { rig, columns: 50 };
    mapping.rig.press("X");
    mapping.stroke(&[(2, 1)]);
    assert_eq!(mapping.in_game(0), "...... ..1... ...... ......");
    assert_eq!(mapping.rig.number("BGGET(0,2,1)"), 0x4001);
    mapping.rig.press("Ctrl+S");
    mapping.rig.write("level.csv", "0,0,0\n0,0,0\n0,5,0\n");
    mapping.rig.until(|rig| rig.number("MAP_WIDTH") == 48);
    assert_eq!(mapping.rig.number("BGGET(0,1,2)"), 5);
}

#[test]
fn a_stamp_on_the_largest_map_reaches_the_game_within_two_frames() {
    let cells = ["0"; 127 * 127].join(",");
    let layer =
        format!("<layer width='127' height='127'><data encoding='csv'>{cells}</data></layer>");
    let head =
        LEVEL.split("<layer").next().unwrap().replace("'6'", "'127'").replace("'4'", "'127'");
    let level = format!("{head}{}</map>", layer.repeat(4));
    let texts = [("game.prg", GAME), ("level.tmx", &level), ("t.tsx", TILESET)];
    let picture = tiles(COLOURS);
    let mut files = Vec::from(texts.map(|(name, text)| (name, text.as_bytes())));
    files.push(("tiles.png", &picture));
    let mut mapping = Mapping::open(Rig::new(&files), "level.tmx", 127);
    mapping.rig.until(|rig| rig.number("N") > 2);
    mapping.choose(&[(0, 0), (1, 1)]);
    let point = mapping.point((1, 1));
    mapping.rig.press_at(point);
    assert_eq!(mapping.in_game(3), "...... .12... .34... ......");
}

/// Presses, drags and types at random, with keys in mid-drag, at sizes of all sorts.
fn fumble(rig: &mut Rig, keys: &str, seed: u64) {
    let keys = Vec::from_iter(keys.split_whitespace());
    let buttons = [MouseButton::Left, MouseButton::Left, MouseButton::Left, MouseButton::Right];
    // The header is left out, since it leads away from the map.
    let pane = rig.widget("files");
    let top = rig.widget("files/pencil").y;
    let area = Area { y: top, height: pane.bottom() - top, ..pane };
    let size = rig.size;
    for step in 0..600_u64 {
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&step.to_le_bytes(), seed);
        let pick = (bits >> 8) as u32 as usize;
        let x = area.x + (pick % area.width as usize) as i32;
        let y = area.y + (pick / 4096 % area.height as usize) as i32;
        rig.studio.handle(Event::PointerMove((x, y)));
        match bits % 32 {
            0 => {
                rig.size = [(1, 1), (90, 700), (1300, 40), (900, 300)][pick % 4];
                rig.ticks(1);
                rig.size = size;
                rig.ticks(1);
            }
            1 => rig.studio.handle(Event::Wheel([-3.0, 3.0][pick % 2], Default::default())),
            2 => rig.type_text("a=1"),
            3..12 => rig.studio.handle(Event::PointerDown(buttons[pick % 4], Default::default())),
            12..22 => {
                rig.studio.handle(Event::PointerUp(MouseButton::Left));
                rig.studio.handle(Event::PointerUp(MouseButton::Right));
            }
            _ => rig.press(keys[pick % keys.len()]),
        }
    }
    rig.studio.handle(Event::PointerUp(MouseButton::Left));
    rig.studio.handle(Event::PointerUp(MouseButton::Right));
    rig.ticks(1);
}

#[test]
fn whatever_is_done_to_a_map_the_game_can_load_it() {
    let keys = "B E U G I M M O O X Y R S F Enter Delete Left Down PageUp PageDown Key0 Tab \
        Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+D Ctrl+Z Ctrl+Z Ctrl+Y";
    for seed in 0..3 {
        let mut rig = Mapping::level().rig;
        fumble(&mut rig, keys, seed);
        rig.press("Ctrl+S F5");
        rig.until(|rig| rig.number("N") > 2);
        let saved = rig.read("level.tmx");
        assert!(saved != LEVEL && saved.contains("<!-- mine -->"), "seed {seed}");
    }
}

/// Paints on one of the maps that Tiled has saved, in every way, and saves it.
fn edited_tiled_map(name: &str) -> Rig {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tiled");
    let game = GAME.replace("level", &format!("maps/{name}"));
    let rig = Rig::program("");
    for entry in ["art", "maps"].iter().flat_map(|folder| root.join(folder).read_dir().unwrap()) {
        let path = entry.unwrap().path();
        rig.write(path.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    rig.write("game.prg", game);
    let mut rig = rig.close_and_open("game.prg");
    rig.studio.edit(&format!("maps/{name}.tmx")).unwrap();
    rig.click("files/whole window");
    if name == "new" {
        rig.click("files/tiles from art/plain.png");
        rig.click("files/add layer");
    }
    let columns = match name {
        "new" => 50,
        "infinite" => 32,
        _ => 6,
    };
    rig.press("Key0");
    let mut mapping = Mapping { rig, columns };
    mapping.choose(&[(0, 0), (1, 1)]);
    for (key, cell) in [("R", (0, 0)), ("X", (2, 0)), ("Y", (4, 1)), ("R", (1, 2))] {
        mapping.rig.press(key);
        mapping.stroke(&[cell]);
    }
    mapping.rig.click("files/flag solid");
    mapping.rig.press("Ctrl+S F5");
    mapping.rig.ticks(5);
    mapping.rig
}

#[test]
#[ignore = "needs Tiled's tmxrasterizer"]
fn tiled_draws_a_saved_map_as_the_game_does() {
    let names = "new csv xml base64 gzip zlib zstd infinite grouped several small large wide";
    for name in names.split(' ') {
        let mut rig = edited_tiled_map(name);
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in rig.files_under(&rig.path("")) {
            let copy = folder.path().join(path.strip_prefix(rig.path("")).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::write(copy, bytes).unwrap();
        }
        let map = format!("maps/{name}.tmx");
        let before = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tiled").join(&map));
        assert_ne!(rig.bytes(&map), before.unwrap_or_default());
        let mut tiled = Command::new("tmxrasterizer");
        tiled.args([&map, "drawn.png"]).current_dir(&folder).env("QT_QPA_PLATFORM", "offscreen");
        assert!(tiled.status().unwrap().success(), "{name}");

        let drawn = Rgba::from_png(&fs::read(folder.path().join("drawn.png")).unwrap()).unwrap();
        let game = rig.studio.session().picture();
        let mut lit = 0;
        for (x, y) in
            (0..drawn.height.min(240)).flat_map(|y| (0..drawn.width.min(400)).map(move |x| (x, y)))
        {
            let [red, green, blue, alpha] = drawn.pixels[y * drawn.width + x];
            let expected = if alpha < 128 { 0 } else { u32::from_be_bytes([0, red, green, blue]) };
            assert_eq!(
                game.pixels[y * 400 + x] & 0xF8F8F8,
                expected & 0xF8F8F8,
                "{name} at {x},{y}"
            );
            lit += usize::from(expected != 0);
        }
        assert!(lit > 500, "{name}");
    }
}

#[test]
fn recovered_edits_wait_until_a_replay_is_over() {
    let replay = Replay::parse("egao-replay 1\ncart game.prg\n60 end").unwrap();
    let mut mapping = Mapping::level();
    mapping.stroke(&[(1, 0)]);
    mapping.rig.ticks(20);
    mapping.rig = mapping.rig.kill_and_open("game.prg");
    assert!(mapping.in_game(0).starts_with(".1.... "));

    mapping.rig.studio.session().play_log(Log::of(&replay));
    mapping.rig.ticks(30);
    assert!(mapping.in_game(0).starts_with("...... "));
    assert_eq!(mapping.rig.studio.session().timeline().log().edits().count(), 0);
    mapping.rig.logged("you have the controls");
    mapping.rig.ticks(2);
    assert!(mapping.in_game(0).starts_with(".1.... "));
}
