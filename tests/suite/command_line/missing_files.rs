//! Files that a cart lacks, and settings that it ignores, are told of.

use super::{Sandbox, png, replay};

const TELLERS: [&str; 4] = ["run . --headless --frames 9", "check .", "export . ../out", "test"];

fn cart(program: &str) -> Sandbox {
    let sandbox =
        Sandbox::with(&[("game.prg", program), ("a.replay", &replay("3 end")), ("notes.txt", "")]);
    sandbox.write("hero.png", png(0xFF0000));
    sandbox.write("art/boss.png", png(0xFF0000));
    sandbox.write("art/plan.txt", "");
    sandbox
}

#[test]
fn a_missing_asset_gets_one_notice_from_every_command() {
    for (load, hint) in [
        ("LOAD \"GRP4:HEOR\"", "\"GRP4:HEOR\"; did you mean hero.png?"),
        ("LOAD \"GRP4:BOSS\"", "did you mean art/boss.png?"),
        ("LOAD \"GRP4:art/bos\"", "did you mean art/boss.png?"),
        ("S$=LOAD(\"TXT:art/plan\")", "art/plan.txt is in a subfolder"),
        ("LOAD \"DAT:NOTES\",M", "notes.txt is another kind of file"),
        ("LOAD \"PRG1:ENEMIES\"", "there is no file \"PRG1:ENEMIES\""),
        ("LOAD \"GRP4:TITLE\":IF 0 THEN SAVE F$,S$", "there is no file \"GRP4:TITLE\""),
        ("LOAD \"GRP4:ENEMY\":IF 0 THEN SAVE \"DAT:\"+N$,M", "there is no file \"GRP4:ENEMY\""),
        ("LOAD \"PRG1:ENEMY\":IF 0 THEN SAVE \"TXT:E\"+N$,S$", "there is no file \"PRG1:ENEMY\""),
        ("S$=LOAD(\"TXT:NOTSE\"):IF 0 THEN SAVE F$,S$", "did you mean notes.txt?"),
        ("LOAD \"GRP4:OTHER/TITLE\"", "only in a dump"),
    ] {
        let sandbox = cart(&format!("DIM M[0]\nFOR I=1 TO 3:{load}\n?RESULT;:VSYNC:NEXT"));
        assert_eq!(sandbox.json(".")["console"], "000");
        for command in TELLERS {
            let ran = sandbox.egao(command).says(0, &[]);
            assert_eq!((ran.out + &ran.err).matches(hint).count(), 1, "{command}: {load}");
        }
        sandbox.egao("check . --strict").says(1, &[]);
    }
}

#[test]
fn a_save_that_does_not_exist_yet_gets_none() {
    for program in [
        "S$=LOAD(\"TXT:BEST\")\nIF 0 THEN SAVE \"TXT:BEST\",S$",
        "S$=LOAD(\"TXT:NOTES2\")\nIF 0 THEN SAVE \"TXT:NOTES\"+STR$(N),S$",
        "S$=LOAD(\"TXT:NOTES2\")\nIF 0 THEN SAVE FORMAT$(\"TXT:NOTES%D\",N),S$",
        "F$=\"TXT:GAME1\":S$=LOAD(F$)\nIF 0 THEN SAVE F$,S$",
        "LOAD \"GRP0:HERO2\"\nIF 0 THEN SAVE \"GRP0:HERO2\"",
        "S$=LOAD(\"TXT:BEST\")\nIF 0 THEN RENAME \"TXT:NOTES\",\"BEST\"",
        "IF CHKFILE(\"DAT:SKIN\") THEN LOAD \"GRP4:SKIN\"",
        "DIM M[0]:LOAD \"DAT:MAP\",M",
        "LOAD \"GRP4:SYS/DEFSP.GRP\":LOAD \"GRP4:HERO.PNG\"",
    ] {
        let sandbox = cart(program);
        sandbox.write("cart.toml", "entry = \"game.prg\"");
        sandbox.write("editor.prg", "DIM M[1]:SAVE \"DAT:MAP\",M");
        for command in TELLERS {
            let ran = sandbox.egao(command).says(0, &[]);
            assert!(!(ran.out + &ran.err).contains("no file"), "{command}: {program}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_named_and_a_later_error_mentions_it() {
    let sandbox = cart("DIM M[0,0]:LOAD \"DAT:MAP\",M\nVSYNC:?M[1,1]");
    std::os::unix::fs::symlink("notes.txt", sandbox.path("map.csv")).unwrap();
    sandbox.egao("check .").says(0, &["map.csv is a link"]);
    let error = &sandbox.json(".")["error"];
    assert_eq!(error["number"], 31);
    assert!(error["cause"].as_str().unwrap().contains("map.csv is a link"), "{error}");

    std::os::unix::fs::symlink("notes.txt", sandbox.path("part.prg")).unwrap();
    for program in ["'#INCLUDE \"part.prg\"", "EXEC \"PRG1:PART\""] {
        sandbox.write("game.prg", program);
        sandbox.egao("run game.prg --headless").says(1, &["part.prg is a link"]);
    }
}

#[test]
fn check_warns_of_each_name_that_fails_when_it_runs() {
    for line in [
        "SAVE \"TXT:BEST\"",
        "SAVE \"TXT:FAR_TOO_LONG_A_NAME\",\"\"",
        "?CHKFILE(\"PNG:HERO\")",
        "S$=LOAD(\"TXT:../NOTES\")",
        "DELETE \"SYS/DEFSP.GRP\"",
        "RENAME \"NOTES\",\"A B\"",
        "SAVE \"TXT:HIGH SCORE\"+STR$(1),\"\"",
        "RENAME \"TXT:A\",\"DAT:B\"",
        "RENAME \"A\",\"GRP0:\"+STR$(1)",
        "FILES \"FOO:\"",
        "LOAD \"GRP6:HERO\"",
        "EXEC \"PRG4:GAME\"",
        "USE \"DAT:HERO\"",
    ] {
        let sandbox = cart(line);
        let number = &sandbox.json(".")["error"]["number"];
        sandbox.egao("check . --strict").says(1, &[&format!("warning {number}:")]);
    }
    for line in [
        "N$=\"A\":RENAME \"DAT:A\",\"B\":RENAME N$,\"DAT:B\"",
        "DIM N$[0]:FILES:FILES N$:FILES \"//\":FILES \"TXT:\",N$",
        "N$=\"A\":SAVE \"TXT:\"+N$,\"\"",
        "N=0:SAVE \"GRP\"+STR$(N)+\":A\"",
        "LOAD=1:?LOAD,\"A B\"",
        "SAVE \"A B\"\nDEF SAVE S$:END",
    ] {
        cart(line).egao("check . --strict").says(0, &[]);
    }
}

#[test]
fn a_project_name_that_breaks_the_rule_is_told_of() {
    let sandbox = cart("?PROJECT()");
    sandbox.write("cart.toml", "project = \"My Game\"");
    for command in ["run . --headless", "check .", "test"] {
        sandbox.egao(command).says(0, &["\"My Game\" is ignored", "1 to 14 characters"]);
    }
    sandbox.egao("check . --strict").says(1, &[]);
    sandbox.write("cart.toml", "project = \"###\"");
    sandbox.egao("check . --strict").says(0, &[]);
}

#[test]
fn a_file_of_another_format_is_called_what_it_is() {
    let sandbox = cart("LOAD \"GRP4:HERO\"");
    for (head, what) in [
        (&b"\xFF\xD8\xFF\xE0.."[..], "a JPEG"),
        (b"RIFF....WEBP", "a WebP"),
        (b"BM....\0\0\0\0", "a BMP"),
    ] {
        sandbox.write("hero.png", head);
        sandbox
            .egao("run . --headless")
            .says(1, &[&format!("hero.png: this is {what} picture: save it as a PNG")]);
    }
    sandbox.write("game.7z", b"7z\xBC\xAF\x27\x1C");
    sandbox.egao("run game.7z --headless").says(2, &["this is a 7z archive: unpack it first"]);
}
