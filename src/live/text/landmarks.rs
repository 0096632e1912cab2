//! The few statements at which a running game is watched: the ways round and out of its loops, and
//! the statements that set a scene up.

use foldhash::HashSet;

use super::flow::{Place, invocations, name_of};
use super::structure::{Loop, LoopKind, loops};
use super::variables::statements;
use super::{entries, latches, scenes};
use crate::basic::tree::{Action, Invocation, MAIN, Program, Routine, Term};
use crate::basic::{Cue, Landmarks, Probe};

const WAITING: [&str; 5] = ["VSYNC", "WAIT", "INPUT", "LINPUT", "DIALOG"];
const READING_INPUT: [&str; 5] = ["BUTTON", "STICK", "STICKEX", "TOUCH", "INKEY$"];
const RANDOM: [&str; 2] = ["RND", "RNDF"];
const LOADING: [&str; 9] =
    ["LOAD", "ACLS", "XSCREEN", "BGCLR", "BGLOAD", "BGSCREEN", "BGMSET", "BGMSETD", "SPDEF"];

pub fn find(program: &Program) -> Landmarks {
    let mut landmarks: Landmarks =
        program.routines.iter().map(|routine| vec![None; routine.body.len()]).collect();
    let mut game_loops = Vec::new();
    let mut loop_starts = HashSet::default();
    for (index, routine) in program.routines[..program.own_routine_count()].iter().enumerate() {
        let mut loops = loops(routine);
        loop_starts.extend(loops.iter().map(|each| (index, each.body().start)));
        let waiting = StatementSet::of(routine, &loops, |action| calls(action, &WAITING));
        let calling = StatementSet::of(routine, &loops, calls_program_code);
        loops.retain(|&each| calling.is_met_in(each) || waiting.is_met_in(each));
        mark_loops(routine, &loops, &mut landmarks[index]);

        let is_game_loop =
            |each: &Loop| each.kind != LoopKind::For && (index == MAIN || waiting.is_met_in(*each));
        loops.retain(is_game_loop);
        game_loops.extend(loops.iter().map(|&each| (index, each)));
    }
    // A routine may begin with a loop, whose first statement runs in every pass.
    let outside_loops = |mut places: Vec<Place>| {
        places.retain(|place| !loop_starts.contains(place));
        places
    };
    let loading = statements(program).filter(|(_, action)| loads(action));
    let scene_changes = scenes::changes(program, &game_loops);
    let set_up_entries = entries::find(program, &game_loops);
    let inner_entries = entries::inner(program, &game_loops, &set_up_entries, &scene_changes);
    // Of several cues for one statement, the last counts.
    for (cue, places) in [
        (Cue::InnerEntry, outside_loops(inner_entries)),
        (Cue::Latch, outside_loops(latches::find(program))),
        (Cue::SceneChange, outside_loops(scene_changes)),
        (Cue::Loading, loading.map(|(place, _)| place).collect()),
        (Cue::Entry, outside_loops(set_up_entries)),
    ] {
        for (routine, statement) in places {
            landmarks[routine][statement] = Some(Probe::Load(cue));
        }
    }
    landmarks
}

/// Some of the statements among a routine's loops, in order. Loops made with GOTO can overlap by the
/// thousand, so it would take too long to read through each of them.
struct StatementSet(Vec<usize>);

impl StatementSet {
    fn of(routine: &Routine, loops: &[Loop], belongs: impl Fn(&Action) -> bool) -> Self {
        let start = loops.iter().map(|each| each.body().start).min().unwrap_or(0);
        let end = loops.iter().map(|each| each.body().end).max().unwrap_or(0);
        Self((start..end).filter(|&at| belongs(&routine.body[at].kind)).collect())
    }

    fn is_met_in(&self, each: Loop) -> bool {
        let first = self.0.partition_point(|&at| at < each.body().start);
        self.0.get(first).is_some_and(|at| each.body().contains(at))
    }
}

/// Every way out of a loop leads to a label, to a RETURN, or to the statement after a loop.
fn mark_loops(routine: &Routine, loops: &[Loop], probes: &mut [Option<Probe>]) {
    if loops.is_empty() {
        return;
    }
    for each in loops {
        probes[each.body().start] = Some(Probe::Position);
        probes[each.foot + 1] = Some(Probe::Position);
    }
    for label in routine.labels.values() {
        probes[label.statement] = Some(Probe::Position);
    }
    for (statement, probe) in routine.body.iter().zip(probes) {
        if let Action::Return(_) | Action::Leave = statement.kind {
            *probe = Some(Probe::Position);
        }
    }
}

pub fn loads(action: &Action) -> bool {
    let is_loading = |invocation: &Invocation| {
        let has_label = || {
            let is_text = |term: &Term| matches!(term, Term::Text(_));
            invocation.arguments.iter().any(|argument| argument.contains(&is_text))
        };
        name_of(&invocation.callee)
            .is_some_and(|name| LOADING.contains(&name) || name == "COPY" && has_label())
    };
    match action {
        Action::Read(_) => true,
        // With OUT, SPDEF only looks a template up.
        Action::Call(call, results) if is_one_of(call, &["SPDEF"]) => results.is_empty(),
        _ => invocations(action).any(is_loading),
    }
}

/// What a loop that waits is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A pause or an animation, such as a fade. No game can be played in it.
    Animation,
    /// Either play or, if it reads DATA in each pass, set-up that is spread over frames.
    PlayOrLoading,
    Play,
}

pub fn purpose(routine: &Routine, each: Loop) -> Purpose {
    if actions_in(routine, each).any(|action| calls(action, &READING_INPUT)) {
        return Purpose::Play;
    }
    match (each.kind, actions_in(routine, each).any(calls_program_code)) {
        (LoopKind::For, false) => Purpose::Animation,
        (LoopKind::For, true) | (_, false) => Purpose::PlayOrLoading,
        (_, true) => Purpose::Play,
    }
}

pub fn is_wait(action: &Action) -> bool {
    matches!(action, Action::Call(invocation, _) if is_one_of(invocation, &WAITING))
}

pub fn draws_random_numbers(action: &Action) -> bool {
    let is_draw = |term: &Term| matches!(term, Term::Call(call) if is_one_of(call, &RANDOM));
    action.expressions().into_iter().any(|expr| expr.contains(&is_draw))
}

/// How many calls of RND and RNDF a statement has.
pub fn count_draws(action: &Action) -> usize {
    invocations(action).filter(|call| is_one_of(call, &RANDOM)).count()
}

fn is_one_of(invocation: &Invocation, names: &[&str]) -> bool {
    name_of(&invocation.callee).is_some_and(|name| names.contains(&name))
}

pub fn waits(routine: &Routine, each: Loop) -> bool {
    actions_in(routine, each).any(|action| calls(action, &WAITING))
}

fn actions_in(routine: &Routine, each: Loop) -> impl Iterator<Item = &Action> {
    routine.body[each.body()].iter().map(|statement| &statement.kind)
}

fn calls(action: &Action, names: &[&str]) -> bool {
    invocations(action).any(|invocation| is_one_of(invocation, names))
}

/// Whether a statement calls anything but builtins.
fn calls_program_code(action: &Action) -> bool {
    let catalog = &crate::builtins::table().catalog;
    let is_builtin = |invocation: &Invocation| {
        name_of(&invocation.callee).is_some_and(|name| catalog.entry(name).is_some())
    };
    match action {
        Action::Gosub(_) | Action::On { is_gosub: true, .. } | Action::Callbacks(_) => true,
        _ => !invocations(action).all(is_builtin),
    }
}
