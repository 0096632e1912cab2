//! Puts an edit's text and files into machines: the running game, and the copies that run set-up again.

use std::rc::Rc;

use foldhash::HashSet;

use super::changes::{Changes, is_another_program, renamed_globals, variable_name};
use super::matching::Matching;
use super::text::flow::{Place, still_reachable};
use super::{Edit, Refusal};
use crate::basic::tree::{Action, Program};
use crate::basic::{
    Coverage, Exceptions, Moves, Region, SLOTS, Source, StatementId, VariableName, Vm,
};
use crate::cart::{Files, Slot};
use crate::machine::Machine;
use crate::merge::{Change, Report};

pub struct Patcher {
    edit: Rc<Edit>,
    /// Each program that has been met so far, so that it is parsed and matched once.
    programs: Vec<KnownProgram>,
    /// The running game's slots before and after the edit, so that copies can share the new text.
    slots: Vec<(Slot, Slot)>,
    overridden: HashSet<VariableName>,
}

struct KnownProgram {
    slot: usize,
    source: Rc<Source>,
    /// `None` if the edit leaves it as it is.
    revision: Option<Rc<Revision>>,
}

struct Revision {
    matching: Matching,
    changes: Changes,
}

/// What the edit does to the program in each slot of one machine.
pub struct Revisions([Option<Rc<Revision>>; SLOTS]);

/// A stretch of set-up as it ended on the old text and on the new.
#[derive(Clone, Copy)]
pub struct SetUpChange<'a> {
    pub machines: Change<'a, Machine>,
    /// Those of the base.
    pub revisions: &'a Revisions,
}

impl Patcher {
    /// Compiles the new text, as far as the running game has programs that it changes.
    pub fn new(edit: Rc<Edit>, game: &Machine) -> Result<Patcher, Refusal> {
        let before = &game.hardware.files;
        let mut after = before.clone();
        after.follow(&edit.store);
        let slots = before.slots.iter().cloned().zip(after.slots).collect();
        let mut patcher =
            Patcher { edit, programs: Vec::new(), slots, overridden: HashSet::default() };
        let revisions = patcher.revisions(game)?;
        if let Some(matching) = revisions.matching(game.vm.running_slot())
            && is_another_program(&matching.old, &matching.new)
        {
            return Err(Refusal::AnotherProgram);
        }
        Ok(patcher)
    }

    pub fn revisions(&mut self, machine: &Machine) -> Result<Revisions, Refusal> {
        let mut revisions = Revisions(Default::default());
        for slot in 0..SLOTS {
            let Some(old) = machine.vm.program(slot) else { continue };
            let is_it = |known: &&KnownProgram| {
                known.slot == slot && have_same_text(&known.source, &old.source)
            };
            revisions.0[slot] = match self.programs.iter().find(is_it) {
                Some(known) => known.revision.clone(),
                None => self.revise(machine, slot, old)?,
            };
        }
        Ok(revisions)
    }

    fn revise(
        &mut self,
        machine: &Machine,
        slot: usize,
        old: &Program,
    ) -> Result<Option<Rc<Revision>>, Refusal> {
        let mut files = machine.hardware.files.clone();
        // A slot that the program has rewritten or reloaded since it was compiled is its own business.
        let is_as_compiled = files.source(slot).is_ok_and(|now| now.text() == old.source.text());
        let mut revision = None;
        if is_as_compiled {
            self.share_slots(&mut files);
            files.follow(&self.edit.store);
            let source = files.source(slot)?;
            if source.text() != old.source.text() {
                let matching = Matching::new(old.clone(), machine.vm.parse(slot, source)?);
                let changes = Changes::between(&matching.old, &matching.new, slot);
                revision = Some(Rc::new(Revision { matching, changes }));
            }
        }
        self.programs.push(KnownProgram {
            slot,
            source: old.source.clone(),
            revision: revision.clone(),
        });
        Ok(revision)
    }

    fn share_slots(&self, files: &mut Files) {
        for (slot, (before, after)) in files.slots.iter_mut().zip(&self.slots) {
            if slot == before {
                slot.clone_from(after);
            }
        }
    }

    /// Gives a machine the new files, and leaves its compiled programs as they are.
    pub fn follow_files(&self, machine: &mut Machine) {
        self.share_slots(&mut machine.hardware.files);
        machine.hardware.follow(&self.edit.store);
    }

    /// A copy of a machine that has the new files, and is at the same place in the new text.
    pub fn patch(&mut self, machine: &Machine) -> Result<Machine, Refusal> {
        let revisions = self.revisions(machine)?;
        let mut patched = machine.clone();
        self.follow_files(&mut patched);
        for slot in 0..SLOTS {
            if let Some(matching) = revisions.matching(slot) {
                replace_program(&mut patched.vm, slot, matching)?;
            }
        }
        Ok(patched)
    }

    /// Finds the variables whose own assignments were edited, on lines that cannot run again.
    /// `game` is the running game, and `patched` is that game on the new text.
    pub fn find_overrides(&mut self, game: &Machine, patched: &Machine) -> Result<(), Refusal> {
        let stack = patched.vm.stack();
        for (slot, revision) in self.revisions(game)?.0.iter().enumerate() {
            let Some(revision) = revision.as_ref().filter(|it| !it.changes.assignments.is_empty())
            else {
                continue;
            };
            let in_slot = stack.iter().filter(|id| id.slot == slot);
            let pending: Vec<Place> = in_slot.map(|id| (id.routine, id.statement)).collect();
            let reachable = still_reachable(&revision.matching.new, &pending);
            let past =
                revision.changes.assignments.iter().filter(|(at, _)| !reachable.contains(at));
            self.overridden.extend(past.map(|(_, name)| name.clone()));
        }
        Ok(())
    }

    /// Variables are matched by name, so a renamed one has only what set-up gives it. That is no
    /// loss unless the game had given it something else.
    pub fn refuse_lossy_renames(
        &mut self,
        game: &Machine,
        merged: &Machine,
    ) -> Result<(), Refusal> {
        let revisions = self.revisions(game)?;
        let Some(matching) = revisions.matching(game.vm.running_slot()) else { return Ok(()) };
        let value = |machine: &Machine, name: &str| machine.evaluate(name).ok().map(|it| it.text);
        for (old, new) in renamed_globals(&matching.old, &matching.new) {
            if value(game, &old) != value(merged, &new) {
                return Err(Refusal::RenameLosesValue { old, new });
            }
        }
        Ok(())
    }

    /// Whether set-up code that ran these statements, from one machine to another, might now do
    /// something else.
    pub fn may_affect(
        &mut self,
        ends: [&Machine; 2],
        coverage: &Coverage,
    ) -> Result<bool, Refusal> {
        let mut sources = Vec::new();
        for machine in ends {
            let revisions = self.revisions(machine)?;
            if revisions.0.iter().flatten().any(|revision| revision.changes.may_affect(coverage)) {
                return Ok(true);
            }
            let programs = (0..SLOTS).filter_map(|slot| machine.vm.program(slot));
            sources.extend(programs.flat_map(|program| program.source.files()));
        }
        let is_code = |path: &str| sources.iter().any(|file| file.name == path);
        Ok(!self.edit.changed_files().all(is_code))
    }

    /// Merges a change to set-up into `patched`, which is `old` on the new text.
    pub fn merge(
        &self,
        old: &Machine,
        patched: &mut Machine,
        change: SetUpChange,
    ) -> Result<Report, Refusal> {
        let vms = change.machines.of(|machine| &machine.vm);
        adopt_programs(&old.vm, &mut patched.vm, vms)?;
        let mut report = Report::default();
        let exceptions = Exceptions {
            overridden: self.overridden.clone(),
            reserved: loop_counters(&patched.vm),
        };
        patched.vm.merge(vms, &exceptions, &mut report)?;
        patched.hardware.merge(change.machines.of(|machine| &machine.hardware), &mut report)?;

        let mut position = vms.base.read_position();
        if let Some(matching) = change.revisions.matching(position.slot) {
            position.index = matching.datum(position.index);
        }
        let their_position = vms.theirs.read_position();
        patched.vm.merge_read_position(Change::new(&position, &their_position), &mut report);
        Ok(report)
    }
}

fn have_same_text(a: &Rc<Source>, b: &Rc<Source>) -> bool {
    Rc::ptr_eq(a, b) || a.text() == b.text()
}

fn replace_program(vm: &mut Vm, slot: usize, matching: &Matching) -> Result<(), Refusal> {
    vm.replace_program(slot, matching.new.clone(), matching).map_err(Refusal::PositionInDoubt)
}

/// Takes the programs that set-up now compiles with USE or EXEC, in place of others or of none.
fn adopt_programs(old: &Vm, patched: &mut Vm, change: Change<Vm>) -> Result<(), Refusal> {
    for slot in 0..SLOTS {
        let is_same = |a: &Vm, b: &Vm| match (a.program(slot), b.program(slot)) {
            (Some(a), Some(b)) => have_same_text(&a.source, &b.source),
            (a, b) => a.is_none() && b.is_none(),
        };
        if let Some(theirs) = change.theirs.program(slot)
            && !is_same(patched, change.theirs)
            && is_same(old, change.base)
        {
            let ours = patched.program(slot).unwrap_or(theirs).clone();
            replace_program(patched, slot, &Matching::new(ours, theirs.clone()))?;
        }
    }
    Ok(())
}

/// The counters of the FOR loops that the program is in. Set-up code often uses the same ones.
fn loop_counters(vm: &Vm) -> HashSet<VariableName> {
    let mut counters = HashSet::default();
    for StatementId { slot, routine, statement } in vm.stack() {
        let Some(program) = vm.program(slot) else { continue };
        let routine = &program.routines[routine];
        for earlier in &routine.body[..statement] {
            if let Action::For(head, _, next) = &earlier.kind
                && statement <= *next
                && let Some(counter) = head.counter.variable()
            {
                counters.insert(variable_name(program, routine, slot, counter));
            }
        }
    }
    counters
}

impl Revisions {
    pub fn matching(&self, slot: usize) -> Option<&Matching> {
        self.0[slot].as_ref().map(|revision| &revision.matching)
    }

    pub fn find_statement(&self, id: StatementId) -> Option<StatementId> {
        let Some(matching) = self.matching(id.slot) else { return Some(id) };
        let (routine, statement) = matching.find_statement(id.routine, id.statement)?;
        Some(StatementId { routine, statement, ..id })
    }

    /// See [`Matching::find_arrival`].
    pub fn find_arrival(&self, id: StatementId) -> Option<StatementId> {
        let Some(matching) = self.matching(id.slot) else { return Some(id) };
        let (routine, statement) = matching.find_arrival(id.routine, id.statement)?;
        Some(StatementId { routine, statement, ..id })
    }

    pub fn find_callers(&self, region: &Region) -> Option<Vec<StatementId>> {
        region.callers.iter().map(|&caller| self.find_statement(caller)).collect()
    }

    /// The new version of a region that is the body of a loop.
    pub fn find_loop(&self, region: &Region) -> Option<Region> {
        let (routine, statements) = match self.matching(region.slot) {
            Some(matching) => matching.find_loop(region.routine, &region.statements)?,
            None => (region.routine, region.statements.clone()),
        };
        Some(Region { callers: self.find_callers(region)?, slot: region.slot, routine, statements })
    }
}
