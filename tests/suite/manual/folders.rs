//! The files that the manual's listings and commands take for granted.

use std::fs;

use anyhow::{Result, bail};

use super::page::project_folder;
use crate::sandbox::Sandbox;
use crate::sharing::executable::windows_runtime;

const IDLE_GAME: &str = "WHILE TRUE\n VSYNC\nWEND\n";
const LIBRARY: &str = "COMMON DEF HELLO\nEND\n";

fn platformer_picture(name: &str) -> Vec<u8> {
    fs::read(project_folder().join("carts/platformer/art").join(name)).unwrap()
}

/// A copy of the platformer in the folder `game`, for its maps and sounds, with some more files.
pub fn for_programs() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("new game --from platformer").says(0, &[]);
    for name in ["sheet.png", "art/Sprite-0001-Sheet.png", "art/ship.png"] {
        sandbox.write(&format!("game/{name}"), platformer_picture("sprites.png"));
    }
    sandbox.write("game/tiles.png", platformer_picture("wood-tiles.png"));
    sandbox.write("game/map.csv", "1,2\n3,4\n");
    sandbox.write("game/level_ground.csv", "0,0\n1,-1\n");
    sandbox.write("game/level_trees.csv", "-1,2\n-1,-1\n");
    sandbox.write("game/enemies.prg", "DEF MOVE_ENEMIES\nEND\n");
    sandbox.write("game/lowerdash.prg", LIBRARY);
    sandbox
}

/// The carts and files that commands name without making them first.
pub fn for_commands() -> Sandbox {
    let sandbox =
        Sandbox::with(&[("game.prg", IDLE_GAME), ("../libraries/lowerdash.prg", LIBRARY)]);
    sandbox.write("hero.png", platformer_picture("sprites.png"));
    sandbox.write("downloads/egao.exe", windows_runtime());
    for command in [
        "new my-game",
        "export my-game PGAME",
        "export my-game dump/LAUNCHER --unpacked",
        "export my-game dump/OTHER --unpacked",
    ] {
        sandbox.egao(command).says(0, &[]);
    }
    sandbox
}

/// The folder for a block whose fence says `in NAME`.
pub fn for_situation(name: &str) -> Result<Sandbox> {
    Ok(match name {
        "changed-game" => changed_game(),
        "game-with-notes" => game_with_notes(),
        "players-error" => players_error(),
        "saved-twice" => saved_twice(),
        _ => bail!("there is no situation `{name}`"),
    })
}

/// A game whose sprite moves to another place than when its replay was recorded.
fn changed_game() -> Sandbox {
    const GAME: &str = "SPSET 0,0\nWHILE TRUE\n IF MAINCNT>150 THEN SPOFS 0,112,96\n PAUSE\nWEND\n\
        DEF PAUSE\n VSYNC\nEND\n";
    const REPLAY: &str = "egao-replay 2\ncart ../game.prg\n100 buttons RIGHT\n200 end\n";
    let sandbox = Sandbox::with(&[("game.prg", GAME), ("tests/jump.replay", REPLAY)]);
    sandbox.egao("test --update").says(0, &[]);
    sandbox.write("game.prg", GAME.replace("112,96", "128,96"));
    sandbox
}

fn game_with_notes() -> Sandbox {
    Sandbox::with(&[
        ("my-game/cart.toml", "title = \"Star Sweeper\""),
        ("my-game/main.prg", "DIM M[0]\nN=1\nLOAD \"DAT:LEVEL\"+STR$(N),M\n"),
        ("my-game/level1.csv", "1"),
        ("my-game/level2.csv", "2"),
        ("my-game/ideas.txt", "More stars"),
        ("my-game/README.md", "A game"),
    ])
}

/// A game that passes its own test, and the replay of a player who made it fail.
fn players_error() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("my-game/main.prg", "WHILE TRUE\n IF BUTTON() THEN PRINT 1/0\n VSYNC\nWEND\n"),
        ("my-game/tests/idle.replay", "egao-replay 2\ncart ..\n30 expect MAINCNT>0\n30 end\n"),
        (
            "my-game-20270101-120000.replay",
            "egao-replay 2\ncart exported:my-game/\n10 buttons A\n20 end\n",
        ),
    ]);
    sandbox.egao("test my-game").says(0, &["1 passed"]);
    sandbox
}

fn saved_twice() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for score in [900, 12] {
        sandbox.write("birds/main.prg", format!("BEST={score}\nSAVE \"TXT:BEST\",STR$(BEST)\n"));
        sandbox.play_live("birds");
    }
    sandbox
}
