//! Finds where a stretch of set-up starts and ends in the new text.

use super::observation::paused_at;
use super::regions::is_dispatching;
use super::stretch::{End, Route};
use crate::basic::Region;
use crate::live::patcher::Patcher;
use crate::live::revision::Revisions;
use crate::machine::Machine;

/// The machine `old`, with which a stretch starts, at the same place in the new text.
pub fn find_start(
    route: &Route,
    old: &Machine,
    revisions: &Revisions,
    patcher: &mut Patcher,
) -> Option<Machine> {
    if route.is_start_up {
        Some(begin_again(old, revisions, patcher))
    } else if route.end.is_branch() {
        patch_in_branch(old, find_end(route, old, revisions)?.region(), patcher)
    } else {
        patch_paused(old, revisions, patcher)
    }
}

/// A machine that has yet to run its first statement, with the new text.
fn begin_again(old: &Machine, revisions: &Revisions, patcher: &Patcher) -> Machine {
    let mut machine = old.clone();
    patcher.follow_files(&mut machine);
    let slot = old.vm.running_slot();
    if let Some(matching) = revisions.matching(slot) {
        machine.vm.start_program(slot, matching.new.clone());
    }
    machine
}

/// A paused machine on the new text. It will also run what has been inserted just before its place.
pub fn patch_paused(
    old: &Machine,
    revisions: &Revisions,
    patcher: &mut Patcher,
) -> Option<Machine> {
    let mut machine = patcher.patch(old).ok()?;
    if let (Some(place), Some(crossing)) = (paused_at(old), old.vm.crossing()) {
        let arrival = if crossing.is_by_goto {
            revisions.find_statement(place)
        } else {
            revisions.find_arrival(place)
        };
        machine.vm.move_pause_to(arrival?.statement);
    }
    Some(machine)
}

/// A machine on the new text that is at the start of a branch, if it was paused at the start of the
/// old one. It may also be further on in the branch, at the start of a frame.
fn patch_in_branch(old: &Machine, branch: &Region, patcher: &mut Patcher) -> Option<Machine> {
    let mut machine = patcher.patch(old).ok()?;
    machine.vm.move_pause_to(branch.statements.start);
    branch.contains(&machine.vm.stack()).then_some(machine)
}

/// The way that a stretch takes in the new text, if it has this end. `revisions` are those of its start.
pub fn find_route(route: &Route, end: End, revisions: &Revisions) -> Route {
    Route {
        cue_stack: revisions.find_stack(&route.cue_stack).unwrap_or_default(),
        from: find_loop_left(route, revisions),
        exit: route.exit.and_then(|exit| revisions.find_statement(exit)),
        end,
        ..*route
    }
}

/// The new version of the loop that the game was in before a stretch.
pub fn find_loop_left(route: &Route, revisions: &Revisions) -> Option<Region> {
    revisions.find_loop(route.from.as_ref()?)
}

/// Where a stretch ends in the new text. `old` has the old text.
pub fn find_end(route: &Route, old: &Machine, revisions: &Revisions) -> Option<End> {
    match &route.end {
        End::AtLoop(region) => revisions.find_loop(region).map(End::AtLoop),
        End::AtStatement(region) => revisions.find_lone_statement(region).map(End::AtStatement),
        End::AfterBranch(region) if route.is_call() || is_dispatching(&old.vm, region) => {
            revisions.find_lone_statement(region).map(End::AfterBranch)
        }
        End::AfterBranch(region) => {
            let anchor = route.cue_stack.get(region.depth()).copied();
            revisions.find_branch(region, anchor).map(End::AfterBranch)
        }
    }
}
