//! Everything that a key can be bound to, with its default keys and its line in the help.

use strum::Display;

/// A control of the console itself.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Control {
    Up, Down, Left, Right, A, B, X, Y, L, R, Zr, Zl,
    StickUp, StickDown, StickLeft, StickRight,
}

pub const CONTROLS: [(Control, &[&str]); 16] = [
    (Control::Up, &["Up", "PadUp"]),
    (Control::Down, &["Down", "PadDown"]),
    (Control::Left, &["Left", "PadLeft"]),
    (Control::Right, &["Right", "PadRight"]),
    (Control::A, &["Z", "Space", "PadEast"]),
    (Control::B, &["X", "PadSouth"]),
    (Control::X, &["C", "PadNorth"]),
    (Control::Y, &["V", "PadWest"]),
    (Control::L, &["Q", "PadL1"]),
    (Control::R, &["E", "PadR1"]),
    (Control::Zr, &["T", "PadR2"]),
    (Control::Zl, &["R", "PadL2"]),
    (Control::StickUp, &["W"]),
    (Control::StickDown, &["S"]),
    (Control::StickLeft, &["A"]),
    (Control::StickRight, &["D"]),
];

/// Something that the window does.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Command {
    Help, Editor, Inspector, Browser, Break, Shelf, Save,
    Restart, Replay, Rewind, Pause, FastForward, Step, StepBack,
    SaveReplay, Screenshot, Gif, Mute, Louder, Quieter, Quit,
}

pub const COMMANDS: [(Command, &[&str], &str); 21] = [
    (Command::Help, &["F1"], "these keys"),
    (Command::Editor, &["F2"], "editor"),
    (Command::Inspector, &["F3"], "inspector"),
    (Command::Browser, &["F4"], "pictures and sounds"),
    (Command::Break, &["Esc"], "break to the prompt"),
    (Command::Shelf, &["Ctrl+O"], "shelf of carts"),
    (Command::Save, &["Ctrl+S"], "save, and patch the running game"),
    (Command::Restart, &["F5"], "restart"),
    (Command::Replay, &["F6"], "replay your inputs on the new code"),
    (Command::Rewind, &["F7", "PadSelect"], "rewind (hold)"),
    (Command::Pause, &["F8", "Pause", "PadStart"], "pause"),
    (Command::FastForward, &["F9"], "fast-forward (hold)"),
    (Command::Step, &["F10"], "one frame on"),
    (Command::StepBack, &["Shift+F10"], "one frame back"),
    (Command::SaveReplay, &["F11"], "save this play as a replay test"),
    (Command::Screenshot, &["F12"], "save a screenshot"),
    (Command::Gif, &["Shift+F12"], "save the last seconds as a GIF"),
    (Command::Mute, &["Ctrl+M"], "mute"),
    (Command::Louder, &["Ctrl+Up"], "louder"),
    (Command::Quieter, &["Ctrl+Down"], "quieter"),
    (Command::Quit, &["Ctrl+Q"], "quit"),
];

impl Command {
    /// Whether it happens again and again while its key is held.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::StepBack | Self::Louder | Self::Quieter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Control(Control),
    Command(Command),
}

/// Each binding with its name in the settings file and its default keys.
pub fn default_bindings() -> impl Iterator<Item = (Binding, String, &'static [&'static str])> {
    let controls = CONTROLS.map(|(it, keys)| (Binding::Control(it), it.to_string(), keys));
    let commands = COMMANDS.map(|(it, keys, _)| (Binding::Command(it), it.to_string(), keys));
    controls.into_iter().chain(commands)
}
