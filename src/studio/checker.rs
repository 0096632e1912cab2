//! Analyses the text being edited, whenever the typing pauses.

use crate::analysis::Analysis;
use crate::project::Project;

/// The text is analysed after this many ticks without a change, and one more for so many characters.
const DELAY: u64 = 24;
const CHARACTERS_A_TICK: usize = 8000;

#[derive(Default)]
pub struct Checker {
    pub analysis: Analysis,
    /// The project's revision when it was analysed, and how long its text was.
    analysed: Option<(u64, usize)>,
}

impl Checker {
    /// To be called in each tick in which the analysis is wanted.
    pub fn update(&mut self, project: &Project) {
        if let Some((revision, length)) = self.analysed {
            let delay = DELAY + (length / CHARACTERS_A_TICK) as u64;
            if revision == project.revision() || project.polls_since_edit < delay {
                return;
            }
        }
        self.analysis = project.edited_cart().as_ref().map(Analysis::of).unwrap_or_default();
        let mut length = 0;
        for (name, text) in project.program_texts() {
            self.analysis.symbols.add_file(name, &text);
            length += text.len();
        }
        self.analysed = Some((project.revision(), length));
    }

    /// Until the next analysis, problems leave a line that changes, and move with the lines after it.
    pub fn line_changed(&mut self, file: &str, line: usize, lines_added: isize) {
        let problems = &mut self.analysis.problems;
        problems.retain(|problem| problem.position.file != file || problem.position.line != line);
        for position in problems.iter_mut().map(|problem| &mut problem.position) {
            if position.file == file && position.line > line {
                position.line = position.line.saturating_add_signed(lines_added);
            }
        }
    }
}
