//! Keeping the editor and the cart's files in step.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::command::Command;
use super::editor::{Document, Spot, decode};
use super::{Focus, Host, Notice, Studio, Tone, Tool};
use crate::analysis::Analysis;
use crate::basic::{SLOTS, Status};
use crate::cart::limits::FILE_BYTES;
use crate::cart::{Cart, Store};

/// Files that are not programs, and recovery copies, are seen to once in this many ticks.
const SLOW_ROUND: u64 = 10;
/// The text is checked after this many ticks without a change, and one more for so many characters.
const CHECK_DELAY: u64 = 24;
const CHARACTERS_A_TICK: usize = 8000;

#[derive(Default)]
pub struct Following {
    /// What each file that the cart has read held when last seen; `None` if it has gone.
    known: BTreeMap<String, Option<Rc<[u8]>>>,
    /// The files that have changed since the cart last compiled.
    pub unapplied: BTreeSet<String>,
    /// The store of a cart that the machine would not take, so that it is not tried in every frame.
    pub refused: Option<Rc<Store>>,
    /// The editor's revision, and the tick at which that is to be checked.
    check: (u64, Option<u64>),
    /// The last save failed for want of an included file, which may yet appear.
    pub awaits_include: bool,
    /// Whether any of the program's text could read the keyboard.
    pub reads_keys: bool,
}

impl<H: Host> Studio<H> {
    /// Gives each of the program's files a tab, and has every file that was read watched.
    pub(super) fn open_documents(&mut self) {
        let (cart, machine) = (&self.session.game.cart, self.session.machine());
        let store = machine.hardware.files.store().clone();
        let mut sources: Vec<_> =
            (0..SLOTS).filter_map(|slot| Some(machine.vm.program(slot)?.source.clone())).collect();
        if let Status::Failed(error) = machine.status() {
            sources.push(error.location.source.clone());
        }
        for store in [&cart.store, &store] {
            for name in store.files_read() {
                self.following.known.entry(name).or_insert_with_key(|name| store.bytes(name).ok());
            }
        }
        // A slot may hold a file that has not been compiled yet.
        let loaded = machine.hardware.files.slots.each_ref().map(|slot| slot.path.clone());
        let compiled = sources.iter().flat_map(|source| source.files()).map(|file| &file.name);
        for file in compiled.chain(&loaded) {
            if self.editor.named(file).is_some() {
                continue;
            }
            let library = crate::cart::bundled::libraries().find(|(name, _)| name == file);
            let known = self.following.known.get(file).and_then(Option::as_deref);
            // A slot that the program filled itself has no file.
            if let Some(text) = known.or(library.map(|(_, bytes)| bytes)).and_then(decode) {
                self.open_document(file, &text);
            }
        }
        if self.editor.documents.is_empty() {
            let Cart { entry, program, .. } = self.session.game.cart.clone();
            self.open_document(&entry, &String::from_utf16_lossy(&program.text()));
        }
    }

    fn open_document(&mut self, name: &str, text: &str) {
        self.following.reads_keys |= mentions_inkey(text);
        let document = self.editor.add(name, text);
        let Some(draft) = self.host.kept_draft(name) else { return };
        document.restore(&draft);
        if document.is_modified() {
            let save = self.settings.key_name(Command::Save);
            let since =
                if document.has_conflict() { ", but the file has changed since" } else { "" };
            let text = format!(
                "Your unsaved edits to {name} are back{since}. {save} saves them; Ctrl+Z drops them."
            );
            self.notify(Notice::new(Tone::Warning, text));
            self.editor.go_to(&Spot { file: name.into(), line: 0, column: 0 });
            self.tool = Some(Tool::Editor);
        }
    }

    pub(super) fn keep_drafts(&mut self) {
        for document in &mut self.editor.documents {
            if document.take_unkept() {
                let draft = document.is_modified().then(|| document.draft());
                self.host.keep_draft(&document.name, draft.as_ref());
            }
        }
    }

    pub(super) fn follow_files(&mut self) {
        let is_slow_round = self.ticks.is_multiple_of(SLOW_ROUND);
        if is_slow_round {
            self.open_documents();
        }
        // At each pause in the typing, and every two seconds if there is none.
        if self.ticks.is_multiple_of(12 * SLOW_ROUND)
            || self.ticks == self.last_touched + SLOW_ROUND
        {
            self.keep_drafts();
        }
        let names = self.following.known.keys().filter(|name| is_slow_round || self.is_code(name));
        let mut changed: Vec<String> = names.cloned().collect();
        changed.retain(|name| self.host.may_have_changed(&self.session.game.cart, name));
        changed.retain(|name| self.read_again(name));
        if is_slow_round && self.following.awaits_include && changed.is_empty() {
            let cart = self.session.game.cart.reload([]);
            changed.extend(cart.ok().filter(|cart| cart.source().is_ok()).map(|cart| cart.entry));
        }
        if !changed.is_empty() {
            self.apply(changed);
        }
        self.check_when_idle();
    }

    /// Returns whether the file holds something new.
    fn read_again(&mut self, name: &str) -> bool {
        let bytes =
            self.session.game.cart.store.folder().read(name, FILE_BYTES + 1).ok().map(Rc::from);
        if self.following.known.insert(name.into(), bytes.clone()).as_ref() == Some(&bytes) {
            return false;
        }
        if let Some(document) = self.editor.named(name)
            && let Some(text) = bytes.as_deref().and_then(decode)
        {
            document.file_changed(&text);
            self.following.reads_keys |= mentions_inkey(&text);
            if document.has_conflict() {
                let text =
                    format!("{name} changed on disk while you have unsaved edits. Both are kept.");
                self.notify(Notice::new(Tone::Warning, text));
            }
        }
        true
    }

    /// Writes every file that has unsaved edits, and says whether it could.
    pub(super) fn save_edits(&mut self) -> bool {
        self.save_where(Document::is_edited).is_some()
    }

    /// Returns the names of the files written, unless one could not be.
    fn save_where(&mut self, is_due: impl Fn(&Document) -> bool) -> Option<Vec<String>> {
        self.keep_drafts();
        let due = self.editor.documents.iter().filter(|document| is_due(document));
        let drafts: Vec<_> = due.map(|it| (it.name.clone(), it.draft())).collect();
        for (name, draft) in &drafts {
            match self.host.save(&self.session.game.cart, name, draft) {
                Ok(moved) => {
                    self.session.game.cart = moved.unwrap_or(self.session.game.cart.clone())
                }
                Err(error) => {
                    let text = format!("Not saved: {error:#}. The text is still in the editor.");
                    self.notify(Notice::of_edit(Tone::Bad, text, None));
                    return None;
                }
            }
            self.read_again(name);
        }
        self.keep_drafts();
        Some(drafts.into_iter().map(|(name, _)| name).collect())
    }

    /// A cart that has no folder is given one, even if nothing in it has changed.
    pub(super) fn save(&mut self) {
        let Cart { store, entry, .. } = self.session.game.cart.clone();
        let is_homeless = store.folder().location().is_none();
        match self.save_where(|it| it.is_modified() || is_homeless && it.name == entry) {
            Some(saved) if saved.is_empty() => self.notify(Notice::hint("Everything is saved")),
            Some(saved) => self.apply(saved),
            None => {}
        }
    }

    /// Marks the mistakes in the editor's text, and learns its names, once typing pauses.
    fn check_when_idle(&mut self) {
        let revision = self.editor.revision();
        let (checked, due) = &mut self.following.check;
        if *checked != revision {
            let length: usize =
                self.editor.documents.iter().map(|it| it.buffer.text().len_chars()).sum();
            let delay =
                if *checked == 0 { 0 } else { CHECK_DELAY + (length / CHARACTERS_A_TICK) as u64 };
            (*checked, *due) = (revision, Some(self.ticks + delay));
        }
        let is_wanted = self.tool == Some(Tool::Editor) || self.focus == Focus::Prompt;
        if due.take_if(|due| is_wanted && *due <= self.ticks).is_none() {
            return;
        }
        let texts = self.editor.texts();
        let cart =
            self.session.game.cart.reload(texts.iter().map(|(name, text)| (&**name, &**text)));
        let mut analysis = cart.as_ref().map(Analysis::of).unwrap_or_default();
        for (name, text) in &texts {
            analysis.symbols.add_file(name, text);
        }
        self.editor.problems = analysis.problems;
        self.editor.symbols = analysis.symbols;
        self.view.is_stale = true;
    }
}

fn mentions_inkey(text: &str) -> bool {
    text.to_ascii_uppercase().contains("INKEY$")
}
