//! The pass of its loop that the game is in the middle of.
//!
//! The game goes on after its wait, so the lines above the wait have run on the old text and those
//! below will run on the new. That is sound unless the edit has made the one depend on the other.

use std::rc::Rc;

use foldhash::HashSet;

use super::meanings::census::Versions;
use super::patcher::Patcher;
use super::revision::Revisions;
use super::set_up::{Inputs, Journal, Rebased, Run, SharedMachine, location};
use super::task::pause;
use super::text::flow::{Place, action_in, with_callees};
use super::text::structure::called_part;
use super::text::variables::{Variable, assigned, mentioned};
use super::{Edit, Refusal};
use crate::basic::{Error, Region, SLOTS, StatementId, Status, Vm};
use crate::chips::input::Input;
use crate::machine::Machine;
use crate::merge::{Change, Part};

/// A trial lasts until the program has run in this many frames: the rest of its pass, and one more.
const TRIAL_RUNS: usize = 2;
const MOST_TRIAL_FRAMES: usize = 120;

pub struct Pass<'a> {
    /// The game before the edit.
    pub game: &'a Machine,
    /// In the new text.
    pub present_loop: Option<&'a Region>,
    pub edit: &'a Edit,
    pub journal: &'a Journal,
    pub rebased: &'a Rebased,
    pub inputs: &'a Inputs,
}

impl Pass<'_> {
    /// The machine to play on with. It is `merged`, if that can finish its pass. Otherwise the edit
    /// is made at the top of the pass instead.
    pub async fn settle(
        &self,
        mut merged: Machine,
        patcher: &mut Patcher,
    ) -> Result<Machine, Refusal> {
        let revisions = patcher.revisions(self.game)?;
        let is_split = |region| is_split(&self.game.vm, &merged.vm, region, &revisions);
        let objection = if self.present_loop.is_some_and(is_split) {
            Refusal::NeedsSkippedLines(location(&merged.vm))
        } else if let Some(error) = new_error(self.game, &mut merged, self.inputs).await {
            Refusal::WouldFail(error)
        } else {
            return Ok(merged);
        };
        let Some(mut redone) = self.run_again(patcher).await else { return Err(objection) };
        if let Some(error) = new_error(self.game, &mut redone, self.inputs).await {
            return Err(Refusal::WouldFail(error));
        }
        let is_in_loop = self.present_loop.is_some_and(|it| it.contains(&redone.vm.stack()));
        if is_in_loop && redone.is_running() { Ok(redone) } else { Err(objection) }
    }

    /// The kept sprites that the game is about to move as the edit has, since it works their places
    /// out anew in each pass. Nothing of the edit is lost on those.
    pub async fn following_sprites(&self, merged: &Machine, kept: &[Part]) -> Vec<Part> {
        let move_by_edit = |number| self.rebased.changes().find_map(|it| sprite_move(it, number));
        let moves = Vec::from_iter(kept.iter().filter_map(|part| match *part {
            Part::Sprite(number) => Some((number, move_by_edit(number)?)),
            _ => None,
        }));
        if moves.is_empty() {
            return Vec::new();
        }
        let held = held_input(self.game, self.inputs);
        let old_trial = play_on(self.game.clone(), &held).await;
        let trial = play_on(merged.clone(), &held).await;
        let follows = |&(number, [edit_x, edit_y]): &(usize, [f64; 2])| {
            // The match is loose, since an animation that starts again may be at another step.
            let is_alike = |[x, y]: [f64; 2]| {
                (x - edit_x).abs() + (y - edit_y).abs() < (edit_x.abs() + edit_y.abs()) / 2.0
            };
            sprite_move(Change::new(&old_trial, &trial), number).is_some_and(is_alike)
        };
        moves.into_iter().filter(follows).map(|(number, _)| Part::Sprite(number)).collect()
    }

    /// A page on which the edit has drawn only a part of some shape, such as a wider brick where the game
    /// has erased the narrow one. That is no matter if the game is about to draw the page again.
    pub async fn torn_page(&self, merged: &Machine, changed: &[Part]) -> Option<usize> {
        for part in changed {
            let &Part::Page(number) = part else { continue };
            let mut tears = Vec::new();
            for Change { base, theirs } in self.rebased.changes() {
                let machines = Versions { base, theirs, live: self.game, merged };
                tears.extend(machines.map(|it| &it.hardware.video.pages[number]).tears());
            }
            if tears.is_empty() {
                continue;
            }
            let trial = play_on(merged.clone(), &held_input(self.game, self.inputs)).await;
            let [now, soon] = [merged, &trial].map(|it| it.hardware.video.pages[number].pixels());
            if tears.iter().any(|tear| tear.iter().all(|&pixel| soon[pixel] == now[pixel])) {
                return Some(number);
            }
        }
        None
    }

    /// The game as it would be now, had the edit been made at the top of the pass.
    async fn run_again(&self, patcher: &mut Patcher) -> Option<Machine> {
        let first_statement = self.present_loop?.statements.start;
        let frame = self.game.frame();
        if self.edit.top_of_pass.get().is_none() {
            let found = self.journal.top_of_pass(frame, self.inputs).await?;
            self.edit.top_of_pass.get_or_init(|| SharedMachine::new(found));
        }
        let top = &self.edit.top_of_pass.get()?.machine;
        let mut machine = patcher.patch(top).ok()?;
        machine.vm.move_pause_to(first_statement);
        self.rebased.merge_into(top, &mut machine, patcher).ok()?;
        Some(Run::up_to(frame, machine, self.inputs).finish().await)
    }
}

/// Whether new lines below the wait use a variable that new lines above it should have assigned.
/// `patched` is `game` on the new text, and is in `present_loop`.
fn is_split(game: &Vm, patched: &Vm, present_loop: &Region, revisions: &Revisions) -> bool {
    let stack = patched.stack();
    let in_pass = &stack[present_loop.depth()..];
    let parameters = |vm: &Vm, id: &StatementId| {
        vm.program(id.slot).map(|program| program.routines[id.routine].header.parameters)
    };
    let mut calls = game.stack().into_iter().zip(&stack).skip(present_loop.depth() + 1);
    calls.any(|(old, new)| parameters(game, &old) != parameters(patched, new))
        || (0..SLOTS).any(|slot| is_split_in(slot, in_pass, present_loop, revisions))
}

fn is_split_in(slot: usize, stack: &[StatementId], outer: &Region, revisions: &Revisions) -> bool {
    let (Some(matching), Some(changes)) = (revisions.matching(slot), revisions.changes(slot))
    else {
        return false;
    };
    if changes.written.len() < 2 {
        return false;
    }
    let program = &matching.new;
    let mut above = HashSet::default();
    let mut below = HashSet::default();
    for (depth, id) in stack.iter().enumerate().filter(|(_, id)| id.slot == slot) {
        let scope = match depth {
            0 => outer.statements.clone(),
            _ => called_part(program, (id.routine, id.statement)),
        };
        above.extend(with_callees(program, id.routine, scope.start..id.statement));
        below.extend(with_callees(program, id.routine, id.statement + 1..scope.end));
    }
    let action = |&place: &Place| action_in(program, place);
    // A call that has returned has taken its locals with it.
    let lasts = |variable: &Variable| match *variable {
        Variable::Global(_) => true,
        Variable::Local { routine, .. } => stack.iter().any(|id| id.routine == routine),
    };
    let skipped = changes.written.intersection(&above);
    let unassigned: HashSet<Variable> =
        skipped.flat_map(|place| assigned(place.0, action(place))).filter(lasts).collect();
    let coming = changes.written.intersection(&below);
    let mut used = coming.flat_map(|place| mentioned(place.0, action(place).expressions()));
    used.any(|variable| unassigned.contains(&variable))
}

/// How far a sprite that shows in both machines has moved from one to the other, if it has.
fn sprite_move(change: Change<Machine>, number: usize) -> Option<[f64; 2]> {
    let Change { base, theirs } = change.of(|machine| &machine.hardware.video.screens);
    base.iter().zip(theirs).find_map(|(before, after)| {
        let (before, after) = (before.sprites.get(number)?, after.sprites.get(number)?);
        let has_moved = before.visible && after.visible && before.position != after.position;
        has_moved.then(|| [0, 1].map(|axis| after.position[axis] - before.position[axis]))
    })
}

/// Later inputs may not be known yet, and a merge must give the same result when they are.
fn held_input(game: &Machine, inputs: &Inputs) -> Input {
    Input { typed: Vec::new(), ..inputs(game.frame().saturating_sub(1)) }
}

/// The error that the edited game would meet at once, unless the old game would meet one too.
async fn new_error(game: &Machine, merged: &mut Machine, inputs: &Inputs) -> Option<Rc<Error>> {
    let held = held_input(game, inputs);
    let trial = play_on(merged.clone(), &held).await;
    merged.vm.share_functions_of(&trial.vm);
    let Status::Failed(error) = trial.status() else { return None };
    let old_trial = play_on(game.clone(), &held).await;
    (!matches!(old_trial.status(), Status::Failed(_))).then(|| error.clone())
}

async fn play_on(mut machine: Machine, input: &Input) -> Machine {
    let mut runs = 0;
    for _ in 0..MOST_TRIAL_FRAMES {
        if runs == TRIAL_RUNS || !machine.is_running() {
            break;
        }
        let work_before = machine.work();
        machine.step(input);
        runs += usize::from(machine.work() != work_before);
        pause().await;
    }
    machine
}
