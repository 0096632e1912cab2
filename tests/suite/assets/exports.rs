//! Assets in exports.

use std::fs;

use super::{LIBRARIES, tiled_files, tone};
use crate::sandbox::Sandbox;
use crate::sharing::try_pack;

/// The level's property `next` names another map.
const GAME: &str = "VAR N=1,F$=\"DAT:A table with a long name\":DIM A[0]\n\
    LOAD \"GRP4:art/Small.png\":?RESULT\n\
    LOAD \"DAT:A table\"+MID$(F$,11,99),A:?A[0],CHKFILE(F$+\" that is missing\"),CHKFILE(\"DAT:nor is this one here\")\n\
    MAP_LOAD \"maps/level \"+STR$(N):?MAP_OBJECTS\n\
    MAP_LOAD MAP_TEXT$(MAP_ITSELF,\"next\"):?MAP_WIDTH\n\
    ?WAV_LOAD(\"a long jumping sound\"):MML_PLAY \"music\"+\"/\"+\"theme\":?BGMCHK()";
const OUTPUT: &str = "1\n7   0   0\n5\n96\n255\n1";

fn game_files() -> Vec<(String, Vec<u8>)> {
    let mut files = tiled_files();
    files.remove("tour.prg");
    files.insert("main.prg".into(), format!("{LIBRARIES}{GAME}").into());
    files.insert("A table with a long name.csv".into(), b"7".into());
    files.insert("a long jumping sound.wav".into(), tone(8000, 8, 1, 0.1));
    files.insert("bank.csv".into(), b"1".into());
    files.insert("voice.wav".into(), tone(8000, 8, 1, 0.1));
    files.insert("music/theme.mml".into(), b"L1[C]".into());
    files.into_iter().map(|(path, bytes)| (format!("game/{path}"), bytes)).collect()
}

#[test]
fn a_package_has_the_assets_that_its_programs_and_maps_name() {
    let files = game_files();
    let files = Vec::from_iter(files.iter().map(|(path, bytes)| (&**path, bytes)));
    for cart in ["game", "game/main.prg"] {
        let packing = try_pack(cart, &files).unwrap();
        assert!(packing.trial_error.is_none());
        assert_eq!(
            packing.packed().join("|"),
            "A table with a long name.csv|a long jumping sound.wav|art/plain.png|art/small.png|main.prg|\
             maps/big coin.tx|maps/level 1.tmj|maps/level 1.tmx|maps/zlib.tmj|maps/zlib.tmx|music/theme.mml"
        );
    }
}

#[test]
fn a_3ds_project_finds_every_asset_by_a_name_that_it_can_hold() {
    let sandbox = Sandbox::with(&[]);
    for (path, bytes) in game_files() {
        sandbox.write(&path, bytes);
    }
    assert_eq!(sandbox.json("game --frames 300")["console"], OUTPUT);
    for (cart, project) in [("game", "PONE"), ("game/main.prg", "PTWO")] {
        sandbox
            .egao(&format!("export {cart} {project}"))
            .says(0, &["array, from maps/level 1.tmx"]);
        assert_eq!(sandbox.json(&format!("{project} --frames 300"))["console"], OUTPUT);
    }

    // egao forgives a long name, but on a 3DS it is an error.
    sandbox.egao("import PONE back").says(0, &[]);
    let program = sandbox.read("back/main.prg");
    assert!(!program.contains("art/Small") && !program.contains("nor is this"));
    let probe = "?__SHORTNAME1$(\"dat:no such long name\",1),__SHORTNAME1$(\"DAT:SYS/DEFFONT.GRP\",1)\nEND\n";
    sandbox
        .write("back/main.prg", program.replacen("ACLS\nVAR N", &format!("ACLS\n{probe}VAR N"), 1));
    assert_eq!(sandbox.json("back")["console"], "dat:@NO_SUCH_FILE   DAT:SYS/DEFFONT.GRP");
    assert!(
        fs::read_dir(sandbox.path("back")).unwrap().all(|entry| entry.unwrap().path().is_file())
    );
}

#[test]
fn an_include_is_not_exported_for_sharing_its_name_with_a_string() {
    let main = "'#INCLUDE \"hero.prg\"\nF$=\"TXT:BEST\":?\"HERO\",LOAD(F$)";
    let sandbox = Sandbox::with(&[("game/main.prg", main), ("game/hero.prg", "?1")]);
    sandbox.egao("export game OUT").says(0, &["with 1 file"]);
}

#[test]
fn the_platformer_can_be_finished_after_a_trip_to_a_3ds_and_back() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("export platformer PWICK").says(0, &[]);
    sandbox.egao("import PWICK back").says(0, &[]);
    let replay = include_str!("../../../carts/platformer/replays/whole-game.replay");
    sandbox.write("back/replays/whole-game.replay", replay);
    sandbox.egao("test back").says(0, &["1 passed"]);
}

#[test]
fn a_trial_that_a_library_stops_is_reported() {
    let files = [("game/main.prg", "'#INCLUDE \"maps.prg\"\nMAP_LOAD \"gone\"")];
    let report = try_pack("game", &files).unwrap().report(8).concat();
    assert!(report.contains("came to a STOP") && report.contains("map gone"), "{report}");
}

#[test]
fn each_bundled_game_can_be_copied_under_another_name() {
    for name in egao::cart::bundled::names() {
        let sandbox = Sandbox::with(&[]);
        sandbox.egao(&format!("new mine --from {name}")).says(0, &[]);
        sandbox.egao("test mine").says(0, &["1 passed"]);
    }
}
