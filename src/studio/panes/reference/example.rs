//! An example that is being tried. It has a machine of its own, whose files are in memory, so it
//! cannot touch the user's game or saves.

use crate::cart::Cart;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Setup, Status};
use crate::platform::{Area, Key};
use crate::replay::picture;
use crate::session::{InputSampler, control_code};
use crate::studio::context::Context;
use crate::ui::screens::Screens;
use crate::ui::{TextInput, Ui, theme};

pub struct ExampleRun {
    machine: Machine,
    controls: InputSampler,
    /// Tells this run's pictures from those of an earlier one.
    seed: u32,
}

impl ExampleRun {
    pub fn new(cart: &Cart, context: &Context) -> Self {
        let seed = context.platform.random_seed();
        let clock = context.platform.local_time();
        let setup = Setup { seed, clock, dialogs_answer_yes: false, ..Setup::default() };
        let machine = Machine::new(cart, &setup);
        Self { machine, controls: InputSampler::default(), seed }
    }

    /// Whether the program still runs. Its animations and music go on after it has ended.
    pub fn wants_keys(&self) -> bool {
        self.machine.is_running()
    }

    pub fn input(&mut self, input: TextInput, context: &Context) {
        match input {
            TextInput::Key(chord) => self.press(chord.key, context),
            TextInput::Character(character) => self.controls.type_char(character),
            TextInput::Paste(_) => {}
        }
    }

    fn press(&mut self, key: Key, context: &Context) {
        if let Some(code) = control_code(key) {
            self.controls.type_char(code);
        }
        let is_text = key.is_printable() && self.machine.hardware.waits_for_typing();
        if let Some(control) = context.settings.control(key).filter(|_| !is_text) {
            self.controls.press(key, control);
        }
    }

    pub fn release(&mut self, key: Key) {
        self.controls.release(key);
    }

    pub fn release_all(&mut self) {
        self.controls.release_all();
    }

    pub fn step(&mut self, context: &mut Context) {
        self.controls.sticks = context.session.controls.sticks;
        self.machine.step(&self.controls.sample());
        context.session.audio.play(&*context.platform, Some(&self.machine.hardware.sound));
    }

    pub fn show(&mut self, ui: &mut Ui, mut area: Area) {
        ui.fill(area, theme::BACKDROP);
        let state = match self.machine.status() {
            Status::Running => "The example has the keys. Esc stops it.".into(),
            Status::Failed(error) => error.to_string(),
            _ => "The example has ended. Esc goes back.".into(),
        };
        ui.label_centred(area.cut_bottom(ui.bar_height()), &state, theme::DIM);

        let screens = Screens::of(&self.machine.hardware, area);
        for (index, viewport) in screens.viewports().enumerate() {
            ui.outline(viewport.to.inset(-1, -1), theme::EDGE);
            let key = (self.seed, self.machine.frame(), index);
            ui.image(viewport.to, key, || cropped(&picture::of(&self.machine), viewport.from));
        }
        match ui.widget("screen", screens.touchable()).drag {
            Some(point) => self.controls.touch(screens.stylus(point)),
            None => self.controls.lift_stylus(),
        }
    }
}

fn cropped(picture: &Picture, area: Area) -> Picture {
    let [left, top, width, height] = [area.x, area.y, area.width, area.height].map(|n| n as usize);
    let rows = picture.pixels.chunks(picture.width).skip(top).take(height);
    Picture { width, height, pixels: rows.flat_map(|row| &row[left..][..width]).copied().collect() }
}
