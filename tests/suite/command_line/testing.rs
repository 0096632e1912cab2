//! `egao test`: what passes, what is refused, and the reports for machines.

use std::fs;

use quick_xml::events::Event;

use super::{GAME, Sandbox, recorded, replay};

#[test]
fn every_replay_under_the_paths_runs_once() {
    let deep = "egao-replay 1\ncart ../../game.prg\n3 expect X==100";
    let sandbox = Sandbox::with(&[
        ("game.prg", GAME),
        ("a.replay", &replay("")),
        ("b.replay", &replay("0 expect X==0")),
        ("tests/deep/c.REPLAY", deep),
        ("bundled.replay", "egao-replay 1\ncart shooter\n5 expect SCORE==0"),
        (".git/d.replay", "not ours"),
    ]);
    let ran = sandbox.egao("test").says(1, &["ok      a.replay", "FAILED  b.replay:3"]);
    assert_eq!(ran.out.lines().last(), Some("3 passed, 1 failed"));
    sandbox.egao("test tests ./tests/deep a.replay").says(0, &["2 passed, 0 failed"]);
}

#[test]
fn finding_no_replay_is_a_failure() {
    Sandbox::with(&[("game.prg", GAME)])
        .egao("test")
        .says(1, &["no .replay file", "0 passed, 0 failed"]);
}

#[test]
fn expectations_that_hold_pass() {
    for lines in [
        "0 buttons RIGHT\n0 expect X==102\n1 expect X==104\n2 buttons\n9 expect X==104",
        "5 expect X==100\n5 do X=7\n5 expect X==7\n6 expect X==7",
        "5 buttons #A # fire\n5 expect BUTTON()==#A && SCORE==10 # a comment\n5 expect-text \"SCORE 10\"",
        "0 do Y#=1.5:S$=\" # \\\"\n0 expect Y# ==1.5 && LEN(S$)==4",
        "0..9 expect-ever X==104\n0..9 expect-always X>=100\n3 buttons RIGHT",
        "3 buttons RIGHT\n8 buttons\n0..9 expect-always X<=110",
        "0 do RANDOMIZE 0,5:R=RND(1E9):RANDOMIZE 0,5\n1 expect RND(1E9)==R\n2 expect RND(1E9)==R",
        "0 do RANDOMIZE 0,5:R=RND(1E9):RANDOMIZE 0,5\n1..4 expect-always RND(1E9)==R",
        "0..9 expect-ever X==7\n2 do EARLIER=1\n4 do X=EARLIER+6",
        "0 do LOCATE 48,5:PRINT \"WRAPPED\"\n0 expect-text \"WRAPPED\"",
        "saved TXT:BEST text \"7\"\n0 expect LOAD(\"TXT:BEST\",0)==\"7\"",
        "2 do END\n5 do RUN\n7 expect X==100",
        "0 do SCORE2=SCORE\n1 expect SCORE2==0",
    ] {
        let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", &replay(lines))]);
        sandbox.egao("test").says(0, &["1 passed, 0 failed"]);
    }
}

#[test]
fn text_is_found_on_the_touch_screen_too() {
    let (program, lines) =
        ("XSCREEN 2:DISPLAY 1:PRINT \"BELOW\"", replay("0 expect-text \"BELOW\""));
    Sandbox::with(&[("game.prg", program), ("a.replay", &lines)]).egao("test").says(0, &[]);
}

#[test]
fn bad_input_fails_with_file_and_line() {
    let cases = [
        (replay("5 butons A"), "3: unknown directive `butons`; did you mean `buttons`?"),
        (replay("sead 5"), "3: unknown directive `sead`; did you mean `seed`?"),
        (replay("5 buttons A LEFFT"), "3: unknown button `LEFFT`; did you mean `LEFT`?"),
        (replay("5 expect SCROE==0"), "3: frame 5: `5 expect SCROE==0` gives error 15"),
        (replay("5 do SCROE=9"), "3: frame 5: `5 do SCROE=9` sets SCROE"),
        (replay("5 expect X=="), "3: frame 5: `5 expect X==` gives error 3"),
        (replay("5 do WAIT 2:X=1/0\n20 end"), "3: frame 7: `5 do WAIT 2:X=1/0` gives error 7"),
        (replay("9 buttons\n5 buttons"), "4: out of order: 5 comes after 9"),
        (replay("9..5 expect-ever 1"), "3: the range 9..5 ends before it starts"),
        (replay("5..9 expect 1"), "3: only `expect-ever` and `expect-always` take a range"),
        (replay("-1 end"), "3: `-1` is not a frame number"),
        (replay("99999999999999999999 end"), "3: `99999999999999999999` is not a frame number"),
        (replay("5184000 end"), "3: `5184000` is not a frame number"),
        (replay("buttons A"), "3: `buttons` needs a frame number"),
        (replay("5 stick NaN 0"), "3: a stick takes x and y"),
        (replay("5 touch 320 0"), "3: `touch` takes x from 0 to 319"),
        (replay("5 type \"open"), "3: the closing quote is missing"),
        (replay("5 end #not a comment"), "3: unexpected `#not a comment`"),
        (replay("seed 1\nseed 2"), "4: `seed` was already given on line 3"),
        (replay("clock 2015-02-30 00:00:00"), "3: `clock` takes a date and time"),
        (replay("saved \"DAT:A\" array AAAA"), "3: the saved data is damaged"),
        (replay("5 check picture=0 notes=0 png"), "3: the picture a.replay.png is missing"),
        ("egao-replay 1\n\ncart gone.prg".into(), "3: there is no file or folder"),
        ("egao-replay 1\n5 end".into(), "1: a `cart` line must follow"),
        ("egao-replay 3\nwho knows".into(), "1: this replay has format version 3"),
        (String::new(), "1: a replay starts with `egao-replay 2`"),
    ];
    for (text, message) in cases {
        let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", &text)]);
        sandbox.egao("test").says(1, &[&format!("a.replay:{message}"), "0 passed, 1 failed"]);
    }
}

#[test]
fn a_replay_that_is_too_large_or_not_text_is_refused() {
    let sandbox = Sandbox::with(&[("game.prg", GAME)]);
    sandbox.write("a.replay", b"egao-replay 1\ncart game.prg\n# \x82\xa0\n");
    fs::File::create(sandbox.path("b.replay")).unwrap().set_len(200 << 20).unwrap();
    sandbox
        .egao("test")
        .says(1, &["a.replay:3: this is not UTF-8", "b.replay is larger than 128 MB"]);
}

#[test]
fn other_line_ends_marks_case_and_spacing_give_the_same_result() {
    let sandbox = recorded();
    let clean = sandbox.read("play.replay");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 7] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{}", clean.trim_end()).into(),
        utf16,
        clean.to_uppercase().replace("GAME.PRG", "game.prg").into(),
        clean.replace(' ', " \t ").replace('\n', "  \n\n  ").into(),
        format!("# about\n{}", clean.replace('\n', " # why\n")).into(),
    ];
    for variant in variants {
        sandbox.write("play.replay", variant);
        sandbox.write("game.prg", GAME.replace('\n', "\r\n"));
        sandbox.egao("test").says(0, &["1 passed"]);
        sandbox.write("game.prg", GAME.replace("SPEED=2", "SPEED=3"));
        sandbox.egao("test").says(1, &["frame 179: the picture differs"]);
    }
}

#[test]
fn junit_is_well_formed_whatever_the_cart_prints() {
    let program = "PRINT \"<&]]>\";CHR$(27);CHR$(1);CHR$(&HFFFF);CHR$(&HD800):WAIT 9";
    let failing = replay("0 expect-text \"<b>\"");
    let sandbox = Sandbox::with(&[
        ("game.prg", program),
        ("a&b.replay", &failing),
        ("c.replay", &replay("")),
    ]);
    sandbox.egao("test --junit out/report.xml").says(1, &[]);
    let xml = sandbox.read("out/report.xml");
    assert!(!xml.contains(['\u{1b}', '\u{1}', '\u{ffff}']));
    assert!(xml.contains(r#"tests="2" failures="1""#) && xml.contains("&lt;&amp;]]&gt;"), "{xml}");
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(_) | Event::Empty(_) => elements += 1,
            Event::Eof => break,
            _ => {}
        }
    }
    // The suites, the suite, two cases and a failure.
    assert_eq!(elements, 5);
}

#[test]
fn junit_gives_quotes_and_what_looks_like_an_escape_back_as_they_were() {
    let line = "0 expect-text \"&#34; &quot; <'>\"";
    let sandbox = Sandbox::with(&[("game.prg", "WAIT 9"), ("a.replay", &replay(line))]);
    sandbox.egao("test --junit report.xml").says(1, &[]);
    let xml = sandbox.read("report.xml");
    let (_, failure) = xml.split_once("<failure message=\"").unwrap();
    let (message, rest) = failure.split_once("\">").unwrap();
    let (text, _) = rest.split_once("</failure>").unwrap();
    for part in [message, text] {
        assert!(!part.contains(['"', '<']), "{part}");
        assert!(quick_xml::escape::unescape(part).unwrap().contains(line), "{part}");
    }
}

#[test]
fn coverage_joins_the_replays_and_names_what_never_ran() {
    let program = "WHILE 1\nIF BUTTON()==#A THEN\nA=1\nELSEIF BUTTON()==#B THEN\nB=1\nENDIF\nVSYNC\nWEND\n\
                   '#INCLUDE \"part.prg\"";
    let sandbox = Sandbox::with(&[
        ("game.prg", program),
        ("part.prg", "'unused\nDEF NEVER\nA=2\nB=2\nEND"),
        ("a.replay", &replay("1 buttons A")),
        ("b.replay", &replay("1 buttons B")),
    ]);
    let never =
        ["  0%  part.prg (0 of 2)", "DEFs never reached: NEVER (line 2)", "lines not run: 3-4"];
    sandbox.egao("test --coverage").says(0, &never).says(0, &["100%  game.prg (7 of 7)"]);
    sandbox
        .egao("test --coverage a.replay")
        .says(0, &["85%  game.prg (6 of 7)", "lines not run: 5"]);
}
