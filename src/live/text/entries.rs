//! Finds the DEFs and subroutines that set a scene up. They are set-up code even when play calls them.

use std::ops::Range;

use foldhash::HashSet;

use super::flow::{Place, callees};
use super::landmarks::waits;
use super::structure::{Loop, branch_around, branch_depths, called_part};
use crate::basic::tree::{Action, Program, Routine};

/// The search for inner entries stops after so many loops, changes of scene or calls. Each may take a
/// walk through all the main code.
const MOST_SEARCHES: usize = 200;

/// The first statements of the routines that are called before a game loop. Each of the game's
/// loops comes with the index of its routine, in the order of routines and heads.
pub fn find(program: &Program, game_loops: &[(usize, Loop)]) -> Vec<Place> {
    let mut entries = Vec::new();
    for (index, routine) in program.routines[..program.own_routine_count()].iter().enumerate() {
        if routine.name.as_deref().is_some_and(is_scene_handler) {
            entries.push((index, 0));
        }
    }
    for of_routine in game_loops.chunk_by(|a, b| a.0 == b.0) {
        let index = of_routine[0].0;
        let loops = Vec::from_iter(of_routine.iter().map(|&(_, each)| each));
        let before = before_game_loops(&program.routines[index], &loops);
        entries.extend(called_by(program, index, before));
    }
    entries
}

/// The DEFs by which `scenes.prg` and `cards.prg` change the scene.
fn is_scene_handler(name: &str) -> bool {
    name.ends_with("_ENTER") || name.ends_with("_LEAVE") || name.starts_with("OPEN_")
}

/// The statements that come before a routine's last game loop, and are no part of a pass of play.
fn before_game_loops(routine: &Routine, game_loops: &[Loop]) -> Vec<usize> {
    let mut statements = Vec::new();
    let mut start = 0;
    for (number, each) in game_loops.iter().enumerate() {
        statements.extend(start..each.head);
        start = match game_loops.get(number + 1).filter(|next| next.head < each.foot) {
            // What comes before an inner loop that only a branch leads to, such as a pause, is play.
            Some(inner) => branch_around(routine, inner.head, each.body().start)
                .map_or(each.head, |branch| branch.start),
            None => each.foot + 1,
        };
    }
    statements
}

/// The first statements of the other routines that are sure to be called when a scene is set up: by
/// one of the `entries`, by a change of scene, or by a loop that goes from one game loop to the next.
pub fn inner(
    program: &Program,
    game_loops: &[(usize, Loop)],
    entries: &[Place],
    scene_changes: &[Place],
) -> Vec<Place> {
    let holds_game_loop = |entry: &Place| {
        let part = called_part(program, *entry);
        let first =
            game_loops.partition_point(|(index, each)| (*index, each.head) < (entry.0, part.start));
        game_loops
            .get(first)
            .is_some_and(|(index, each)| *index == entry.0 && part.contains(&each.head))
    };
    let mut pending = entries.to_vec();
    for &(index, each) in game_loops.iter().take(MOST_SEARCHES) {
        if waits(&program.routines[index], each) {
            continue;
        }
        let called = always_called(program, index, each.body());
        if called.iter().take(MOST_SEARCHES).any(holds_game_loop) {
            pending.extend(called);
        }
    }
    for &place @ (index, statement) in scene_changes.iter().take(MOST_SEARCHES) {
        let branch = branch_around(&program.routines[index], statement, 0);
        let branch = branch.unwrap_or_else(|| called_part(program, place));
        pending.extend(always_called(program, index, branch));
    }

    let mut found = HashSet::default();
    while let Some(entry @ (index, statement)) = pending.pop()
        && found.len() < MOST_SEARCHES
    {
        // What a library calls in turn is its own machinery, which play uses just as much.
        let offset = program.routines[index].body[statement].at as usize;
        let is_included = program.source.origin(offset).0 != 0;
        if found.insert(entry) && !is_included && !holds_game_loop(&entry) {
            pending.extend(always_called(
                program,
                index,
                statement..called_part(program, entry).end,
            ));
        }
    }
    Vec::from_iter(found)
}

/// What the commands among some statements call, apart from the commands that are under an IF.
fn always_called(program: &Program, index: usize, statements: Range<usize>) -> Vec<Place> {
    let depths = branch_depths(&program.routines[index], statements.clone());
    let outside_ifs = statements.zip(depths).filter(|&(_, depth)| depth == 0);
    called_by(program, index, outside_ifs.map(|(statement, _)| statement))
}

/// What the commands and GOSUBs among some statements of a routine call.
fn called_by(
    program: &Program,
    index: usize,
    statements: impl IntoIterator<Item = usize>,
) -> Vec<Place> {
    let body = &program.routines[index].body;
    let is_command = |&at: &usize| matches!(body[at].kind, Action::Call(..) | Action::Gosub(_));
    let commands = statements.into_iter().filter(is_command);
    commands.flat_map(|at| callees(program, (index, at))).collect()
}
