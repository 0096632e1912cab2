//! The pane of the on-screen keyboard. It types wherever the real keyboard would.

use super::{Dock, Pane, PaneKind};
use crate::platform::Area;
use crate::session::{Deadline, SessionEvent};
use crate::studio::command::Command;
use crate::studio::context::{Context, Request};
use crate::ui::Ui;
use crate::ui::keyboard::ScreenKeyboard;
use crate::ui::notices::Notice;

pub static KIND: PaneKind = PaneKind {
    name: "keyboard",
    title: "abc",
    help: "on-screen keyboard",
    keys: &["Ctrl+B"],
    own_keys: &[],
    dock: Dock::Tray,
    create: || Box::new(KeyboardPane::default()),
};

#[derive(Default)]
struct KeyboardPane {
    keyboard: ScreenKeyboard,
    /// Whether the user has been told of it, for a program that uses INKEY$.
    has_been_offered: bool,
}

impl KeyboardPane {
    fn follow_program(&mut self, context: &mut Context) {
        let hardware = &context.session.machine().hardware;
        let is_polling = hardware.controls.keyboard.is_polled;
        let was_open = self.keyboard.is_open();
        self.keyboard.follow(hardware);
        match (was_open, self.keyboard.is_open()) {
            (false, true) => context.request(Request::Offer(&KIND)),
            (true, false) => context.request(Request::Close(&KIND)),
            (false, false) if is_polling && !self.has_been_offered => {
                self.has_been_offered = true;
                let key = context.key(Command::Toggle(&KIND));
                context.notify(Notice::hint(format!(
                    "This program reads the keyboard. {key} shows one with kana."
                )));
            }
            _ => {}
        }
    }

    fn pass_on_text(&mut self, context: &mut Context) {
        let text = self.keyboard.take_typed();
        if !text.is_empty() {
            context.request(Request::Type(text));
        }
    }
}

impl Pane for KeyboardPane {
    fn show(&mut self, ui: &mut Ui, area: Area, context: &mut Context) {
        let hardware = &context.session.machine().hardware;
        self.keyboard.show(ui, area, hardware);
        if let Some(point) = self.keyboard.stylus(hardware)
            && context.focus.is_none()
        {
            context.session.controls.touch(point);
        }
        self.pass_on_text(context);
        if !self.keyboard.is_open() {
            context.request(Request::Close(&KIND));
        }
    }

    fn tick(&mut self, _: &Deadline, context: &mut Context) {
        self.keyboard.tick();
        // After an error no frames run, so the keyboard would never see its question end.
        if !context.session.machine().is_running() {
            self.follow_program(context);
        }
        self.pass_on_text(context);
    }

    fn opened(&mut self, _: &mut Context) {
        self.keyboard.open();
    }

    fn closed(&mut self, context: &mut Context) {
        self.keyboard.close(&context.session.machine().hardware);
    }

    fn observe(&mut self, event: &SessionEvent, context: &mut Context) {
        match event {
            SessionEvent::FrameRan(_) => self.follow_program(context),
            SessionEvent::Opened => {
                self.has_been_offered = false;
                self.keyboard.forget_refusal();
            }
            _ => {}
        }
    }
}
