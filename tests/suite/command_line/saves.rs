//! `egao saves`.

use egao::basic::units;
use egao::cart::{File, Kind};
use egao::platform::desktop::disk;
use egao::project::CartLocation;
use egao::project::SaveLayer;

use super::Sandbox;

/// A cart that has saved a new text, saved over two, and deleted one.
fn played() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("main.prg", "?LOAD(\"TXT:SCORE\",0);LOAD(\"TXT:LEVEL\",0);CHKFILE(\"TXT:GONE\")"),
        ("Level.txt", "old"),
        ("motto.txt", "old"),
        ("gone.txt", "old"),
    ]);
    let place = CartLocation::find(&disk(), &sandbox.path("")).unwrap();
    let (layer, store) = (
        SaveLayer::under(&disk(), &sandbox.home(), &place).unwrap(),
        place.store(&disk()).unwrap(),
    );
    let saves =
        [("SCORE", Some("12")), ("LEVEL", Some("new")), ("MOTTO", Some("x")), ("GONE", None)];
    for (name, text) in saves {
        let file = text.map(|text| File::from_text(Kind::Text, &units(text)));
        layer.write(&name.parse().unwrap(), file.as_ref(), &store).unwrap();
    }
    sandbox.write("motto.txt", "edited");
    sandbox
}

#[test]
fn the_list_says_what_each_save_does() {
    let lines = [
        "has saved 4 files",
        "deleted; hides gone.txt",
        "text, 3 bytes; hides Level.txt",
        "unused, as motto.txt has changed",
        "TXT:SCORE",
    ];
    played().egao("saves main.prg").says(0, &lines);
}

#[test]
fn keeping_changes_nothing_that_the_cart_sees() {
    let sandbox = played();
    assert_eq!(sandbox.json(".")["console"], "12new0");
    sandbox.egao("saves . --keep").says(0, &["Kept TXT:SCORE as score.txt"]);
    let texts = ["score.txt", "Level.txt", "motto.txt"].map(|name| sandbox.read(name));
    assert_eq!(texts, ["12", "new", "edited"]);
    sandbox.egao("saves .").says(0, &["has saved 1 file,"]);
    sandbox.egao("saves . --reset").says(0, &[]);
    assert_eq!(sandbox.json(".")["console"], "12new0");
}

#[test]
fn a_reset_leaves_the_folder_as_it_was() {
    let sandbox = played();
    sandbox.egao("saves . --keep --reset").says(2, &[]);
    sandbox.egao("saves . --reset").says(0, &["Erased"]);
    assert_eq!(sandbox.json(".")["console"], "old1");
    sandbox.egao("saves . --reset").says(0, &["has saved nothing"]);
}
