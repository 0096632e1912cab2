//! What is written is read back the same, and no text upsets the reader.

use egao::cart::{File, Kind};
use egao::chips::input::Input;
use egao::machine::Budgets;
use egao::replay::format::{Action, Cue, Directive, Setting, rewrite};
use egao::replay::{Log, Replay};
use rand::{RngExt, SeedableRng};

use super::{Random, vary};

const FROZEN: &str = include_str!("../../frozen/replay-1/frozen.replay");

fn written_and_read(cart: &str, rest: impl IntoIterator<Item = Directive>) -> Replay {
    let head =
        [Directive::Format(Budgets::Current), Directive::Setting(Setting::Cart(cart.into()))];
    let text =
        rewrite(&Replay::default(), |_| true, &head.into_iter().chain(rest).collect::<Vec<_>>());
    Replay::decode(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn any_inputs_survive_the_file() {
    let (mut random, mut input, mut log) =
        (Random::seed_from_u64(1), Input::default(), Log::default());
    for _ in 0..5000 {
        vary(&mut input, &mut random);
        log.push_input(&input);
    }
    let cues = log.cues().into_iter().chain([Cue::at(4999, Action::End)]);
    let read = Log::of(&written_and_read("a", cues.map(Directive::Cue)));
    assert_eq!(read.frames(), 5000);
    (0..5000).for_each(|frame| assert_eq!(read.input(frame), log.input(frame), "frame {frame}"));
}

#[test]
fn any_cart_name_survives_the_file() {
    for name in
        ["../a b.prg", " a", "a # b", "#", "\"a\"", "C:\\games\\new", "a\nb", "プチコン", "do"]
    {
        assert_eq!(written_and_read(name, []).cart().1, name);
    }
}

#[test]
fn any_saved_data_survives_the_file() {
    let all_bytes: Vec<u8> = (0..=255).collect();
    let file = |kind, bytes: &[u8]| Some(File { kind, payload: bytes.into() });
    for (name, file) in [
        ("TXT:A", file(Kind::Text, b"")),
        ("TXT:A", file(Kind::Program, "1\r\n\"2\" # \\ あ\0".as_bytes())),
        ("TXT:A", file(Kind::Text, &all_bytes)),
        ("DAT:A.B", file(Kind::Array, &all_bytes)),
        ("DAT:A", file(Kind::Picture, &[7; 600_000])),
        ("DAT:A", None),
    ] {
        let setting = Setting::Saved(name.parse().unwrap(), file.clone());
        let saves = written_and_read("a", [Directive::Setting(setting)]).saves();
        assert!(saves.get(&name.parse().unwrap()) == Some(&file), "{name}");
    }
}

#[test]
fn a_damaged_replay_is_refused_or_kept_byte_for_byte() {
    let (mut random, mut accepted) = (Random::seed_from_u64(2), 0);
    let scraps = ["\"", "\\", " # ", "\r", "\n", "..", "9", "-", "é", "\u{3000}", " ", "\\u"];
    for _ in 0..3000 {
        let mut text = FROZEN.to_owned();
        for _ in 0..random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..4));
            text.replace_range(start..end, scraps[random.random_range(0..scraps.len())]);
        }
        match Replay::parse(&text) {
            Ok(replay) => {
                accepted += 1;
                assert_eq!(rewrite(&replay, |_| false, &[]), text);
                assert_eq!(Log::of(&replay).frames(), replay.frames());
            }
            Err(error) => assert!((1..=text.split(['\r', '\n']).count()).contains(&error.line)),
        }
    }
    assert!((100..2900).contains(&accepted), "{accepted}");
}
