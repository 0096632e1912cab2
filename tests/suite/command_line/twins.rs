//! A table beside a picture of its name, and a text beside a program of its name.

use super::{Sandbox, png};

fn twins(stem: &str, program: &str) -> Sandbox {
    let program = program.replace("STEM", stem);
    let sandbox = Sandbox::with(&[("game/game.prg", &program), ("game/game.txt", "HELP")]);
    sandbox.write(&format!("game/{stem}.csv"), "7,8");
    sandbox.write(&format!("game/{stem}.png"), png(0xFF0000));
    sandbox
}

const READER: &str = "DIM M[0]:LOAD \"DAT:STEM\",M:LOAD \"GRP0:STEM\"\n?M[0];\" \";GSPOIT(0,0)==#RED;\" \";LOAD(\"TXT:GAME\")";

#[test]
fn each_resource_finds_its_own_kind_and_an_export_keeps_both() {
    for stem in ["level1", "fourteen_chars"] {
        let sandbox = twins(stem, READER);
        assert_eq!(sandbox.json("game")["console"], "7 1 HELP");
        for (cart, output) in [("game", "PONE"), ("game/game.prg", "PTWO")] {
            sandbox.egao(&format!("export {cart} {output}")).says(0, &["4 files"]);
            assert_eq!(sandbox.json(output)["console"], "7 1 HELP");
        }
    }
}

#[test]
fn saving_the_table_leaves_the_picture() {
    let sandbox = twins("level1", &format!("DIM N%[1,1]:N%[0,0]=5:SAVE \"DAT:STEM\",N%\n{READER}"));
    assert_eq!(sandbox.json("game --write")["console"], "5 1 HELP");
    assert_eq!(sandbox.read("game/level1.csv"), "5\n");
    assert_eq!(sandbox.picture("game/level1.png").pixels, [0xFF0000]);
}

#[test]
fn an_export_looks_up_a_computed_name() {
    for name in ["\"DAT:LEVEL\"+STR$(1)", "\"DAT:\"+N$"] {
        let sandbox = twins("level1", &format!("N$=\"LEVEL1\":DIM M[0]:LOAD {name},M:?M[0]"));
        assert_eq!(sandbox.json("game")["console"], "7");
        sandbox.egao("export game PGAME").says(0, &[]);
        assert_eq!(sandbox.json("PGAME")["console"], "7");
    }
}
