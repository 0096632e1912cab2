//! What must hold of the VM for every program: optimising, tracing and cloning change nothing.

use egao::basic::Options;
use egao::cart::{Cart, Speed};
use egao::chips::input::Input;
use egao::machine::{Machine, Setup, Status};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::generator;
use crate::programs::console;

const MOST_FRAMES: u64 = 150;

/// `SEEDS=100000 cargo test --release vm_properties` tries more.
pub fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(default, |seeds| seeds.parse().unwrap())
}

/// The small budget of a 3DS ends frames in the middle of loops and calls.
pub fn start(program: &str, options: Options) -> Machine {
    Machine::new(
        &Cart::from_text(program),
        &Setup { speed: Some(Speed::Old3ds), options, ..Setup::default() },
    )
}

/// All that a program could tell of itself.
pub fn state(machine: &Machine) -> String {
    if let Status::Failed(error) = machine.status() {
        return format!("{}\n{:?} on line {}", console(machine), error.kind, error.location.line());
    }
    let globals =
        Vec::from_iter(machine.vm.globals(0).map(|(name, it)| (name, machine.vm.view(it))));
    let locals: Vec<_> = machine.vm.call_stack().map(|activation| activation.locals).collect();
    let (work, free) = (machine.work(), machine.vm.heap().free_bytes());
    format!(
        "{}\n{:?}, work {work}, {free} bytes free\n{globals:?}\n{locals:?}",
        console(machine),
        machine.status()
    )
}

#[test]
fn typed_and_fused_code_gives_the_same_results_and_work_as_plain_code() {
    check_optimising(generator::program, seeds(300));
}

#[test]
fn runs_of_passes_and_joined_comparisons_give_the_same_results_and_work_as_plain_code() {
    check_optimising(generator::list_program, seeds(100));
}

#[test]
fn quick_behaviours_take_just_the_arguments_that_their_builtins_checks_pass() {
    check_optimising(program_with_quick_call, seeds(400));
}

/// One call on an animated sprite or layer, now and then with an odd argument. What it did is then read back.
fn program_with_quick_call(seed: u64) -> String {
    const FORMS: [&str; 7] = [
        "_OFS 1,3,4",
        "_OFS 1,3,4,5",
        "_OFS 1,,4,",
        "_OFS 1 OUT A,B",
        "_OFS 1 OUT A,B,C",
        "_VAR 1,7,3",
        "A=_VAR(1,7)",
    ];
    const ODD: [&str; 12] = [
        "0",
        "1.7",
        "-0.5",
        "-1",
        "8",
        "512",
        "-256.5",
        "1025",
        "1E99",
        "EXP(999)*0",
        "\"S\"",
        "-257",
    ];
    let mut random = Random::seed_from_u64(seed);
    let mut call = String::new();
    for character in FORMS.choose(&mut random).unwrap().chars() {
        if character.is_ascii_digit() && random.random_ratio(1, 4) {
            call += ODD.choose(&mut random).unwrap();
        } else {
            call.push(character);
        }
    }
    let program = format!(
        "SPSET 1,0:_ANIM 1,\"XY\",-9,90,45:_ANIM 1,\"Z\",-9,9:_ANIM 1,\"V\",-9,9:VSYNC 2\n{call}\n\
         VSYNC:_OFS 1 OUT X,Y,Z:RUNNING=_CHK(1):CALL \"_VAR\",1,7 OUT V"
    );
    program.replace('_', ["SP", "BG"].choose(&mut random).unwrap())
}

fn check_optimising(generate: fn(u64) -> String, seeds: std::ops::Range<u64>) {
    let mut ended = 0;
    for seed in seeds.clone() {
        let program = generate(seed);
        let mut machines = [(false, false), (true, false), (true, true)]
            .map(|(optimise, trace)| start(&program, Options { optimise, trace }));
        assert!(
            machines[0].is_running(),
            "seed {seed} does not compile: {}\n{program}",
            state(&machines[0])
        );
        while machines[0].is_running() && machines[0].frame() < MOST_FRAMES {
            for machine in &mut machines {
                machine.step(&Input::default());
            }
            let [plain, typed, traced] = machines.each_ref().map(state);
            assert!(
                plain == typed && typed == traced,
                "seed {seed}:\n{program}\nplain: {plain}\n\ntyped: {typed}\n\ntraced: {traced}"
            );
        }
        ended += u64::from(matches!(machines[0].status(), Status::Ended));
    }
    assert!(ended > seeds.end / 2, "only {ended} programs ran to their end");
}

#[test]
fn a_clone_from_any_frame_runs_on_as_the_original_does() {
    let mut inside_nested_calls = 0;
    for seed in seeds(40) {
        let mut machine = start(&generator::program(seed), Options::default());
        let (mut clones, mut states) = (Vec::new(), Vec::new());
        while machine.is_running() && machine.frame() < 40 {
            clones.push(machine.clone());
            inside_nested_calls += usize::from(machine.vm.call_stack().count() > 2);
            machine.step(&Input::default());
            states.push(state(&machine));
        }
        for (frame, mut clone) in clones.into_iter().enumerate() {
            for wanted in &states[frame..] {
                clone.step(&Input::default());
                assert_eq!(&state(&clone), wanted, "seed {seed}, cloned at frame {frame}");
            }
        }
    }
    assert!(
        inside_nested_calls > 100,
        "only {inside_nested_calls} clones were inside nested calls"
    );
}

#[test]
fn memory_is_freed_with_its_last_holder() {
    let mut ended = 0;
    for seed in seeds(100) {
        let mut machine = start(&generator::program(seed), Options::default());
        while machine.is_running() && machine.frame() < 10 * MOST_FRAMES {
            machine.step(&Input::default());
        }
        if let Status::Ended = machine.status() {
            machine
                .execute(
                    r#"DIM Z[0],Z$[0]:N%=Z:F=Z:G=Z:M%=Z:P=Z:DOWN%=Z:DOWN#=Z:W$=Z$:S$="":T$="""#,
                )
                .unwrap();
            assert_eq!(machine.vm.heap().free_bytes(), egao::basic::MEMORY, "seed {seed}");
            ended += 1;
        }
    }
    assert!(ended > seeds(100).end / 2, "only {ended} programs ran to their end");
}
