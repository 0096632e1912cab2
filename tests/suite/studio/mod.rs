//! The window's tools, driven by events with no window.

mod editing;
mod live;
mod playing;
mod prompt;
mod rig;

use std::fs;

use egao::studio::event::Event;
use rig::Rig;

/// X counts by SPEED in every frame, and TAPS the presses of A.
const GAME: &str =
    "SPEED=2\nWHILE 1\n  X=X+SPEED\n  IF BUTTON(2) AND #A THEN INC TAPS\n  VSYNC\nWEND\n";

impl Rig {
    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Waits for a line of the terminal that has these words, and takes all that was said until then.
    #[track_caller]
    fn told(&mut self, words: &str) -> String {
        self.until(|rig| rig.studio.host.transcript.as_ref().is_some_and(|it| it.contains(words)));
        self.studio.host.transcript.replace(String::new()).unwrap()
    }

    fn number(&self, expression: &str) -> i64 {
        self.value(expression).parse().unwrap()
    }

    fn frame(&self) -> u64 {
        self.studio.timeline().frame()
    }

    /// The text of the editor's current tab.
    fn text(&self) -> String {
        self.studio.editor().current().unwrap().draft().text
    }

    fn click(&mut self, x: i32, y: i32) {
        let events =
            [Event::PointerMove((x, y)), Event::PointerDown { shift: false }, Event::PointerUp];
        events.into_iter().for_each(|event| self.studio.handle(event));
        self.ticks(1);
    }
}
