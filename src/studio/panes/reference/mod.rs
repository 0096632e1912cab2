//! The reference in the window: search it, read an entry, and run its example.

mod example;
mod view;

use super::{Dock, Pane, PaneKind, code};
use crate::help;
use crate::platform::{Area, Key};
use crate::reference::Topic;
use crate::session::Deadline;
use crate::studio::context::Context;
use crate::text::Buffer;
use crate::ui::{TextInput, Ui};
use example::ExampleRun;

pub static KIND: PaneKind = PaneKind {
    name: "reference",
    title: "?",
    help: "look up a builtin",
    keys: &["Shift+F1"],
    own_keys: &[],
    dock: Dock::Dialog,
    create: || Box::<ReferenceBrowser>::default(),
};

/// How many lines Page Up and Page Down scroll the entry.
const PAGE_LINES: i32 = 10;

#[derive(Default)]
struct ReferenceBrowser {
    query: Buffer,
    /// The topics that fit the query, the best first.
    matches: Vec<&'static Topic>,
    /// The index of the match whose entry shows.
    chosen: usize,
    /// Whether the list must scroll to the chosen match.
    has_new_choice: bool,
    /// How many lines the list and the entry have been scrolled.
    list_scroll: i32,
    entry_scroll: i32,
    has_copied_example: bool,
    run: Option<ExampleRun>,
}

impl ReferenceBrowser {
    fn topic(&self) -> Option<&'static Topic> {
        self.matches.get(self.chosen).copied()
    }

    fn search(&mut self) {
        self.matches = help::search(&self.query.text().to_string());
        self.choose(0);
    }

    fn choose(&mut self, index: usize) {
        self.chosen = index.min(self.matches.len().saturating_sub(1));
        self.has_new_choice = true;
        self.entry_scroll = 0;
        self.has_copied_example = false;
        self.run = None;
    }

    fn run_example(&mut self, context: &Context) {
        self.run = self.topic().map(|topic| ExampleRun::new(&help::example_cart(topic), context));
    }

    fn edit_query(&mut self, input: TextInput, context: &Context) {
        let revision = self.query.revision();
        input.edit_field(&mut self.query, &*context.platform);
        if self.query.revision() != revision {
            self.search();
        }
    }
}

/// The name of what the editor's cursor is on, or else of the call that it is in.
fn name_at_cursor(context: &Context) -> Option<String> {
    let document = context.session.project.documents.get(context.code_document)?;
    let buffer: &Buffer = document.content()?;
    let (before, after) = buffer.around_cursor();
    let signature = context.checker.analysis.symbols.signature(&before, &after)?;
    Some(signature.name).filter(|name| !help::named(name).is_empty())
}

impl Pane for ReferenceBrowser {
    fn show(&mut self, ui: &mut Ui, window: Area, context: &mut Context) {
        self.show_window(ui, window, context);
    }

    fn input(&mut self, input: TextInput, context: &mut Context) {
        if let Some(run) = self.run.as_mut().filter(|run| run.wants_keys()) {
            return run.input(input, context);
        }
        match input.key() {
            Some(Key::Up) => self.choose(self.chosen.saturating_sub(1)),
            Some(Key::Down) => self.choose(self.chosen + 1),
            Some(Key::PageUp) => self.entry_scroll -= PAGE_LINES,
            Some(Key::PageDown) => self.entry_scroll += PAGE_LINES,
            Some(Key::Enter) => self.run_example(context),
            _ => self.edit_query(input, context),
        }
    }

    fn key_released(&mut self, key: Key) {
        if let Some(run) = &mut self.run {
            run.release(key);
        }
    }

    fn all_keys_released(&mut self) {
        if let Some(run) = &mut self.run {
            run.release_all();
        }
    }

    fn dismiss(&mut self, _: &mut Context) -> bool {
        self.run.take().is_some()
    }

    /// The last search is still there, and selected, so that typing replaces it.
    fn opened(&mut self, context: &mut Context) {
        if context.has_keys(&code::KIND)
            && let Some(name) = name_at_cursor(context)
        {
            self.query = Buffer::new(&name);
            self.search();
        } else if self.matches.is_empty() {
            self.search();
        }
        self.query.select(0..self.query.text().len_chars());
    }

    fn closed(&mut self, _: &mut Context) {
        self.has_copied_example = false;
        self.run = None;
    }

    fn tick(&mut self, _: &Deadline, context: &mut Context) {
        if let Some(run) = &mut self.run {
            run.step(context);
        }
    }
}
