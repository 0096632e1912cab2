//! The machine's files: its four slots, and what the run has written over its cart.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::file::{File, Kind};
use super::file_uses::FileCommand;
use super::limits::{MEGABYTE, PROGRAM_CHARACTERS, SAVED_BYTES, SAVED_FILES};
use super::misses::Miss;
use super::missing::MissingFile;
use super::name::{FileName, Reference, Resource, SYSTEM_FILES, SYSTEM_PROJECT, is_project_name};
use super::slot::{EditCursor, Slot};
use super::store::{Saves, Store};
use super::{Cart, include};
use crate::basic::{Error, ErrorKind, Outcome, SLOTS, SlotCommand, Source};
use crate::footprint::Footprint;
use crate::rom;

/// How many of a frame's last saves, of all names together, are kept for the save history. That is
/// enough for one name's present version and the ten earlier ones that the history holds.
const MOST_SAVES_OF_A_FRAME: usize = 11;

#[derive(Clone)]
pub struct Files {
    pub slots: [Slot; SLOTS],
    pub cursor: Option<EditCursor>,
    /// The current project. The cart's files are always that project's, whatever it is called.
    pub project: String,
    store: Rc<Store>,
    writes: Rc<Saves>,
    /// The last saves of this frame, in their order. `writes` has only the last of each name.
    saves_of_frame: VecDeque<(FileName, File)>,
    lets_texts_replace_programs: bool,
    unlisted: Rc<BTreeSet<FileName>>,
    pub(super) misses: Rc<Vec<Miss>>,
    /// Whether BGPUT or BGLOAD has had a number that no tile word can be. It serves only a notice.
    pub has_drawn_no_tile: bool,
}

impl Files {
    pub fn new(cart: &Cart) -> Files {
        let mut slots = std::array::from_fn(Slot::unnamed);
        slots[0] = cart.program.clone();
        for (number, slot) in &cart.other_slots {
            slots[number.index()] = slot.clone();
        }
        let project = cart.project.clone();
        let store = cart.store.clone();
        Files {
            slots,
            cursor: None,
            project,
            store,
            writes: Rc::default(),
            saves_of_frame: VecDeque::new(),
            lets_texts_replace_programs: cart.lets_texts_replace_programs,
            unlisted: cart.unlisted.clone(),
            misses: Rc::default(),
            has_drawn_no_tile: false,
        }
    }

    /// Reads from a reloaded cart from now on. Each slot that still holds a file of the folder, as
    /// it was read, gets that file's new text. The run's writes stay, unless the folder's file changed.
    pub fn follow(&mut self, store: &Rc<Store>) {
        let read = self.store.files_read();
        for slot in &mut self.slots {
            if read.contains(&slot.path)
                && self.store.file(&slot.path).is_ok_and(|old| slot.has_text(old.text()))
                && let Ok(new) = store.file(&slot.path)
            {
                *slot = Slot::new(&slot.name, &slot.path, &new.text());
            }
        }
        Rc::make_mut(&mut self.writes)
            .retain(|name, _| !store.has_changed_since(&self.store, name));
        self.store = store.clone();
    }

    pub fn store(&self) -> &Rc<Store> {
        &self.store
    }

    /// What the run has saved and deleted. To notice changes, keep a clone and use `Rc::ptr_eq`.
    pub fn writes(&self) -> &Rc<Saves> {
        &self.writes
    }

    /// Forgets the saves of the frame before, which have been stored by now.
    pub fn begin_frame(&mut self) {
        self.saves_of_frame.clear();
    }

    /// What this frame has saved under a name, from first to last.
    pub fn saves_of_frame(&self, name: &FileName) -> impl Iterator<Item = &File> {
        let saves = self.saves_of_frame.iter();
        saves.filter(move |(saved_as, _)| saved_as == name).map(|(_, file)| file)
    }

    /// A slot's text with its includes, ready to compile.
    pub fn source(&self, slot: usize) -> Result<Source, Error> {
        include::expand(&self.store, &self.slots[slot], slot)
    }

    /// Whether a reference's project is the current one.
    pub fn is_current(&self, project: Option<&str>) -> bool {
        project.is_none_or(|project| project == self.project)
    }

    /// Reads a name as the program gives it. `DAT:` and `TXT:` mean a file's twin, unless something
    /// was saved under the shared name before there was one.
    pub fn reference(&self, text: &str) -> Outcome<Reference> {
        let mut reference = Reference::parse(text)?.within(&self.project);
        if let Some(twin) = self.store.twin_for(&reference)
            && !self
                .layered(&reference.file)
                .and_then(Option::as_ref)
                .is_some_and(|saved| saved.kind.is_data())
        {
            reference.file = twin.clone();
        }
        Ok(reference)
    }

    /// What this run or the saved data has put over a name. `Some(None)` is a deleted file.
    fn layered(&self, name: &FileName) -> Option<&Option<File>> {
        self.writes.get(name).or_else(|| self.store.saved(name))
    }

    /// The name under which the current project lists the file that `name` finds.
    fn resolve(&self, name: &FileName) -> FileName {
        let listed = self.layered(name).is_none().then(|| self.store.index().listed_name(name));
        listed.flatten().unwrap_or_else(|| name.clone())
    }

    pub fn exists(&self, reference: &Reference) -> bool {
        if !self.is_current(reference.project.as_deref()) {
            return self.store.has(reference);
        }
        let name = self.resolve(&reference.file);
        self.layered(&name).map_or_else(|| self.path_of(reference).is_some(), Option::is_some)
    }

    /// `None` if there is no such file. One that cannot be read is error 35.
    pub fn read(&self, reference: &Reference) -> Outcome<Option<File>> {
        let project = reference.project.as_deref();
        if self.is_current(project) {
            if let Some(saved) = self.layered(&self.resolve(&reference.file)) {
                return Ok(saved.clone());
            }
        } else if project == Some(SYSTEM_PROJECT) {
            return Ok(self.exists(reference).then(|| system_file(reference.file.name())));
        }
        self.path_of(reference).map(|path| self.read_path(&path)).transpose()
    }

    fn read_path(&self, path: &str) -> Outcome<File> {
        let file = self.store.file(path);
        file.map_err(|error| ErrorKind::IllegalFileFormat.because(format!("{error:#}")))
    }

    /// The path of the folder's program, if what is saved under its name is no other program.
    fn covered_program(&self, reference: &Reference) -> Option<String> {
        if self.lets_texts_replace_programs || !self.is_current(reference.project.as_deref()) {
            return None;
        }
        let saved = self.layered(&self.resolve(&reference.file))?.as_ref()?;
        let listed = self.store.index().find(&reference.file)?;
        let is_copy = || self.store.file(&listed.path).is_ok_and(|program| program == *saved);
        let is_covered = listed.kind == Kind::Program && (saved.kind == Kind::Text || is_copy());
        is_covered.then(|| listed.path.clone())
    }

    /// Where in the folder or the dump a file is, unless saved data lies over it.
    pub fn path_of(&self, reference: &Reference) -> Option<String> {
        let reference = reference.clone().within(&self.project);
        if reference.project.is_none() && self.layered(&self.resolve(&reference.file)).is_some() {
            return None;
        }
        Some(self.store.find(&reference)?.path)
    }

    /// A project's files, in the order of FILES.
    pub fn list(&self, project: Option<&str>) -> BTreeSet<FileName> {
        match project {
            _ if self.is_current(project) => self.list_current(),
            Some(SYSTEM_PROJECT) => SYSTEM_FILES
                .iter()
                .filter_map(|&(space, name)| FileName::new(space, name))
                .collect(),
            _ => {
                let index = project.and_then(|project| self.store.project_index(project));
                index.iter().flat_map(|index| index.names()).cloned().collect()
            }
        }
    }

    fn list_current(&self) -> BTreeSet<FileName> {
        let in_folder = self.store.index().names().filter(|name| !self.unlisted.contains(name));
        let names = in_folder.chain(self.store.saves().keys()).chain(self.writes.keys());
        names.filter(|name| self.layered(name).is_none_or(Option::is_some)).cloned().collect()
    }

    /// The projects that FILES lists: the current one, and those of its dump.
    pub fn projects(&self) -> BTreeSet<String> {
        let others = self.store.folder().other_projects().into_keys();
        others.chain([self.project.clone()]).filter(|name| is_project_name(name)).collect()
    }

    /// How many names the run has saved or deleted.
    pub fn written_count(&self) -> usize {
        self.writes.len()
    }

    /// Saves a file, or deletes it for `None`. Passing the limits on saved data is error 11, and not
    /// a RESULT of 0, since programs would repeat the SAVE for ever.
    pub fn write(&mut self, name: &FileName, file: Option<File>) -> Outcome {
        let size = |file: &Option<File>| file.as_ref().map_or(0, |file| file.payload.len());
        let older = self.store.saves().iter().filter(|(name, _)| !self.writes.contains_key(name));
        let others = older.chain(&*self.writes).filter(|&(other, _)| other != name);
        let (count, bytes) = others
            .fold((1, size(&file)), |(count, bytes), (_, file)| (count + 1, bytes + size(file)));
        if count > SAVED_FILES || bytes > SAVED_BYTES {
            let megabytes = SAVED_BYTES / MEGABYTE;
            let cause = format!("a cart may save at most {SAVED_FILES} files and {megabytes} MB");
            return Err(ErrorKind::OutOfMemory.because(cause));
        }
        self.store.remember_original(name);
        self.saves_of_frame.extend(file.clone().map(|file| (name.clone(), file)));
        if self.saves_of_frame.len() > MOST_SAVES_OF_A_FRAME {
            self.saves_of_frame.pop_front();
        }
        Rc::make_mut(&mut self.writes).insert(name.clone(), file);
        Ok(())
    }

    /// Deletes a file, and returns whether it existed. A saved text leaves the program beneath it.
    pub fn delete(&mut self, reference: &Reference) -> Outcome<bool> {
        let exists = self.exists(reference);
        if exists {
            let name = self.resolve(&reference.file);
            let is_text = matches!(self.layered(&name), Some(Some(File { kind: Kind::Text, .. })));
            let program = self.covered_program(reference).filter(|_| is_text);
            self.write(&name, program.and_then(|path| self.store.file(&path).ok()))?;
        }
        Ok(exists)
    }

    /// Renames a file, and returns whether it existed and the new name was free. A text can be
    /// renamed to its own name, to become a program or to stop being one.
    pub fn rename(&mut self, old: &Reference, new: &Reference) -> Outcome<bool> {
        let Some(mut file) = self.read(old)? else { return Ok(false) };
        let (old_name, new_name) = (self.resolve(&old.file), self.resolve(&new.file));
        let kind = match new.resource {
            Some(Resource::Slot(_)) => Kind::Program,
            Some(Resource::Text) => Kind::Text,
            _ => file.kind,
        };
        if old_name != new_name && self.exists(new) || old.file == new.file && kind == file.kind {
            return Ok(false);
        }
        file.kind = kind;
        // On a copy, so that a limit cannot stop it half way.
        let mut renamed = self.clone();
        renamed.write(&old_name, None)?;
        renamed.write(&new.file, Some(file))?;
        *self = renamed;
        Ok(true)
    }

    /// Puts a file's text in a slot, and says whether there was such a file. A saved text never
    /// stands in for the folder's program.
    pub fn load_slot(&mut self, slot: usize, reference: &Reference) -> Outcome<bool> {
        let (file, path) = match self.covered_program(reference) {
            Some(path) => (Some(self.read_path(&path)?), Some(path)),
            None => (self.read(reference)?, self.path_of(reference)),
        };
        let Some(file) = file else { return Ok(false) };
        let text = file.text();
        if text.len() > PROGRAM_CHARACTERS {
            let cause = format!("a program has at most {PROGRAM_CHARACTERS} characters");
            return Err(ErrorKind::OutOfMemory.because(cause));
        }
        let name = reference.file.name();
        self.slots[slot] = Slot::new(name, path.as_deref().unwrap_or(name), &text);
        if self.cursor.is_some_and(|cursor| cursor.slot == slot) {
            self.cursor = Some(EditCursor::at(slot, 0));
        }
        Ok(true)
    }

    /// Loads the file that EXEC or USE names, and gives its slot. Only EXEC may replace the running slot.
    pub fn load_program(
        &mut self,
        name: &str,
        running: usize,
        command: SlotCommand,
    ) -> Outcome<usize> {
        let reference = self.reference(name)?;
        let slot = reference.program_slot()?.unwrap_or(running);
        if slot == running && command == SlotCommand::Use {
            let cause = format!("slot {slot} is running; name another, as in \"PRG1:NAME\"");
            return Err(ErrorKind::IllegalFunctionCall.because(cause));
        }
        if self.load_slot(slot, &reference)? {
            Ok(slot)
        } else {
            self.note_miss(&reference, FileCommand::Exec);
            Err(ErrorKind::LoadFailed.because(MissingFile::new(&self.store, reference).to_string()))
        }
    }

    /// A slot's text as a file.
    pub fn slot_file(&self, slot: usize) -> File {
        File::from_text(Kind::Program, &self.slots[slot].text())
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        for slot in &self.slots {
            slot.measure(footprint);
        }
        footprint.shared(&self.writes, self.writes.len() * 96);
        let saves_of_frame = self.saves_of_frame.iter().map(|(_, file)| file);
        for file in self.writes.values().flatten().chain(saves_of_frame) {
            footprint.shared(&file.payload, file.payload.len());
        }
    }
}

fn system_file(name: &str) -> File {
    match name {
        "KANJITBL" => File::from_text(Kind::Program, &rom::kanji_table()),
        "DEFSP.GRP" => File::from_page(&rom::sprite_sheet()),
        "DEFBG.GRP" => File::from_page(&rom::bg_sheet()),
        _ => File::from_page(&rom::font().page),
    }
}
