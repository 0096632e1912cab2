//! Where a place in a compiled text is in the editor. The editor's text may have unsaved edits, and
//! an earlier frame may have run a text from before a live edit.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::analysis::FilePosition;
use crate::basic::{Location, SourceFile};
use crate::session::Session;
use crate::text::LineMoves;

/// The last comparison of each file, by its name. The panes ask for places in every frame.
pub type Comparisons = RefCell<HashMap<String, Comparison>>;

pub struct Comparison {
    compiled: Rc<[u16]>,
    project_revision: u64,
    moves: Rc<LineMoves>,
}

impl Session {
    /// Where the editor now has a place. In a line that has been edited since, that is the line's start.
    pub(crate) fn position_in_editor(&self, location: &Location) -> FilePosition {
        let position = FilePosition::from(location);
        let Some(moves) = self.moves_since(location.file()) else { return position };
        let column = if moves.is_edited(position.line) { 0 } else { position.column };
        FilePosition { line: moves.new_line(position.line), column, ..position }
    }

    /// Where the editor now has the statement that the program is halted at.
    pub(crate) fn halted_position(&self) -> Option<FilePosition> {
        Some(self.position_in_editor(&self.halted_at()?))
    }

    /// Whether the editor's text no longer has a place's line as it was compiled.
    pub(crate) fn is_line_edited(&self, location: &Location) -> bool {
        self.moves_since(location.file()).is_some_and(|moves| moves.is_edited(location.line() - 1))
    }

    fn moves_since(&self, file: &SourceFile) -> Option<Rc<LineMoves>> {
        let project_revision = self.project.revision();
        let mut comparisons = self.debugger.comparisons.borrow_mut();
        if let Some(known) = comparisons.get(&file.name)
            && Rc::ptr_eq(&known.compiled, &file.text)
            && known.project_revision == project_revision
        {
            return Some(known.moves.clone());
        }
        let edited = self.project.text(&file.name)?;
        let moves = Rc::new(LineMoves::between(&String::from_utf16_lossy(&file.text), &edited));
        let comparison =
            Comparison { compiled: file.text.clone(), project_revision, moves: moves.clone() };
        comparisons.insert(file.name.clone(), comparison);
        Some(moves)
    }
}
