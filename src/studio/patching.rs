//! Putting changed files into the running game, and saying how that went.

use std::rc::Rc;

use super::command::Command;
use super::editor::Spot;
use super::{Host, Notice, Studio, Tone};
use crate::basic::{Error, ErrorKind, Location, Status};
use crate::cart::Store;
use crate::live::{self, AlreadyRan, Applied, Rejected};
use crate::machine::check::compile;
use crate::wording::first_few;

/// How many of the variables that an edit has set are named.
const MOST_NAMED: usize = 5;

impl<H: Host> Studio<H> {
    /// Takes the files as they are now for the cart, if they compile. Otherwise it says why not.
    pub(super) fn reload(&mut self) -> bool {
        let cart = self.session.game.cart.reload([]);
        let error = cart.as_ref().ok().and_then(|cart| compile(cart).err());
        self.following.awaits_include =
            error.as_ref().is_some_and(|it| it.kind == ErrorKind::LoadFailed);
        match (cart, error) {
            (Ok(cart), None) => {
                self.session.game.cart = cart;
                self.following.unapplied.clear();
                return true;
            }
            (_, Some(error)) => self.notify(rejection(&error)),
            (Err(error), _) => {
                self.notify(Notice::of_edit(Tone::Bad, format!("Rejected: {error:#}"), None))
            }
        }
        false
    }

    /// These files have changed on disk.
    pub(super) fn apply(&mut self, changed: Vec<String>) {
        self.following.unapplied.extend(changed);
        let names = Vec::from_iter(self.following.unapplied.iter().cloned());
        let (status, frame) = (self.session.machine().status(), self.session.timeline.frame());
        let has_failed = matches!(status, Status::Failed(_));
        let has_ended =
            matches!(status, Status::Ended) && names.iter().any(|name| self.is_code(name));
        // With no old code to keep running, the error's card is what tells of a new mistake.
        let never_started = has_failed && frame == 0 && !self.session.follows_log;
        if !self.reload() && !never_started {
            return;
        }
        if self.session.follows_log {
            self.replay_on_new_code();
        } else if has_ended || has_failed && frame <= 1 {
            self.restart();
            if self.session.machine().is_running() {
                let text = format!("Applied {}, from the start", names.join(", "));
                self.notify(Notice::of_edit(Tone::Good, text, None));
            }
        } else {
            if has_failed {
                self.session.timeline.seek(frame - 1);
            }
            self.patch(&names, has_failed);
        }
    }

    pub(super) fn is_code(&self, name: &str) -> bool {
        self.editor.documents.iter().any(|document| document.name == name)
    }

    /// After a rewind to before an edit, the files are newer than the code in the machine.
    pub(super) fn catch_up_with_edits(&mut self) {
        let latest = &self.session.game.cart.store;
        let is_latest = |store: &Rc<Store>| Rc::ptr_eq(store, latest);
        let has_been_tried = self.following.refused.as_ref().is_some_and(is_latest);
        let in_machine = self.session.machine().hardware.files.store();
        if !is_latest(in_machine) && !has_been_tried {
            let names = in_machine.files_changed();
            self.patch(&names, false);
        }
    }

    fn patch(&mut self, names: &[String], had_failed: bool) {
        let cart = self.session.game.cart.clone();
        let data: Vec<String> = names.iter().filter(|name| !self.is_code(name)).cloned().collect();
        let verb = if data.len() == names.len() { "Reloaded" } else { "Applied" };
        let store = cart.store.clone();
        let is_picture = |name: &&String| self.session.machine().hardware.follows_picture(name);
        let damage = data.iter().filter(is_picture).find_map(|name| store.file(name).err());
        let outcome = self.session.timeline.edit(move |machine| {
            let applied = live::patch(machine, &cart)?;
            let stale = data.iter().filter(|name| !machine.hardware.follows_picture(name));
            Ok((applied, stale.cloned().collect()))
        });
        self.following.refused = outcome.is_err().then_some(store);
        // A fix that could not be applied must not run into the error again.
        self.session.is_paused |= had_failed && outcome.is_err();
        if let Some(error) = damage.filter(|_| outcome.is_ok()) {
            self.notify(Notice::of_edit(Tone::Bad, format!("Not reloaded: {error:#}"), None));
        } else if !names.is_empty() {
            let done = format!("{verb} {}", names.join(", "));
            self.notify(verdict(
                outcome,
                done,
                had_failed,
                &self.settings.key_name(Command::Replay),
            ));
        }
        self.open_documents();
        self.machine_changed();
    }
}

fn rejection(error: &Error) -> Notice {
    Notice::of_edit(Tone::Bad, format!("Rejected: {error}"), Some(Spot::from(&error.location)))
}

/// What to say of a patch. A good one comes with the changed data files that it could not reload.
fn verdict(
    outcome: Result<(Applied, Vec<String>), Rejected>,
    mut done: String,
    had_failed: bool,
    replay_key: &str,
) -> Notice {
    let offer = |tone, why: String, place: Option<&Location>| {
        let text = format!("{why}. {replay_key} replays your inputs on the new code.");
        Notice::of_edit(tone, text, place.map(Spot::from))
    };
    let (Applied { mut initialised, already_ran, .. }, stale) = match outcome {
        Ok(applied) => applied,
        Err(Rejected::Error(error)) => return rejection(&error),
        Err(Rejected::NoMatch(at)) => {
            let why =
                format!("Not applied: the game is at {at}, and the new text has no such place");
            return offer(Tone::Bad, why, Some(&at));
        }
    };
    // Libraries start their own names with an underscore.
    initialised.sort_by_key(|name| name.starts_with('_'));
    if !initialised.is_empty() {
        done += &format!(", and set {}", first_few(&initialised, MOST_NAMED));
    }
    if had_failed {
        done += ". Going on from before the error";
    }
    match already_ran {
        Some(AlreadyRan { place, can_run_again: false }) => {
            offer(Tone::Warning, format!("{done}, but {place} has already run"), Some(&place))
        }
        Some(AlreadyRan { place, .. }) => {
            let why =
                format!("{done}. {place} has already run, and takes effect when it next does");
            offer(Tone::Good, why, Some(&place))
        }
        None if stale.is_empty() => Notice::of_edit(Tone::Good, done, None),
        None => offer(
            Tone::Warning,
            format!("{} changed after the game loaded it", stale.join(", ")),
            None,
        ),
    }
}
