//! Merges an edited cart into a running machine. `docs/live-editing.md` gives the rule for users.
//!
//! The machine is deterministic and cheap to clone, so what an edit would have done is observed.
//! [`set_up`] runs the game's set-up code again on the old text and on the new, and the difference
//! is merged into the game. [`matching`] finds the game's place in the new text, and [`meanings`]
//! checks that the numbers which the game holds still stand for the same things.

mod changes;
mod dropped;
mod matching;
mod meanings;
mod pass;
mod patcher;
mod revision;
mod rules;
mod set_up;
mod task;
mod text;
mod unreached;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use self::pass::Pass;
use self::patcher::Patcher;
use self::set_up::SharedMachine;
pub use self::set_up::{Inputs, Journal, WarmUp};
pub use self::task::Task;
pub(crate) use self::task::pause;
use self::text::roles::for_counters;
use self::text::variables::Variable;
use crate::basic::tree::{Name, Program};
use crate::basic::{Error, Location, SLOTS, Vm};
use crate::cart::{ChangedFile, Store};
use crate::footprint::Footprint;
use crate::machine::Machine;
use crate::merge::Effect;
pub use crate::merge::{Clash, Part};

/// A new version of a cart's files.
pub struct Edit {
    store: Rc<Store>,
    changed: Vec<ChangedFile>,
    /// The game at the top of its pass, if the edit had to be made there. A seek that merges again
    /// might not find that machine.
    top_of_pass: OnceCell<Rc<SharedMachine>>,
    /// The new program of slot 0, if it has been parsed already. The first merge takes it.
    parsed: Cell<Option<Program>>,
}

impl Edit {
    /// The edit that takes a machine from the files that it has to those of a reloaded cart.
    pub fn new(machine: &Machine, store: Rc<Store>) -> Edit {
        let files = &machine.hardware.files;
        let mut changed = store.take_over_from(files.store());
        let appeared = files.found_in(&store);
        changed.extend(appeared.into_iter().map(|path| ChangedFile { path, old: None }));
        Edit { changed, store, top_of_pass: OnceCell::new(), parsed: Cell::new(None) }
    }

    /// Saves the merge the time that it takes to parse the new program of slot 0 again.
    pub fn offer_program(&self, program: Program) {
        self.parsed.set(Some(program));
    }

    /// The paths of the files that the game has read, and that the edit changes.
    pub fn changed_files(&self) -> impl Iterator<Item = &str> {
        self.changed.iter().map(|file| &*file.path)
    }

    /// Compresses the versions of the files that the edit replaced.
    pub fn pack_old_files(&self) {
        for contents in self.changed.iter().filter_map(|file| file.old.as_ref()) {
            contents.pack();
        }
    }

    /// The memory that it takes to be able to go back to before the edit.
    pub fn bytes(&self) -> usize {
        // A store has an index of the folder, and remembers which files it has read.
        const BYTES_PER_FILE: usize = 512;
        let old_versions = self.changed.iter().filter_map(|file| file.old.as_ref());
        let listed = self.store.files_read().len() + 2;
        let mut footprint = Footprint::default();
        if let Some(machine) = self.top_of_pass.get() {
            machine.measure(&mut footprint);
        }
        let held: usize = old_versions.map(|it| it.size()).sum();
        let unsaved: usize = self.store.edits().values().map(|bytes| bytes.len()).sum();
        footprint.into_bytes() + held + unsaved + listed * BYTES_PER_FILE
    }
}

/// What an edit has done, beyond giving the game new code.
#[derive(Debug, Default)]
pub struct Applied {
    /// The files that the game had read, and that have changed.
    pub files: Vec<String>,
    /// What set-up now makes differently, and the game has taken.
    pub changed: Vec<Part>,
    /// What set-up now makes differently, but the game had changed since.
    pub kept: Vec<Part>,
    /// The start of some set-up code that the edit may affect, but that could not be run again.
    pub missed: Option<Location>,
    /// An edited line that gave a variable its value during play, and has not run since.
    pub not_run: Option<Location>,
    /// Whether DATA has changed that the game had read during play.
    pub has_spent_data: bool,
}

/// Why an edit was not applied. The game is left exactly as it was.
#[derive(Debug)]
pub enum Refusal {
    DoesNotCompile(Rc<Error>),
    /// The new text has little in common with the old.
    AnotherProgram,
    /// The edit changes this variable, such as LEVEL, by which set-up has picked the game's scene.
    AnotherScene(Name),
    /// The test at this place was for a state or a kind whose number the game still holds.
    StateRenumbered {
        place: Location,
        old_number: f64,
    },
    /// The game is at this place of the old text, and the new text has no place that is surely it.
    PositionInDoubt(Location),
    /// The game is at this place of the old text, which is now in a subroutine that it has not called.
    NeverCalled(Location),
    SetUpFails(Rc<Error>),
    /// Set-up now waits at this place, for input or for ever, and does not reach the game's loop.
    SetUpWaits(Location),
    /// Set-up now meets a STOP at this place.
    SetUpStops(Location),
    /// Set-up was still running at this place, long after it used to finish.
    SetUpNeverEnds(Location),
    SetUpEndsProgram,
    /// The lines below the wait at this place need new lines above it, and the pass cannot be run again.
    NeedsSkippedLines(Location),
    /// The edited game would meet this error at once, and the old one would not.
    WouldFail(Rc<Error>),
    /// The READ at this place fills a table during play, and has read only some of the changed DATA.
    TableHalfRead(Location),
    /// The set-up at this place reads a table's next record, and the edit changes both the records above
    /// that one and how many are to be read.
    RecordsMiscounted(Location),
    /// The line at this place has run already, and would have given a new count its first value.
    CountNotStarted {
        name: Name,
        place: Location,
    },
    /// A variable seems to have been renamed, and would not have the value that it has in the game.
    RenameLosesValue {
        old: Name,
        new: Name,
    },
    /// The statement at this place has read a variable that the edit changes, and has yet to write it.
    ValueInUse {
        name: Name,
        place: Location,
    },
    Clash(Clash),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::DoesNotCompile(Rc::new(error))
    }
}

impl From<Clash> for Refusal {
    fn from(clash: Clash) -> Refusal {
        Refusal::Clash(clash)
    }
}

pub struct Merged {
    pub machine: Machine,
    pub journal: Journal,
    pub applied: Applied,
}

/// Merges an edit into a copy of a game. The same arguments always give the same result.
pub async fn merge(
    game: Machine,
    mut journal: Journal,
    edit: Rc<Edit>,
    inputs: Inputs,
) -> Result<Merged, Refusal> {
    let files = edit.changed_files().map(String::from).collect();
    let mut applied = Applied { files, ..Applied::default() };
    let mut patcher = Patcher::new(edit.clone(), &game)?;
    pause().await;
    journal.before_event(&game);
    if game.has_failed_to_start() || journal.is_at_beginning(&game) {
        let mut machine = game;
        patcher.follow_files(&mut machine);
        return start(machine, applied);
    }
    let mut machine = patcher.patch(&game)?;
    matching::callers::check(&game.vm, &machine.vm)?;
    let revisions = patcher.revisions(&game)?;
    let present_loop = journal.find_present_loop(&game.vm, &machine.vm, &revisions)?;
    patcher.find_overrides(&game, &machine)?;
    pause().await;

    let counters = set_up::edited_counters(&revisions);
    let mut rebased =
        set_up::rebase(&game.vm, journal.stretches(), &counters, &mut patcher, &inputs).await?;
    let mut report = rebased.merge_into(&game, &mut machine, &mut patcher)?;
    let (caught_up, overridden) = (journal.caught_up(), patcher.overridden());
    rebased.keep_caught_up(caught_up, &game.vm, &mut machine.vm, overridden, &mut report);
    patcher.refuse_lossy_renames(&game, &machine)?;
    meanings::check(&game, &machine, &revisions, rebased.changes().next(), &report)?;
    if rebased.not_run.is_none() {
        rebased.not_run =
            meanings::first_values::start_counts(&mut machine.vm, &revisions, &mut report)?;
    }
    let dropped =
        dropped::follow(journal.dropped(), &game.vm, &mut machine.vm, &revisions, &mut report);
    for part in rebased.kept.drain(..) {
        report.add(part, Effect { has_changed: false, has_kept: true });
    }
    for parts in [&mut report.changed, &mut report.kept] {
        keep_news(parts, &machine.vm);
    }
    applied.changed = report.changed;
    applied.kept = report.kept;
    applied.missed = rebased.missed.take();
    let unreached = || unreached::assignment(&machine.vm, &applied.changed, &revisions);
    applied.not_run = rebased.not_run.take().or_else(unreached);
    let position = game.vm.read_position();
    applied.has_spent_data =
        unreached::data(position, &rebased.data_read, present_loop.as_deref(), &revisions)?;
    applied.has_spent_data |= rebased.has_passed_data;

    let pass = Pass {
        game: &game,
        present_loop: present_loop.as_deref(),
        edit: &edit,
        journal: &journal,
        rebased: &rebased,
        inputs: &inputs,
    };
    let mut machine = pass.settle(machine, &mut patcher).await?;
    if let Some(number) = pass.torn_page(&machine, &applied.changed).await {
        return Err(Clash::Renumbered(Part::Page(number)).into());
    }
    let following = pass.following_sprites(&machine, &applied.kept).await;
    applied.kept.retain(|part| !following.contains(part));
    let journal = Journal::after_edit(&mut machine, rebased, dropped, present_loop);
    Ok(Merged { machine, journal, applied })
}

/// Readies a list of parts for the user. FOR counters are dropped as noise, and the other variables
/// come first, since they have the names that the user gave them.
fn keep_news(parts: &mut Vec<Part>, vm: &Vm) {
    if parts.is_empty() {
        return;
    }
    for program in (0..SLOTS).filter_map(|slot| vm.program(slot)) {
        let mut counters = for_counters(program);
        counters.retain(|it| matches!(it, Variable::Global(_)));
        for counter in counters {
            let counter = Part::Variable(counter.declaration(program).name.clone());
            parts.retain(|part| *part != counter);
        }
    }
    parts.sort_by_key(|part| !matches!(part, Part::Variable(_)));
}

/// A program that has not run yet simply starts with the new text.
fn start(mut machine: Machine, applied: Applied) -> Result<Merged, Refusal> {
    let slot = machine.vm.running_slot();
    let program = machine.vm.parse(slot, machine.hardware.files.source(slot)?)?;
    machine.vm.start_program(slot, program);
    let journal = Journal::new(&mut machine);
    Ok(Merged { machine, journal, applied })
}
