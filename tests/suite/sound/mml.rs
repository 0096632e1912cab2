//! What MML means, told from the length of a tune and the digest of its notes.

use super::{listen, peak, playing, silent};
use egao::basic::units;
use egao::chips::sound::{Sound, Tune};

/// At T75 a tick is a frame.
fn ticks(mml: &str) -> usize {
    let mut sound = playing(&format!("T75 {mml}"));
    let goes_on = |_: &usize| {
        sound.tick();
        sound.is_playing(0)
    };
    (0..100_000).take_while(goes_on).count()
}

fn digest(mut sound: Sound) -> u64 {
    (0..900).for_each(|_| sound.tick());
    sound.digest()
}

#[test]
fn lengths() {
    let cases = [
        ("", 0),
        ("C", 48),
        ("C1 C192", 193),
        ("C5 C33 C100", 38 + 5 + 1),
        ("R9 R9. R9..", 21 + 31 + 36),
        ("L8. C C.", 36 + 54),
        ("C1........................................", 383),
        ("Q1 C N60", 96),
        ("C8_<C", 24),
        ("C8_<C4", 72),
        ("C4&C16_<C", 60),
        ("C4_C16_<C", 60),
        ("[[C16]3 R8]2", 120),
        ("$3=5 [C16]$3", 60),
        (":3 C :0 C2 :3 C1", 240),
        ("C :1 R8 T150", 36),
    ];
    for (mml, expected) in cases {
        assert_eq!(ticks(mml), expected, "{mml}");
    }
}

#[test]
fn spellings_of_the_same_notes() {
    let same = [
        ("O4C O4A", "N60 N69"),
        ("c d\r\n\te", "CDE"),
        ("<C>>C", "O5C O3C"),
        ("!<C!<C", "O3C O4C"),
        ("C8+ B8.+B8", "C+8 <C8.>B8"),
        ("C-- B###", ">B- <<D"),
        ("O8<<<<C O0>>>>C", "N127 N0"),
        ("R+4 C", "R C"),
        ("V100(C)20C(99C", "V101C V81C V127C"),
        ("[C<]3 C", "CCC<C"),
        ("[C V50]2 C", "CC V50C"),
        ("[C P10 @5]2", "C P10 @5 C"),
        ("[C&]2 D", "C C&D"),
        ("&C&R&D&", "CRD"),
        ("@ERR C @MOFV64C", "R C V64C"),
        ("@09C", "@9C"),
        ("@MP1,2,3,4 @MOF C @MON C", "C @MP1,2,3,4 C"),
        ("@MP1,2,3,4 @MA5,6,7,8 C", "@MA5,6,7,8 C"),
        ("{R}{r}C{r=<}{R={r}D}", "<D<C"),
        ("{TITLE=no {MML}: here}C", "C"),
        ("$0=70 $1=90 V$1 N$0 )10 N$0", "V90 N70 V80 N70"),
        ("[C]2$0=1 D", "CCD"),
        ("O6 L8 V3 C :1 C", "O6 V3 C8 :1 O4 V127 C4"),
        ("O6 C :1 E :0 D", "O6 CD :1 E"),
    ];
    for (first, second) in same {
        assert_eq!(digest(playing(first)), digest(playing(second)), "{first} and {second}");
    }
}

#[test]
fn the_digest_tells_every_difference() {
    let tunes = [
        "CC",
        "CD",
        "C&C",
        "C_D4",
        "CC8",
        "RCC",
        "T121CC",
        "Q7CC",
        "V126CC",
        "@V126CC",
        "P63CC",
        "@1CC",
        "@D1CC",
        "@E1,2,3,4CC",
        "@E1,2,3,5CC",
        "@MP1,2,3,4CC",
        "@ML1,2,3,4CC",
        "@ML2,2,3,4CC",
    ];
    let digests: std::collections::BTreeSet<u64> =
        tunes.iter().map(|mml| digest(playing(mml))).collect();
    assert_eq!(digests.len(), tunes.len());
}

/// Stored replays hold digests, so this value must never change.
#[test]
fn the_digest_is_frozen() {
    let program = r#"WAVSET 224,127,0,127,99,"[7F][FF00]":EFCSET 2:EFCON:BEEP 9,-100:TALK "A":BGMPLAY 1,7
        DIM S%[99]:S%[3]=5:PCMSTREAM S%:BGMPLAY "T200@224C8_G&G8 :1 @MP1,2,3,4 P9 E":WAIT 30
        BGMVOL 1,5:BGMSTOP 1,0.1:WAIT 9:SNDSTOP"#;
    assert_eq!(crate::programs::run(program).hardware.sound.digest(), 6_196_402_506_099_191_339);
}

#[test]
fn faults_have_a_place_and_a_reason() {
    let deep = "[".repeat(33);
    let crowded = "P1".repeat(1025);
    let cases = [
        ("CDZ", 2, "unknown command in channel 0"),
        ("C:5 ド", 4, "unknown command in channel 5"),
        ("C193", 1, "a length must be a number from 1 to 192"),
        ("C0", 1, "a length"),
        ("O9", 1, "O must be"),
        ("T", 1, "T must be"),
        ("V99999999999999999999", 1, "V must be"),
        ("@512", 1, "an instrument"),
        ("@D-129", 2, "@D must be"),
        ("@E1,2,3", 7, "expected \",\""),
        (":16", 1, "a channel"),
        ("$8=1", 1, "a variable"),
        ("L$0", 1, "L must be"),
        ("C4&8", 3, "unknown command"),
        ("C[V1]", 4, "a repeat needs a note or a rest"),
        ("C_[D]", 4, "a repeat needs a note or a rest"),
        ("C]", 1, "no matching ["),
        ("C[C:1]", 1, "no matching ]"),
        (&deep, 32, "more than 32 deep"),
        (&crowded, 2048, "no note or rest"),
        ("{A=C}{A=D}", 5, "macro A is defined twice"),
        ("{A=C}{a}", 5, "macro a is not defined"),
        ("{A={B}}{B={A}}{A}", 10, "macro A uses itself"),
        ("{A=:1}{A}", 3, "cannot change channel"),
        ("{A=CX}{A}", 4, "unknown command"),
        ("C{A=C", 1, "no matching }"),
    ];
    for (mml, position, reason) in cases {
        let error = Tune::parse(&units(mml)).unwrap_err();
        assert!(error.position == position && error.reason.contains(reason), "{mml}: {error}");
    }
}

#[test]
fn macros_that_multiply_are_refused() {
    for seed in ["", "C"] {
        let doubling: String =
            (1..60).map(|n| format!("{{M{n}={{M{0}}}{{M{0}}}}}", n - 1)).collect();
        let error = Tune::parse(&units(&format!("{{M0={seed}}}{doubling}{{M59}}"))).unwrap_err();
        assert!(error.reason.contains("with macros expanded"), "{error}");
    }
}

#[test]
fn an_awkward_tempo_does_not_drift() {
    // 97 quarter notes at T97 are a minute.
    let mut sound = playing("T97 [R192]4656");
    (0..3600).for_each(|_| sound.tick());
    assert!(sound.is_playing(0));
    sound.tick();
    assert!(!sound.is_playing(0));
}

#[test]
fn random_mml_is_refused_or_plays_within_bounds() {
    let words: Vec<&str> = "C D+ B192 A1.. R R64 N127 N0 N$0 & & _ _ [ ] ]2 ]$1 < <<<< >>>> ! ( )90 :1 :0 T512 T$2 L64 Q0 \
        V$0 P0 P127 @D-128 @128 @14 @30 @52 @151 @224 @380 @511 @$0 @E127,0,0,0 @E0,127,0,127 @ER @MP127,127,127,0 \
        @MA127,127,127,0 @ML127,127,9,1 @MOF $0=255 {A} {A=C_}"
        .split(' ')
        .collect();
    let (mut state, mut played) = (1_u64, 0);
    for _ in 0..600 {
        let mut word = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            words[(state >> 33) as usize % words.len()]
        };
        let mml = units(&format!("T400 L32 {}", (0..14).map(|_| word()).collect::<String>()));
        match Tune::parse(&mml) {
            Err(error) => assert!(error.position <= mml.len()),
            Ok(tune) => {
                let mut sound = silent();
                sound.define_tune(128, tune);
                sound.play(0, 128, 127);
                assert!(peak(&listen(sound, 8)) < 1.0);
                played += 1;
            }
        }
    }
    assert!(played > 100, "{played}");
}
