//! Follows a file that is renamed within its folder under an open window.

use super::document::Document;
use super::{CartLocation, Project, ProjectEvent};
use crate::cart::file_index::Listed;

impl Project {
    /// Gives a document the name that its file has now. Returns whether that is a new one.
    pub(super) fn follow_rename(&mut self, index: usize) -> bool {
        let Some(new) = self.new_name_of(&self.documents[index]) else { return false };
        let document = &mut self.documents[index];
        let old = std::mem::replace(&mut document.name, new.clone());

        // The draft is filed under its new name before the old copy goes.
        let old_copy = document.recovery_copy.take();
        document.autosaved_revision = None;
        if let (Ok(()), Some(copy)) = (self.write_recovery_copies(), old_copy) {
            // A copy that stays is pointed out when the cart is next opened.
            let _ = copy.remove();
        }

        for name in [&old, &new] {
            self.watched.read_again(self.config.cart.store.folder(), name);
        }
        if self.programs.remove(&old) {
            self.programs.insert(new.clone());
        }
        if old == self.cart().entry {
            self.rename_entry(&new);
        }
        self.events.push(ProjectEvent::FileRenamed { old, new });
        true
    }

    /// Whether the program that starts has been renamed since the last call. The machine knows its
    /// programs by their paths, so it cannot follow that.
    pub(crate) fn take_entry_rename(&mut self) -> bool {
        std::mem::take(&mut self.is_entry_renamed)
    }

    fn rename_entry(&mut self, name: &str) {
        match (&mut self.config.location, &self.config.entry) {
            (CartLocation::Program(path), None) => path.set_file_name(name),
            _ => self.config.entry = Some(name.to_owned()),
        }
        self.config.cart.entry = name.to_owned();
        self.is_entry_renamed = true;
        self.is_record_stale = true;
    }

    /// A rename keeps a file's times and its number, which a copy does not. A name of another kind,
    /// such as `game.prg~`, is an editor's backup.
    fn new_name_of(&self, Document { name, .. }: &Document) -> Option<String> {
        let root = self.config.view.root()?;
        let last_seen = self.watched.last_seen(name).filter(|it| it.modified.is_some())?;
        if self.storage().exists(&root.join(name)) {
            return None;
        }
        let subfolder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        let kind = Listed::new(name, &[]).kind;
        let is_same_file = |other: &String| {
            let listed = Listed::new(other, &[]);
            listed.is_recognised
                && listed.kind == kind
                && self.document(other).is_none()
                && self.storage().metadata(&root.join(other)).is_ok_and(|it| it == last_seen)
        };
        let neighbours = self.cart().store.folder().list(subfolder).into_iter();
        let visible = neighbours.filter(|other| !other.starts_with('.'));
        visible.map(|other| format!("{subfolder}{other}")).find(is_same_file)
    }
}
