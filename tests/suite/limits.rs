//! Past each limit of `docs/limits.md` comes a refusal that names it, and below it nothing blows up.

use std::fs;

use egao::cart::limits::{
    FILE_BYTES, INCLUDED_FILES, MANIFEST_BYTES, PROGRAM_CHARACTERS, PROJECT_BYTES, PROJECT_FILES,
};
use egao::cart::{Cart, File, FileName, Kind, Space, container};
use egao::chips::input::Input;
use egao::chips::picture::Picture;
use egao::footprint::Footprint;
use egao::machine::{Machine, Setup};
use egao::replay::format::TYPED_LIMIT;
use egao::replay::{Log, Replay};

use crate::programs::{outcome, run, step};
use crate::sandbox::Sandbox;

fn comment(characters: usize) -> String {
    format!("'{}\n", " ".repeat(characters - 2))
}

#[test]
fn a_program_with_its_includes_has_a_greatest_length() {
    let sandbox = Sandbox::with(&[
        ("fits.prg", &comment(PROGRAM_CHARACTERS)),
        ("long.prg", &comment(PROGRAM_CHARACTERS + 1)),
        ("includes.prg", "'#INCLUDE \"fits\""),
    ]);
    sandbox.egao("check fits.prg").says(0, &[]);
    sandbox.egao("check long.prg").says(2, &["at most 4194304 characters"]);
    sandbox.egao("check includes.prg").says(1, &["at most 4194304 characters"]);
}

#[test]
fn the_slots_share_a_greatest_length() {
    let main = "USE \"PRG1:LONG\":?\"one\":USE \"PRG2:LONG\"";
    let sandbox = Sandbox::with(&[("main.prg", main), ("long.prg", &comment(3 << 20))]);
    sandbox.egao("run main.prg --headless").says(1, &["one\n", "5242880 characters in all"]);
}

#[test]
fn includes_may_be_as_deep_as_they_may_be_many() {
    let sandbox = Sandbox::with(&[(&format!("{}.prg", INCLUDED_FILES + 1), "")]);
    for n in 0..=INCLUDED_FILES {
        sandbox.write(&format!("{n}.prg"), format!("'#INCLUDE \"{}\"", n + 1));
    }
    sandbox.egao("check 1.prg").says(0, &[]);
    sandbox.egao("check 0.prg").says(1, &["at most 256 files"]);
}

#[test]
fn large_files_are_refused() {
    let project = container::pack(&Default::default(), &container::unsigned);
    let sandbox = Sandbox::with(&[("main.prg", "?1")]);
    for (name, head, limit, command, cause) in [
        ("a.prg", &[][..], FILE_BYTES, "check a.prg", "larger than 16 MB"),
        ("PA", &project, PROJECT_BYTES, "check PA", "larger than 64 MB"),
        ("PA", &project, PROJECT_BYTES, "import PA", "larger than 64 MB"),
        ("cart.toml", &[], MANIFEST_BYTES, "check main.prg", "cart.toml: it is larger than 1 MB"),
    ] {
        sandbox.write(name, head);
        let file = fs::File::options().write(true).open(sandbox.path(name)).unwrap();
        file.set_len(limit as u64 + 1).unwrap();
        sandbox.egao(command).says(2, &[cause]);
    }
}

#[test]
fn a_project_has_a_greatest_number_of_files() {
    let unpacked = |count: usize| {
        let name = |n: usize| FileName::new(Space::Text, &n.to_string()).unwrap();
        let members = (0..count).map(|n| (name(n), File::from_text(Kind::Text, &[])));
        container::unpack(&container::pack(&members.collect(), &container::unsigned))
    };
    assert_eq!(unpacked(PROJECT_FILES).unwrap().len(), PROJECT_FILES);
    assert!(unpacked(PROJECT_FILES + 1).unwrap_err().to_string().contains("over 4096 files"));
}

#[test]
fn a_large_picture_is_refused_by_its_header() {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, 4000, 2001).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(writer);
    assert!(Picture::from_png(&png).unwrap_err().contains("at most 8000000 pixels"));
}

#[test]
fn a_replay_has_a_greatest_number_of_frames_and_lines_and_length_of_line() {
    let parse = |lines: &str| Replay::parse(&format!("egao-replay 1\ncart a\n{lines}"));
    assert_eq!(parse("5183999 end").unwrap().frames(), 5_184_000);
    assert!(parse(&format!("saved TXT:A text \"{}\"", "A".repeat(70_000))).is_ok());
    for (lines, cause) in [
        ("5184000 end".into(), "24 hours"),
        ("0..99999999999999999999 expect-ever 1".into(), "24 hours"),
        ("\n".repeat(2_000_000), "at most 2000000 lines"),
        (format!("0 expect 1{}", "+1".repeat(40_000)), "at most 65536 bytes"),
    ] {
        assert!(parse(&lines).unwrap_err().message.contains(cause), "{cause}");
    }
}

#[test]
fn a_log_holds_no_more_typing_than_a_line_can() {
    let mut log = Log::default();
    log.push_input(&Input { typed: vec![1; 100_000], ..Input::default() });
    assert_eq!(log.input(0).typed.len(), TYPED_LIMIT);
}

#[test]
fn the_tunes_share_a_greatest_length() {
    let program = "M$=\"{A=\"+\"C\"*1000+\"}\"+\"{A}\"*700\n\
        BGMSET 128,M$:BGMSET 129,M$:BGMSET 129,M$:?1\nBGMSET 130,M$";
    assert!(outcome(&run(program)).starts_with("1\nerror 11 on line 3"));
}

#[test]
fn a_call_has_a_greatest_number_of_arguments() {
    assert!(outcome(&run(&format!("F 0{}", ",0".repeat(4096)))).starts_with("error 55"));
}

#[test]
fn a_callbacks_name_has_a_greatest_length() {
    let label = format!("@{}", "A".repeat(1024));
    let got = outcome(&run(&format!("SPSET 0,0:SPFUNC 0,\"{label}\"\n{label}")));
    assert!(got.contains("at most 1024 characters"), "{got}");
}

#[test]
fn short_strings_do_not_keep_the_room_of_long_ones() {
    let machine = run("DIM A$[0]:B$=\"X\"*500\n\
        FOR I=1 TO 100000:C$=MID$(B$,0,500):C$=B$:PUSH A$,MID$(B$,0,0):NEXT:?LEN(A$)");
    assert_eq!(outcome(&machine), "100000");
    let mut footprint = Footprint::default();
    machine.measure(&mut footprint);
    let shared: usize = footprint.blocks.iter().map(|(_, bytes)| bytes).sum();
    assert!(footprint.own_bytes + shared < 40 << 20, "{} + {shared}", footprint.own_bytes);
}

#[test]
fn sorting_elements_that_share_long_strings_is_stable() {
    let program = "DIM A$[30],N[30],S$[3]:L$=\"A\"*500000:S$[0]=L$+\"B\":S$[1]=L$+\"A\":S$[2]=L$+\"B\"\n\
        FOR I=0 TO 29:A$[I]=S$[I MOD 3]:N[I]=I:NEXT:SORT A$,N:?N[0],N[9],N[10],N[11],N[12],N[29]";
    assert_eq!(outcome(&run(program)), "1   28  0   2   3   29");
}

#[test]
fn every_frame_of_an_endless_loop_ends() {
    for body in ["", "GFILL -1E9,-1E9,1E9,1E9", "SORT A", "B$=A$+A$"] {
        let program = format!("DIM A[100000]:A$=\"A\"*500000:WHILE 1:INC N:{body}:WEND");
        let mut machine = Machine::new(&Cart::from_text(&program), &Setup::default());
        step(&mut machine, 3);
        assert!(machine.is_running() && machine.evaluate("N>0").unwrap().is_true, "{body}");
    }
}
