//! Writing what the user saves from the editor or the prompt, without losing what was there.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::Desk;
use crate::cart::limits::FILE_BYTES;
use crate::cart::{Cart, Files, Folder, container};
use crate::host::carts::Place;
use crate::host::disk::{DiskFolder, write_atomically};
use crate::host::saver::Saver;
use crate::host::saves::SaveLayer;
use crate::studio::Tone;
use crate::studio::editor::{Draft, decode, encode, fingerprint};

/// `STEM`, `STEM-2` and so on, with the ending: the first that nothing in the folder is called.
pub fn unused_name(folder: &Path, stem: &str, ending: &str) -> String {
    let numbered = (2..u64::MAX).map(|number| format!("{stem}-{number}{ending}"));
    let mut names = [format!("{stem}{ending}")].into_iter().chain(numbered);
    names.find(|name| folder.join(name).symlink_metadata().is_err()).unwrap_or_default()
}

fn copy_out(from: &dyn Folder, subfolder: &str, to: &Path) -> Result<()> {
    from.list(subfolder).iter().try_for_each(|name| {
        let path = format!("{subfolder}{name}");
        match name.ends_with('/') {
            true => copy_out(from, &path, to),
            false => write_atomically(&to.join(&path), &from.read(&path, FILE_BYTES)?),
        }
    })
}

impl Desk<'_> {
    pub(super) fn save_text(
        &mut self,
        cart: &Cart,
        name: &str,
        draft: &Draft,
    ) -> Result<Option<Cart>> {
        if let Some(folder) = cart.store.folder().location() {
            return self.write_text(folder, name, draft).map(|()| None);
        }
        let (mut folder, mut entry) = (self.working.clone(), name);
        if self.place.is_some() {
            (folder, entry) = (folder.join(unused_name(&folder, &cart.name, "")), &cart.entry);
            copy_out(cart.store.folder(), "", &folder)?;
            let shown = self.shown(&folder).display();
            self.say(
                Tone::Good,
                format!("Made a copy in {shown}/, which is what you are editing now"),
            );
        }
        self.write_text(&folder, name, draft)?;
        let place = Place::find(&folder.join(entry))?;
        if let Some(original) = &self.place {
            let layer = |place| SaveLayer::under(&self.home, place).folder;
            // The high score goes with the game.
            copy_out(&DiskFolder(layer(original)), "", &layer(&place))?;
        }
        let copy = place.open(None)?.with_saves(cart.store.saves().clone());
        (self.saver, self.entry, self.place) = (Some(self.user_saver(&place)), None, Some(place));
        Ok(Some(Cart {
            name: if entry == cart.entry { &cart.name } else { &copy.name }.clone(),
            ..copy
        }))
    }

    /// A file that the draft did not grow from is kept under another name. So is one from a 3DS,
    /// the first time, since its signature cannot be made again.
    fn write_text(&mut self, folder: &Path, name: &str, draft: &Draft) -> Result<()> {
        let path = folder.join(name);
        let mut old = Vec::new();
        if let Ok(metadata) = path.symlink_metadata() {
            ensure!(metadata.is_file(), "{} is not an ordinary file", path.display());
            ensure!(!metadata.permissions().readonly(), "{} is read-only", path.display());
            old = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let is_known = |text: String| text == draft.text || fingerprint(&text) == draft.base;
            let is_original =
                container::identify(&old).is_some() && !path.with_added_extension("bak").exists();
            if is_original || !decode(&old).is_some_and(is_known) {
                let kept = folder.join(unused_name(folder, name, ".bak"));
                write_atomically(&kept, &old)?;
                self.say(
                    Tone::Warning,
                    format!("What was on disk is kept as {}", self.shown(&kept).display()),
                );
            }
        }
        write_atomically(&path, &encode(&draft.text, &old))
    }

    pub(super) fn save_from_prompt(&mut self, files: &Files, before: &Files) -> Result<()> {
        if Rc::ptr_eq(files.writes(), before.writes()) {
            return Ok(());
        }
        let place = self.place.clone().unwrap_or_else(|| Place::Folder(self.working.clone()));
        // A bundled cart or a packed project has only its save layer.
        let saver = Saver::to_folder(&place, SaveLayer::under(&self.home, &place));
        let steps = saver.unwrap_or_else(|_| self.user_saver(&place)).flush(files, before)?;
        if !steps.is_empty() {
            self.say(Tone::Plain, steps.join(" "));
        }
        Ok(())
    }
}
