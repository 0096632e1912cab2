//! Feeds arbitrary bytes to each parser and to the live patcher. Nothing here may panic or hang.
//! The suite calls these with seeded damage, and `tests/fuzz` with a coverage-guided fuzzer.

use std::rc::Rc;

use egao::basic::{Options, units};
use egao::cart::{Cart, Extent, MemoryFolder, Speed, ZipFolder, container};
use egao::chips::input::Input;
use egao::chips::picture::Picture;
use egao::chips::sound::{Sound, Synth, Tune};
use egao::machine::{Machine, Setup, Status};
use egao::replay::{Placement, Replay, StoredPictures, Timeline, runner};

use crate::hostile_editors;

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 15] = [
    ("basic", basic),
    ("mml", mml),
    ("format", format),
    ("container", container),
    ("zip", zip),
    ("map", map),
    ("wav", wav),
    ("pictures", pictures),
    ("replay", replay),
    ("patch", patch),
    ("edit-map", hostile_editors::map),
    ("edit-picture", hostile_editors::picture),
    ("edit-tune", hostile_editors::tune),
    ("edit-effect", hostile_editors::effect),
    ("edit-animation", hostile_editors::animation),
];

fn cart(files: &[(&'static str, &[u8])]) -> Option<Cart> {
    let folder = MemoryFolder::from_iter(files.iter().map(|&(path, bytes)| (path, bytes.to_vec())));
    Cart::open_file("hostile", Rc::new(folder), files[0].0).ok()
}

fn play(cart: &Cart, options: Options) -> Machine {
    let mut machine =
        Machine::new(cart, &Setup { speed: Some(Speed::Old3ds), options, ..Setup::default() });
    step(&mut machine);
    machine
}

fn step(machine: &mut Machine) {
    for _ in 0..3 {
        machine.step(&Input::default());
    }
    if let Status::Failed(error) = machine.status() {
        assert!(egao::diagnostic::error(error).starts_with("error"));
    }
}

/// Also holds the optimiser to the results and the work of plain code.
fn basic(bytes: &[u8]) {
    let Some(cart) = cart(&[("main.prg", bytes)]) else { return };
    egao::analysis::Analysis::of(&cart);
    let [plain, typed] =
        [false, true].map(|optimise| play(&cart, Options { optimise, trace: false }));
    assert_eq!(state(&plain), state(&typed));
    typed.compose(&mut Picture::default());
}

/// What a program and its player can tell of a run.
fn state(machine: &Machine) -> String {
    let console = machine.hardware.video.screen().console.text();
    if let Status::Failed(error) = machine.status() {
        return format!("{console}\n{error}");
    }
    let globals =
        Vec::from_iter(machine.vm.globals(0).map(|(name, it)| (name, machine.vm.view(it))));
    let free = machine.vm.heap().free_bytes();
    format!(
        "{console}\n{:?}, work {}, {free} bytes free\n{globals:?}",
        machine.status(),
        machine.work()
    )
}

fn mml(bytes: &[u8]) {
    let Ok(tune) = Tune::parse(&units(&String::from_utf8_lossy(bytes))) else { return };
    let (mut sound, mut synth) = (Sound::new(&egao::rom::SOUNDS), Synth::default());
    sound.define_tune(128, tune);
    sound.play(0, 128, 127);
    for frame in 0..120 {
        sound.tick();
        assert!(
            frame > 1
                || synth.render(&sound).as_flattened().iter().all(|sample| sample.abs() <= 1.0)
        );
    }
}

/// The first byte picks the values, and the rest is the format.
fn format(bytes: &[u8]) {
    let Some((choice, text)) = bytes.split_first() else { return };
    let values: Vec<&str> = (0..4)
        .map(|at| ["-7", "1E308", "\"S\"", "EXP(999)*0"][usize::from(choice >> (2 * at) & 3)])
        .collect();
    let program = format!("F$=LOAD(\"TXT:F\",0):X=VAL(F$):?FORMAT$(F$,{})", values.join(","));
    if let Some(cart) = cart(&[("main.prg", program.as_bytes()), ("f.txt", text)]) {
        play(&cart, Options::default());
    }
}

fn container(bytes: &[u8]) {
    if let Ok(file) = container::read(bytes) {
        assert!(
            container::read(&container::write(&file, &container::unsigned))
                .is_ok_and(|again| again.payload == file.payload)
        );
    }
    let loads = b"DIM A[0],B%[0,0]:S$=LOAD(\"TXT:F\",0):LOAD \"DAT:F\",A,0:LOAD \"GRP0:F\",-3,9,0:LOAD \"DAT:F\",B%,0";
    let carts = ["TF", "BF", "f.csv"].map(|name| cart(&[("main.prg", loads), (name, bytes)]));
    let packed = MemoryFolder::unpacked(bytes)
        .and_then(|folder| Cart::open("hostile", Rc::new(folder), None));
    for cart in carts.into_iter().flatten().chain(packed) {
        play(&cart, Options::default());
    }
}

fn zip(bytes: &[u8]) {
    let folder = ZipFolder::new(bytes.to_vec());
    if let Ok(cart) = folder.and_then(|folder| Cart::open("hostile", Rc::new(folder), None)) {
        play(&cart, Options::default());
    }
}

/// The bytes are a map, and also a tileset and a template that another map uses.
fn map(bytes: &[u8]) {
    let tiles = Picture::new(80, 48).to_png();
    let user = "<map version='1' orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16'>\
        <tileset firstgid='1' source='part.tsx'/><layer width='2' height='1'><data encoding='csv'>1,2</data></layer>\
        <objectgroup><object template='part.tsx'/></objectgroup></map>";
    let tileset_user = user.replace("template=", "name=");
    let template_user = user.replace("<tileset", "<other");
    for map in [bytes, tileset_user.as_bytes(), template_user.as_bytes()] {
        let files: [(_, &[u8]); 4] = [
            ("main.prg", b"DIM A%[0]:LOAD \"DAT:maps/a\",A%"),
            ("maps/a.tmx", map),
            ("maps/part.tsx", bytes),
            ("art/plain.png", &tiles),
        ];
        let cart = cart(&files).expect("the program is sound");
        play(&cart, Options::default());
        cart.needed_files(Extent::Folder);
    }
}

fn wav(bytes: &[u8]) {
    let cart = cart(&[("main.prg", b"DIM A%[0]:LOAD \"DAT:A\",A%"), ("a.wav", bytes)]);
    play(&cart.expect("the program is sound"), Options::default());
}

/// The file beside a replay.
fn pictures(bytes: &[u8]) {
    if let Ok(stored) = StoredPictures::from_png(bytes) {
        assert!(StoredPictures::from_png(&stored.to_png()) == Ok(stored));
    }
}

fn replay(bytes: &[u8]) {
    let Ok(replay) = Replay::decode(bytes) else { return };
    if replay.frames() <= 200 {
        let cart = Cart::from_text(
            "DIM A[2]:WHILE 1:INC SCORE,BUTTON():S$=INKEY$():TOUCH OUT T,X,Y:STICK OUT X,Y:WAIT:WEND",
        );
        let machine = Machine::new(
            &cart.with_saves(replay.saves()),
            &Setup { speed: Some(Speed::Old3ds), ..replay.setup() },
        );
        runner::run(&replay, machine, runner::Mode::Verify(None), || {});
    }
}

/// Versions of one program, separated by form feeds. Each is patched over the one that is running.
fn patch(bytes: &[u8]) {
    let mut versions =
        bytes.split(|&byte| byte == 0x0C).filter_map(|text| cart(&[("main.prg", text)]));
    let Some(first) = versions.next() else { return };
    let setup = Setup { speed: Some(Speed::Old3ds), ..Setup::default() };
    let mut timeline = Timeline::new(Machine::new(&first, &setup));
    let run = |timeline: &mut Timeline| {
        for _ in 0..3 {
            timeline.step(&Input::default());
        }
    };
    run(&mut timeline);
    for version in versions.take(3) {
        let was_running = timeline.machine().is_running();
        let is_applied = timeline.edit(&version, Placement::Add).is_ok();
        assert!(is_applied || timeline.machine().is_running() == was_running);
        run(&mut timeline);
    }
}
