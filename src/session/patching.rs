//! Saving, and putting changed files into the running game.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use super::{Deadline, EditOutcome, InputSource, Session, SessionEvent, TransportCommand};
use crate::basic::tree::Program;
use crate::basic::{Error, ErrorKind, Source, Status};
use crate::cart::{Cart, Store};
use crate::live::{Applied, Refusal};
use crate::machine::Machine;
use crate::replay::Placement;

/// A save's merge may make its first tick this much longer. One late frame is not noticed, and most
/// merges then end in that tick.
const EXTRA_TIME: Duration = Duration::from_millis(20);

/// The user is shown that a merge is under way once it has taken this many ticks.
const TICKS_OF_SLOW_MERGE: u32 = 15;

/// Saved changes that the machine has not taken.
#[derive(Default)]
pub struct PendingEdits {
    /// The files that have changed since the cart last compiled.
    files: BTreeSet<String>,
    /// Whether `files` are to be applied as soon as no program is being saved.
    is_due: bool,
    /// The store of a cart that the machine would not take, so that it is not tried in every frame.
    refused: Option<Rc<Store>>,
    /// Why the cart does not compile, if that is for want of an included file, which may yet appear.
    pub missing_include: Option<String>,
    /// The edit that the timeline is merging.
    merge: Option<Merge>,
}

/// The cart as its files were at one moment, with its source.
type Reading = anyhow::Result<(Cart, Result<Source, Error>)>;

struct Merge {
    cart: Cart,
    cause: Cause,
    /// How many ticks have worked on it.
    ticks: u32,
    /// The changed files, for the notice.
    files: Vec<String>,
    /// What the old game has printed since the merge began.
    old_output: String,
    /// What the edited game has printed as it caught up, and the frame that it has reached.
    new_output: String,
    output_frame: u64,
}

impl Merge {
    fn follow_edited_game(&mut self, machine: &Machine) {
        if machine.frame() > self.output_frame {
            self.output_frame = machine.frame();
            self.new_output += &machine.hardware.printed();
        }
    }

    /// The edited game's output, from the first line that the old game has not printed too.
    fn unseen_output(&self) -> String {
        let mut old_lines = self.old_output.split_inclusive('\n');
        let new_lines = self.new_output.split_inclusive('\n');
        new_lines.skip_while(|&line| old_lines.next() == Some(line)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Save,
    /// A save after an error. The game has gone back a frame, and waits for the fix.
    Fix,
    /// Playing on after a rewind to before an edit.
    CatchUp,
    /// A change in the editor that has not been saved, such as a dragged number.
    Unsaved,
}

impl PendingEdits {
    pub fn awaits_fix(&self) -> bool {
        self.merge.as_ref().is_some_and(|merge| merge.cause == Cause::Fix)
    }

    /// Counts a tick of the merge, and gives the time by which that tick may run over.
    fn begin_tick(&mut self) -> Duration {
        let Some(merge) = &mut self.merge else { return Duration::ZERO };
        merge.ticks += 1;
        if merge.ticks == 1 && merge.cause == Cause::Save { EXTRA_TIME } else { Duration::ZERO }
    }

    pub fn note_output(&mut self, printed: &str) {
        if let Some(merge) = &mut self.merge {
            merge.old_output += printed;
        }
    }

    pub fn cart_in_merge(&self) -> Option<&Cart> {
        self.merge.as_ref().map(|merge| &merge.cart)
    }

    /// To be called when the timeline is replaced, and its merge with it.
    pub fn forget_merge(&mut self) {
        self.merge = None;
    }
}

impl Session {
    /// Saves every modified document, and patches the running game.
    pub(crate) fn save(&mut self) {
        // After the save, its own files would count as being saved too.
        let must_wait = self.project.is_program_being_saved();
        match self.project.save() {
            Ok(saved) if saved.is_empty() => self.report_edit(EditOutcome::NothingToSave),
            Ok(saved) => {
                self.pending.files.extend(saved);
                self.pending.is_due |= must_wait;
                if !must_wait {
                    self.apply(self.read_cart());
                }
            }
            Err(error) => self.report_edit(EditOutcome::NotSaved(error)),
        }
    }

    /// Saves, and starts the cart again. Returns whether it could.
    pub fn restart(&mut self) -> bool {
        let is_ready = self.save_and_reload();
        if is_ready {
            self.start_again();
        }
        is_ready
    }

    /// Saves, and runs the inputs so far on the new code.
    pub(crate) fn replay_on_new_code(&mut self) {
        if self.save_and_reload() {
            self.start_rerun();
        }
    }

    /// Returns whether the edits were written and compile.
    pub(super) fn save_and_reload(&mut self) -> bool {
        if let Err(error) = self.project.save_edited() {
            self.report_edit(EditOutcome::NotSaved(error));
            return false;
        }
        self.reload(self.read_cart()).is_some()
    }

    pub(super) fn follow_files(&mut self) {
        let mut changed = self.project.poll(self.timeline.machine());
        if changed.is_empty()
            && let Some(cause) = &self.pending.missing_include
            && self.project.is_slow_round()
            && let Ok(cart) = self.project.cart().reload([])
            && cart.source().err().is_none_or(|error| error.cause != *cause)
        {
            changed.push(cart.entry);
        }
        self.pending.is_due |= !changed.is_empty();
        self.pending.files.extend(changed);
        if self.pending.is_due && !self.project.is_program_being_saved() {
            let reading = self.read_cart();
            // An editor that saves all its files may have begun the next one meanwhile.
            if !self.project.is_program_being_saved() {
                self.apply(reading);
            }
        }
    }

    pub(super) fn read_cart(&self) -> Reading {
        let cart = self.project.cart().reload([])?;
        let source = cart.source();
        Ok((cart, source))
    }

    /// Takes the files as they were read for the cart. Gives their program, if they compile.
    fn reload(&mut self, reading: Reading) -> Option<Program> {
        self.pending.missing_include = None;
        self.pending.is_due = false;
        let (cart, source) = match reading {
            Ok(read) => read,
            Err(error) => {
                self.report_edit(EditOutcome::Unreadable(error));
                return None;
            }
        };
        let program = match source.and_then(|source| self.spare_time.compile(source)) {
            Ok(program) => program,
            Err(error) => {
                if error.kind == ErrorKind::LoadFailed {
                    self.pending.missing_include = Some(error.cause.clone());
                }
                self.report_edit(EditOutcome::Refused(error.into()));
                return None;
            }
        };
        self.project.config.cart = cart;
        self.pending.files.clear();
        self.end_tuning();
        Some(program)
    }

    fn apply(&mut self, reading: Reading) {
        let files = Vec::from_iter(self.pending.files.iter().cloned());
        let frame = self.frame();
        let is_replaying = self.transport.source() == InputSource::Log || self.rerun.is_some();
        let has_failed = matches!(self.machine().status(), Status::Failed(_));
        let has_ended = matches!(self.machine().status(), Status::Ended);
        let has_code = files.iter().any(|name| self.project.is_code(name));
        // With no old code to keep running, the error's card is what tells of a new mistake.
        let never_started = has_failed && frame == 0 && !is_replaying;
        let program = self.reload(reading);
        if program.is_none() && !never_started {
            return;
        }
        if is_replaying {
            self.start_rerun();
        } else if has_ended && has_code || has_failed && frame <= 1 {
            self.start_again();
            if self.machine().is_running() {
                self.report_edit(EditOutcome::Started(files));
            }
        } else {
            self.start_merge(self.project.cart().clone(), Cause::Save, files, Placement::Add);
            if let Some(program) = program {
                self.timeline.offer_program(program);
            }
        }
    }

    /// After a rewind to before an edit, the files are newer than the code in the machine.
    pub(super) fn catch_up_with_edits(&mut self) {
        let is_latest = |store: &Rc<Store>| Rc::ptr_eq(store, &self.project.cart().store);
        let has_been_tried = self.pending.refused.as_ref().is_some_and(is_latest);
        let in_machine = self.machine().hardware.files.store();
        if is_latest(in_machine) || has_been_tried || self.pending.merge.is_some() {
            return;
        }
        let files = in_machine.files_changed();
        let has_other_text =
            self.machine().hardware.files.slots[0].text() != self.project.cart().program.text();
        if has_other_text && matches!(self.machine().status(), Status::Ended) {
            self.start_again();
        } else {
            self.start_merge(self.project.cart().clone(), Cause::CatchUp, files, Placement::Add);
        }
    }

    /// It takes the place of any merge that is under way.
    pub(super) fn start_merge(
        &mut self,
        cart: Cart,
        mut cause: Cause,
        mut files: Vec<String>,
        placement: Placement,
    ) {
        if let Some(earlier) = self.pending.merge.take() {
            files.extend(earlier.files);
            files.sort();
            files.dedup();
            if earlier.cause == Cause::Fix {
                cause = Cause::Fix;
            }
        }
        self.spare_time.begin_merge();
        if let Some(trail) = &self.trail {
            self.timeline.start_backdated_edit(&cart, placement, trail.start()..trail.centre);
        } else {
            if let Status::Failed(_) = self.machine().status() {
                let before_error = self.frame().saturating_sub(1);
                self.timeline.seek(before_error);
                cause = Cause::Fix;
            }
            self.timeline.start_edit(&cart, placement);
        }
        let (old_output, new_output) = Default::default();
        let output_frame = self.frame();
        self.pending.merge =
            Some(Merge { cart, cause, ticks: 0, files, old_output, new_output, output_frame });
    }

    /// Whether an edit has been on its way into the game for long enough to be missed.
    pub(crate) fn is_merging_slowly(&self) -> bool {
        self.pending.merge.as_ref().is_some_and(|merge| merge.ticks >= TICKS_OF_SLOW_MERGE)
    }

    /// Works on the merge that is under way, until it ends or the deadline comes.
    pub(super) fn continue_merge(&mut self, deadline: &Deadline) {
        let deadline = deadline.later_by(self.pending.begin_tick());
        let mut pieces = 0;
        while self.timeline.is_editing() {
            let replaced = self.machine().hardware.files.clone();
            if let Some(outcome) = self.timeline.continue_edit() {
                if outcome.is_ok() {
                    self.store_saves_of_jump(&replaced);
                }
                self.end_merge(outcome);
            }
            if let Some(machine) = self.timeline.edited_machine() {
                if let Some(trail) = &mut self.trail {
                    trail.follow_edited_game(machine);
                }
                if let Some(merge) = &mut self.pending.merge {
                    merge.follow_edited_game(machine);
                }
            }
            pieces += 1;
            // The edited game must gain on the old one, which runs a frame in each tick.
            let must_gain = pieces < 2 && self.timeline.edited_machine().is_some();
            if !must_gain && !deadline.has_time() {
                break;
            }
        }
    }

    fn end_merge(&mut self, outcome: Result<Applied, Refusal>) {
        let Some(merge) = self.pending.merge.take() else { return };
        self.spare_time.end_merge();
        let unseen_output = merge.unseen_output();
        if !unseen_output.is_empty() {
            self.project.platform().print(&unseen_output);
        }
        let Merge { cart, cause, mut files, .. } = merge;
        match outcome {
            Ok(applied) => {
                if self.tuning.note_applied() && files.is_empty() {
                    files.push(applied.files.first().unwrap_or(&cart.entry).clone());
                }
                self.pending.refused = None;
                self.project.config.cart = cart;
                let is_rewound = self.frame() < self.timeline.log().frames();
                if is_rewound
                    && matches!(cause, Cause::Save | Cause::Unsaved)
                    && self.transport.source() == InputSource::Player
                {
                    self.control(TransportCommand::TakeInputFrom(InputSource::EarlierPlay));
                }
                if !files.is_empty() {
                    let has_code = files.iter().any(|name| self.project.is_code(name));
                    let resumed = cause == Cause::Fix;
                    self.report_edit(EditOutcome::Applied { files, has_code, applied, resumed });
                }
            }
            Err(refusal) => {
                self.pending.refused = Some(self.project.cart().store.clone());
                // A fix that could not be applied must not run into the error again.
                if cause == Cause::Fix {
                    self.control(TransportCommand::Pause);
                }
                if !files.is_empty() || cause == Cause::CatchUp || self.tuning.note_refused() {
                    self.report_edit(EditOutcome::Refused(refusal));
                }
            }
        }
        self.follow_machine();
    }

    pub(super) fn report_edit(&mut self, outcome: EditOutcome) {
        self.emit(SessionEvent::Edit(outcome));
    }
}
