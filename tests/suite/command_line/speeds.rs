//! The slow speeds, against the passes a second that have been published for real hardware.

use crate::sandbox::Sandbox;

#[test]
fn each_published_loop_is_within_a_quarter_at_both_speeds() {
    for (body, on_3ds, on_new_3ds) in [
        ("A=A+1", 155_888.0, 514_264.0),
        ("K=126-C MOD 94:LOCATE 0,0:PRINT CHR$(K)", 22_355.0, 85_423.0),
        ("K=126-C MOD 94:LOCATE 0,0:PRINT CHR$(K);", 22_355.0, 85_423.0),
        ("SPOFS 0,C MOD 400,100", 71_837.0, 261_916.0),
    ] {
        for count in ["C=C+1", "INC C"] {
            let program = format!(
                "SPSET 0,0:VSYNC:T=MAINCNT\nWHILE MAINCNT-T<60\n{body}\n{count}\nWEND\nCLS:?C"
            );
            let sandbox = Sandbox::with(&[("loop.prg", &program)]);
            for (speed, published) in [("3ds", on_3ds), ("new3ds", on_new_3ds)] {
                let console = &sandbox.json(&format!("loop.prg --speed {speed}"))["console"];
                let passes: f64 = console.as_str().unwrap().parse().unwrap();
                let share = passes / published;
                assert!((0.75..=1.25).contains(&share), "{body}:{count} at {speed}: {share}");
            }
        }
    }
}

/// The first release recorded these on a program that shows how much it gets done in each frame.
#[test]
fn a_version_1_replay_keeps_its_budget_even_when_it_is_recorded_again() {
    let sandbox = Sandbox::with(&[]);
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/budgets-1");
    for file in std::fs::read_dir(frozen).unwrap().map(Result::unwrap) {
        sandbox.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    sandbox.egao("test").says(0, &["3 passed"]);

    sandbox.egao("run new3ds.replay --headless --record again.replay").says(0, &[]);
    assert!(sandbox.picture("again.replay.png") == sandbox.picture("new3ds.replay.png"));
    sandbox.egao("test again.replay").says(0, &[]);

    for (speed, status) in [("fast", 0), ("new3ds", 1), ("3ds", 1)] {
        let name = format!("{speed}.replay");
        sandbox.write(&name, sandbox.read(&name).replace("egao-replay 1", "egao-replay 2"));
        sandbox.egao(&format!("test {name}")).says(status, &[]);
    }
    sandbox
        .egao("test 3ds.replay")
        .says(1, &["an older egao, 0.1.0, recorded this", "CHANGELOG.md"]);
}
