//! The menu's commands that export the cart as a game for other people.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::command::Command;
use super::context::Context;
use crate::platform::Platform;
use crate::project::executable::Runtime;
use crate::project::output::EXPORT_FOLDER;
use crate::project::web_page::WebPage;
use crate::project::{Document, Package, Packing};
use crate::ui::notices::{Notice, Tone};

/// How many files of each sort the notice names.
const MOST_NAMED: usize = 8;

impl Context {
    /// Whether the platform has what a command needs.
    pub(super) fn can_do(&self, command: Command) -> bool {
        command != Command::ExportExecutable || self.platform.own_program().is_some()
    }

    pub(super) fn export_executable(&mut self) {
        self.export_game(|platform, package| {
            let binary =
                platform.own_program().context("only a desktop can export an executable")?;
            let path = platform.working_folder().join(EXPORT_FOLDER).join(package.name());
            Runtime::read(platform.storage(), &binary)?.export(platform.storage(), package, &path)
        });
    }

    pub(crate) fn export_page(&mut self) {
        self.export_game(|platform, package| {
            let name = format!("{}.html", package.name());
            let path = platform.working_folder().join(EXPORT_FOLDER).join(name);
            WebPage::of_game(package)?.write(platform.storage(), &path)?;
            Ok(path)
        });
    }

    /// `write` puts the package into a file, and returns its path.
    fn export_game(&mut self, write: fn(&dyn Platform, &Package) -> Result<PathBuf>) {
        let notice = self.try_export(write).unwrap_or_else(|error| Notice::failure(&error));
        self.notify(notice);
    }

    /// What leaves the studio must be what its editor shows.
    pub(crate) fn save_edits(&mut self) -> Result<()> {
        let has_edits =
            |context: &Self| context.session.project.documents.iter().any(Document::is_edited);
        if has_edits(self) {
            self.session.save();
            ensure!(!has_edits(self), "Nothing was exported, since the edits could not be saved");
        }
        Ok(())
    }

    pub(crate) fn save_and_pack(&mut self) -> Result<Packing> {
        self.save_edits()?;
        self.session.project.pack()
    }

    fn try_export(
        &mut self,
        write: fn(&dyn Platform, &Package) -> Result<PathBuf>,
    ) -> Result<Notice> {
        let packing = self.save_and_pack()?;
        let path = write(&*self.platform, &packing.package)?;
        let report = packing.report(MOST_NAMED).join(" ");
        let tone = if packing.trial_error.is_some() { Tone::Warning } else { Tone::Good };
        Ok(Notice::new(tone, format!("Exported {}. {report}", self.shown(&path).display())))
    }
}
