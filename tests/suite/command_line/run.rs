//! `egao run --headless` and its options.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use super::{GAME, Sandbox, replay};

fn with_game(program: &str) -> Sandbox {
    Sandbox::with(&[("game.prg", program)])
}

#[test]
fn json_gives_each_status() {
    for (program, status, frames, console) in [
        ("", "ended", 1, ""),
        ("PRINT \"HELLO \":WAIT 3:PRINT 42", "ended", 4, "HELLO\n42"),
        ("PRINT 1:STOP:PRINT 2", "stopped", 1, "1"),
        ("WHILE 1:VSYNC:WEND", "running", 12, ""),
        ("LINPUT A$", "waiting", 1, ""),
    ] {
        let wanted = json!({"status": status, "frames": frames, "console": console, "error": null});
        assert_eq!(with_game(program).json("game.prg --frames 12"), wanted, "{program}");
    }
}

#[test]
fn json_gives_errors_of_compiling_and_of_running() {
    for (program, number, message, frames) in
        [("\nPRINT (", 3, "Syntax error", 0), ("VSYNC\nA=\"x\"+B", 8, "Type mismatch", 2)]
    {
        let sandbox = with_game(program);
        let report = sandbox.json("game.prg");
        assert_eq!((&report["status"], &report["frames"]), (&json!("error"), &json!(frames)));
        let error = ["number", "message", "file", "line"].map(|key| report["error"][key].clone());
        assert_eq!(error, [json!(number), json!(message), json!("game.prg"), json!(2)]);
        sandbox.egao("run game.prg --headless --json").says(1, &[]);
    }
}

#[test]
fn print_goes_to_standard_output_unless_json_does() {
    let sandbox = with_game("PRINT \"あ\";:VSYNC:PRINT 2");
    assert_eq!(sandbox.egao("run game.prg --headless").out, "あ2\n");
    let both = sandbox.egao("run game.prg --headless --json --print");
    assert_eq!((both.out.lines().count(), both.err.as_str()), (1, "あ2\n"));
}

#[test]
fn control_characters_cannot_steer_the_terminal_and_stay_text_in_json() {
    let sandbox = with_game("PRINT CHR$(27);\"[2J\";CHR$(&H9B);CHR$(&H202E):A=1/0 '\u{1b}[2J");
    for arguments in ["", "--json"] {
        let ran = sandbox.egao(&format!("run game.prg --headless {arguments}"));
        let ran = ran.says(1, &["[2J"]);
        assert!(!(ran.out + &ran.err).contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    }
    assert_eq!(sandbox.json("game.prg")["console"], "\u{1b}[2J\u{9b}\u{202e}");
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let sandbox = with_game("WHILE 1:PRINT \"Y\":WEND");
    let mut command = sandbox.command("run game.prg --headless");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_seed_fixes_the_random_numbers_and_the_clock() {
    let sandbox = with_game("PRINT RND(1E9);RND(1E9),DATE$");
    let run = |seed: &str| sandbox.egao(&format!("run game.prg --headless {seed}")).out;
    assert_eq!(run("--seed 5"), run("--seed 5"));
    assert!(run("--seed 5").contains("2015/01/01"));
    assert_ne!(run("--seed 5"), run("--seed 6"));
    assert_ne!(run(""), run(""));
}

#[test]
fn a_slower_speed_takes_more_frames() {
    let sandbox = with_game("FOR I=1 TO 300000:NEXT");
    let frames = ["fast", "new3ds", "3ds"].map(|speed| {
        sandbox.json(&format!("game.prg --speed {speed}"))["frames"].as_u64().unwrap()
    });
    assert!(frames[0] == 1 && frames[0] < frames[1] && frames[1] < frames[2], "{frames:?}");
}

#[test]
fn a_replay_gives_every_kind_of_input() {
    let program = "XON EXPAD:WAIT 2:STICK OUT X,Y:STICKEX OUT U,V:TOUCH OUT T,I,J\n\
                   B=BUTTON():LINPUT A$:CLS:PRINT B;\" \";X;Y;U;V;\" \";T;I;J;A$;D;TIME$";
    let lines = "clock 2020-02-29 12:34:56\n0 touch 160 120\n1 do D=7\n2 buttons LEFT A\n2 stick 0.5 -0.25\n\
                 2 stickex -0.5 0\n5 type \"あ#\\\"X\\b\"\n5 type \" # \\n\"\n9 end";
    let sandbox = Sandbox::with(&[("game.prg", program), ("a.replay", &replay(lines))]);
    for arguments in ["game.prg --replay a.replay", "--replay a.replay", "a.replay"] {
        assert_eq!(sandbox.json(arguments)["console"], "20 0.5-0.25-0.50 3160120あ#\" # 712:34:56");
    }
    assert_eq!(sandbox.json("a.replay --frames 4")["status"], "running");
}

#[test]
fn the_run_ends_with_the_replay_or_the_frame_limit() {
    for (lines, options, frames) in [
        ("9 end", "", 10),
        ("9 end", "--frames 5", 5),
        ("9 end", "--frames 50", 10),
        ("9 end", "--pause-at 6", 7),
        ("9 buttons A", "", 10),
        ("9 buttons A", "--frames 50", 50),
    ] {
        let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", &replay(lines))]);
        assert_eq!(
            sandbox.json(&format!("a.replay {options}"))["frames"],
            frames,
            "{lines} {options}"
        );
    }
}

#[test]
fn dialogs_answer_yes_unless_the_replay_asks() {
    let sandbox = with_game("DIALOG \"SURE?\",1:PRINT RESULT");
    assert_eq!(sandbox.json("game.prg")["console"], "1");
    sandbox.write("a.replay", replay("dialogs ask\n5 buttons B\n6 buttons\n20 end"));
    assert_eq!(sandbox.json("a.replay")["console"], "-1");
}

#[test]
fn a_screenshot_is_the_last_frame() {
    for (program, height) in
        [("GCLS #RED:VSYNC:GCLS #BLACK:GPSET 3,0", 240), ("XSCREEN 2:GPSET 3,0", 480)]
    {
        let sandbox = with_game(program);
        sandbox.egao("run game.prg --headless --screenshot new/shot.png").says(0, &[]);
        let picture = sandbox.picture("new/shot.png");
        assert_eq!((picture.width, picture.height), (400, height));
        assert!(picture.pixels[3] > 0 && picture.pixels[4] == 0);
    }
}

#[test]
fn a_gif_ends_on_the_screenshot_and_lasts_as_long_as_the_run() {
    let program = "FOR I=0 TO 59:GLINE I*5,0,I,200,RGB(I*4,99,0):IF I==20 THEN XSCREEN 2\nVSYNC:NEXT:WAIT 999";
    let sandbox = with_game(program);
    sandbox
        .egao("run game.prg --headless --frames 120 --gif a.gif --screenshot a.png")
        .says(0, &[]);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options.read_info(fs::File::open(sandbox.path("a.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (400, 480));
    let (mut shown, mut hundredths) = (vec![0; 400 * 480], 0);
    while let Some(frame) = gif.read_next_frame().unwrap() {
        hundredths += frame.delay;
        let band = &mut shown[usize::from(frame.top) * 400..];
        for (pixel, rgba) in
            band.iter_mut().zip(frame.buffer.chunks(4)).filter(|(_, rgba)| rgba[3] > 0)
        {
            *pixel = u32::from_be_bytes([0, rgba[0], rgba[1], rgba[2]]);
        }
    }
    assert_eq!(hundredths, 200);
    assert!(shown == sandbox.picture("a.png").pixels);
}

#[test]
fn a_gif_shows_what_blinks_whatever_its_rhythm() {
    for (period, phase) in [(2, 0), (2, 1), (3, 2), (6, 3), (6, 4), (6, 5)] {
        let sandbox = with_game(&format!(
            "WHILE 1:GCLS:GPSET MAINCNT,9,#BLUE\nIF MAINCNT MOD {period}=={phase} THEN GPSET 0,0,#RED\nVSYNC:WEND"
        ));
        sandbox.egao("run game.prg --headless --frames 120 --gif a.gif").says(0, &[]);
        let gif = gif::Decoder::new(fs::File::open(sandbox.path("a.gif")).unwrap()).unwrap();
        let palettes = gif.into_iter().filter_map(|frame| frame.unwrap().palette);
        let blinks =
            palettes.filter(|palette| palette.chunks(3).any(|rgb| rgb == [255, 0, 0])).count();
        assert!(blinks * period >= 120 / 3, "{blinks} at {phase} of {period}");
    }
}

#[test]
fn a_wav_has_the_runs_sound() {
    let sandbox = with_game("WAIT 30:BEEP 7:WAIT 999");
    sandbox.egao("run game.prg --headless --frames 60 --wav a.wav").says(0, &[]);
    let mut wav = hound::WavReader::open(sandbox.path("a.wav")).unwrap();
    assert_eq!(wav.duration(), wav.spec().sample_rate);
    let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
    let (first_half, second_half) = samples.split_at(samples.len() / 2);
    assert!(
        first_half.iter().all(|&sample| sample == 0)
            && second_half.iter().any(|&sample| sample > 500)
    );
}

#[test]
fn a_wav_goes_on_after_the_end_while_there_is_sound() {
    let seconds = |program: &str, options: &str| {
        let sandbox = with_game(program);
        sandbox.egao(&format!("run game.prg --headless --wav a.wav{options}")).says(0, &[]);
        let wav = hound::WavReader::open(sandbox.path("a.wav")).unwrap();
        wav.duration() / wav.spec().sample_rate
    };
    assert_eq!(seconds("BGMPLAY \"T120 @144 C2 R1 C2\"", ""), 4);
    assert_eq!(seconds("BGMPLAY \"@144 [C]\"", " --frames 180"), 3);
    assert_eq!(seconds("BGMPLAY \"@144 [C]\"", ""), 60);
    assert_eq!(seconds("?1", " --frames 180"), 0);
}

#[test]
fn an_output_replaces_its_own_kind_and_nothing_else() {
    let sandbox = Sandbox::with(&[("game.prg", GAME), ("notes.txt", "mine")]);
    for option in ["--screenshot", "--gif", "--wav", "--record"] {
        let run = |file: &str| {
            sandbox.egao(&format!("run game.prg --headless --frames 2 {option} {file}"))
        };
        run("game.prg").says(2, &["game.prg", "not replaced"]);
        run("notes.txt").says(2, &["notes.txt", "not replaced"]);
        run(&option[2..]).says(0, &[]);
        run(&option[2..]).says(0, &[]);
    }
    sandbox.egao("test --junit game.prg").says(2, &["not replaced"]);
    sandbox.egao("run game.prg --headless --gif a --wav a").says(2, &["two outputs"]);
    assert_eq!([sandbox.read("game.prg"), sandbox.read("notes.txt")], [GAME, "mine"]);
}

#[test]
fn a_command_that_cannot_be_carried_out_exits_with_2() {
    let sandbox =
        Sandbox::with(&[("game.prg", GAME), ("do.replay", &replay("1 do X=1\n1 do X=1/0"))]);
    for (arguments, cause) in [
        ("run missing.prg --headless --json", "missing.prg"),
        ("run game.prg --headless --speed warp", "new3ds"),
        ("run game.prg --headless --frames many", "--frames"),
        ("run game.prg --headless --replay none.replay", "none.replay"),
        ("run game.prg --headless --replay game.prg", "game.prg:1: a replay starts with"),
        ("run do.replay --headless --json", "do.replay:4: error 7"),
        ("test nowhere", "nowhere"),
        ("check missing", "missing"),
    ] {
        assert_eq!(sandbox.egao(arguments).says(2, &[cause]).out, "");
    }
}
