//! Puts an edit's text and files into machines: the running game, and the copies that run set-up again.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::rc::Rc;

use foldhash::HashSet;

use super::changes::{is_another_program, renamed_globals};
use super::matching::Matching;
use super::meanings::census::Versions;
use super::meanings::{
    Codes, counts, moved_contents, new_counts, records, sprite_notes, table_rows,
};
use super::revision::{Revision, Revisions};
use super::rules::{Overridden, TextRules};
use super::set_up::location;
use super::text::flow::{pending_in, still_reachable};
use super::text::variables::Variable;
use super::{Edit, Refusal};
use crate::basic::tree::{Action, Program};
use crate::basic::{CodeCache, Coverage, Moves, SLOTS, Source, StatementId, VariableName, Vm};
use crate::cart::{Files, Slot};
use crate::machine::Machine;
use crate::merge::{Change, Clash, Part, Report};

#[derive(Clone)]
pub struct Patcher {
    edit: Rc<Edit>,
    /// Each program that has been met so far, so that it is parsed and matched once.
    programs: Vec<KnownProgram>,
    /// The running game's slots before and after the edit, so that copies can share the new text.
    slots: Vec<(Slot, Slot)>,
    overridden: Rc<Overridden>,
    codes: Codes,
    compiled: CodeCache,
}

#[derive(Clone)]
struct KnownProgram {
    slot: usize,
    source: Rc<Source>,
    /// `None` if the edit leaves it as it is.
    revision: Option<Rc<Revision>>,
}

/// A stretch of set-up as it ended on the old text and on the new.
#[derive(Clone, Copy)]
pub struct SetUpChange<'a> {
    pub machines: Change<'a, Machine>,
    /// Those of the base.
    pub revisions: &'a Revisions,
    /// The variables that differ between the two, but that set-up has no say in.
    pub reserved: &'a HashSet<VariableName>,
}

impl SetUpChange<'_> {
    /// The variables that it must leave alone in a machine, which is given before and after patching.
    fn reserved_in(&self, old: &Vm, patched: &Vm) -> HashSet<VariableName> {
        // A FOR that the edit has put around the game needs the counter that set-up gives it.
        let counters = &loop_counters(patched) & &loop_counters(old);
        &counters | self.reserved
    }
}

impl Patcher {
    /// Compiles the new text, as far as the running game has programs that it changes.
    pub fn new(edit: Rc<Edit>, game: &Machine) -> Result<Patcher, Refusal> {
        let before = &game.hardware.files;
        let mut after = before.clone();
        after.follow(&edit.store);
        let slots = before.slots.iter().cloned().zip(after.slots).collect();
        let mut patcher = Patcher {
            edit,
            programs: Vec::new(),
            slots,
            overridden: Rc::new(LazyCell::new(Box::new(HashSet::default))),
            compiled: CodeCache::default(),
            codes: Codes::default(),
        };
        let revisions = patcher.revisions(game)?;
        let slot = game.vm.running_slot();
        if let (Some(old), Some(matching)) = (game.vm.program(slot), revisions.matching(slot))
            && is_another_program(old, &matching.new)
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
                let is_it = |offered: &Program| slot == 0 && offered.source.text() == source.text();
                let new = match self.edit.parsed.take().filter(is_it) {
                    Some(offered) => machine.vm.check_common_defs(slot, offered)?,
                    None => machine.vm.parse(slot, source)?,
                };
                revision = Some(Rc::new(Revision::new(old, new, slot)));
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
        let old = revisions.with_new_names(&machine.vm);
        let mut patched = Machine { vm: Vm::clone(&old), hardware: machine.hardware.clone() };
        self.follow_files(&mut patched);
        for (slot, revision) in revisions.each() {
            let outcome =
                replace_program(&mut patched.vm, slot, &revision.matching, &mut self.compiled);
            // The renamed text is in no file, so a place in it would mean nothing to the user.
            if outcome.is_err() && revision.has_renames {
                return Err(Refusal::PositionInDoubt(location(&machine.vm)));
            }
            outcome?;
            if revision.changes.touches_everything {
                patched.vm.carry_between_scopes(&old)?;
            }
        }
        Ok(patched)
    }

    /// Finds the variables whose own assignments were edited, on lines that cannot run again.
    /// `game` is the running game, and `patched` is that game on the new text.
    pub fn find_overrides(&mut self, game: &Machine, patched: &Machine) -> Result<(), Refusal> {
        let revisions = self.revisions(game)?;
        let pending: [_; SLOTS] = std::array::from_fn(|slot| pending_in(&patched.vm, slot));
        self.overridden = Rc::new(LazyCell::new(Box::new(move || {
            let mut overridden = HashSet::default();
            for (slot, revision) in revisions.each() {
                let reachable = still_reachable(&revision.matching.new, &pending[slot]);
                let edited = revision.changes.assignments.iter().filter(|it| it.replaces_another);
                let past = edited.filter(|it| !reachable.contains(&it.place));
                overridden.extend(past.map(|it| it.variable.clone()));
            }
            overridden
        })));
        Ok(())
    }

    pub fn overridden(&self) -> &Overridden {
        &self.overridden
    }

    /// A variable whose rename is not sure, as when its type changes too, has only what set-up gives
    /// it. That is no loss unless the game had given it something else.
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

    /// Whether set-up code that ran these statements, from one machine to another, might now run
    /// others.
    pub fn changes_code(
        &mut self,
        ends: [&Machine; 2],
        coverage: &Coverage,
    ) -> Result<bool, Refusal> {
        for machine in ends {
            if self.revisions(machine)?.each().any(|(_, it)| it.changes.may_affect(coverage)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the edit changes any file that is no part of these machines' programs.
    pub fn changes_data(&self, machines: [&Machine; 2]) -> bool {
        let slots = machines.into_iter().flat_map(|it| (0..SLOTS).map(|slot| it.vm.program(slot)));
        let sources = Vec::from_iter(slots.flatten().flat_map(|program| program.source.files()));
        let is_code = |path: &str| sources.iter().any(|file| file.name == path);
        !self.edit.changed_files().all(is_code)
    }

    /// Merges a change to set-up into `patched`, which is `old` on the new text.
    pub fn merge(
        &mut self,
        old: &Machine,
        patched: &mut Machine,
        change: SetUpChange,
    ) -> Result<Report, Refusal> {
        let base = change.revisions.with_new_names(&change.machines.base.vm);
        let vms = Change::new(&*base, &change.machines.theirs.vm);
        adopt_programs(&old.vm, &mut patched.vm, vms)?;
        let mut report = Report::default();
        let live = self.revisions(old)?.with_new_names(&old.vm);
        let reserved = change.reserved_in(&live, &patched.vm);

        patched.hardware.merge(change.machines.of(|machine| &machine.hardware), &mut report)?;
        let mut renumbered_base = Cow::Borrowed(vms.base);
        for renumbering in std::mem::take(&mut report.renumbered) {
            let (theirs, base) = (change.machines.theirs, renumbered_base.to_mut());
            sprite_notes::follow(&renumbering, theirs, base, &mut patched.vm, &mut report)?;
        }
        let rules = TextRules::new(vms.theirs, &self.overridden, &reserved);
        let set_up = Change::new(&*renumbered_base, vms.theirs);
        for table in table_rows::moved_tables(set_up, &patched.vm, &rules) {
            table.follow(vms.theirs, renumbered_base.to_mut(), &mut patched.vm, &mut report)?;
        }
        patched.vm.merge(Change::new(&renumbered_base, vms.theirs), &rules, &mut report)?;
        let Change { base: old_end, theirs: new_end } = change.machines;
        let machines = Versions { base: old_end, theirs: new_end, live: old, merged: &*patched };
        let renamed = Versions { base: vms.base, live: &*live, ..machines.map(|it| &it.vm) };
        let has_same_code = change.revisions.each().all(|(_, it)| it.changes.written.is_empty());
        moved_contents::check(machines)?;
        new_counts::check(machines, renamed)?;
        for recount in counts::recounts(machines, renamed, &reserved, has_same_code)? {
            recount.apply(&mut patched.vm, &mut report);
        }
        if report.changed.iter().any(|part| matches!(part, Part::Variable(_))) {
            self.codes.check(&base, &live, &patched.vm, &report)?;
        }
        records::check(vms, &live, &report)?;

        let mut position = vms.base.read_position();
        if let Some(matching) = change.revisions.matching(position.slot) {
            position.index = matching.datum(position.index);
        }
        let their_position = vms.theirs.read_position();
        patched.vm.merge_read_position(Change::new(&position, &their_position), &mut report);
        Ok(report)
    }

    /// As [`merge`](Self::merge), for a change to numbers alone and a machine of the game's past. What
    /// the numbers meant then is not checked, since the edit has been applied already.
    pub fn hand_on(
        &self,
        old: &Machine,
        patched: &mut Machine,
        change: SetUpChange,
    ) -> Result<(), Clash> {
        let vms = change.machines.of(|machine| &machine.vm);
        let reserved = change.reserved_in(&old.vm, &patched.vm);
        let rules = TextRules::new(vms.theirs, &self.overridden, &reserved);
        patched.vm.merge(vms, &rules, &mut Report::default())
    }
}

fn have_same_text(a: &Rc<Source>, b: &Rc<Source>) -> bool {
    Rc::ptr_eq(a, b) || a.text() == b.text()
}

fn replace_program(
    vm: &mut Vm,
    slot: usize,
    matching: &Matching,
    cache: &mut CodeCache,
) -> Result<(), Refusal> {
    vm.replace_program(slot, matching.new.clone(), matching, cache)
        .map_err(Refusal::PositionInDoubt)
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
            let matching = Matching::new(ours, theirs.clone());
            replace_program(patched, slot, &matching, &mut CodeCache::default())?;
        }
    }
    Ok(())
}

/// The counters of the FOR loops that the program is in. Set-up code often uses the same ones.
fn loop_counters(vm: &Vm) -> HashSet<VariableName> {
    let mut counters = HashSet::default();
    for StatementId { slot, routine, statement } in vm.stack() {
        let Some(program) = vm.program(slot) else { continue };
        for earlier in &program.routines[routine].body[..statement] {
            if let Action::For(head, _, next) = &earlier.kind
                && statement <= *next
                && let Some(counter) = head.counter.variable()
            {
                counters.insert(Variable::new(routine, counter).name(program, slot));
            }
        }
    }
    counters
}
