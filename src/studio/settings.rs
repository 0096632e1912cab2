//! The settings file: the window's size, the volume and the keys.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::anyhow;
use serde::Deserialize;
use toml::Spanned;

use super::command::{Binding, Command, default_bindings};
use crate::cart::plain;
use crate::platform::{Chord, Key, Platform};
use crate::session::Control;

const VERSION: i64 = 1;
pub const TEXT_SIZES: RangeInclusive<i32> = 10..=48;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The window opens at this many times 400x240.
    pub scale: i32,
    /// The height of a line of the tools' text, in pixels.
    pub text_size: i32,
    /// In per cent.
    pub volume: i32,
    bindings: Vec<(Chord, Binding)>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    #[serde(rename = "version")]
    _version: Option<i64>,
    scale: Option<Spanned<i32>>,
    text_size: Option<Spanned<i32>>,
    volume: Option<Spanned<i32>>,
    #[serde(default)]
    keys: BTreeMap<String, Spanned<KeyNames>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a key's name in quotes, or a list of them")]
enum KeyNames {
    One(String),
    Many(Vec<String>),
}

/// Where in the text, and what is wrong there.
type SettingsMistake = (Range<usize>, String);

impl Default for Settings {
    fn default() -> Self {
        let bindings = default_bindings().flat_map(|(binding, _, keys)| {
            keys.iter().map(move |key| (key.parse().expect("a default key exists"), binding))
        });
        Self { scale: 3, text_size: 18, volume: 80, bindings: bindings.collect() }
    }
}

impl Settings {
    pub fn path(platform: &dyn Platform) -> PathBuf {
        platform.user_folder().unwrap_or_default().join("settings.toml")
    }

    /// A file with a mistake is left alone. A missing one is written, to show the choices.
    pub fn load(platform: &dyn Platform) -> anyhow::Result<Self> {
        let path = Self::path(platform);
        let shown = path.display();
        let storage = platform.storage();
        if !storage.exists(&path) {
            // Nothing depends on the file being there.
            let _ = storage.write(&path, Self::template().as_bytes());
            return Ok(Self::default());
        }
        let text = plain::decode_text(&storage.read(&path)?)
            .map_err(|error| anyhow!("{shown}: {error}"))?;
        Self::parse(&text).map_err(|mistake| anyhow!("{shown}:{mistake}"))
    }

    /// The error starts with the number of the line at fault.
    fn parse(text: &str) -> Result<Self, String> {
        Self::read(text).map_err(|(span, cause)| {
            let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
            format!("{line}: {cause}")
        })
    }

    fn read(text: &str) -> Result<Self, SettingsMistake> {
        let fault = |e: toml::de::Error| (e.span().unwrap_or_default(), e.message().to_owned());
        let Versioned { version } = toml::from_str(text).map_err(fault)?;
        if let Some(version) = version.filter(|version| *version.get_ref() > VERSION) {
            return Err((version.span(), "these settings are for a later egao".into()));
        }
        let file: SettingsFile = toml::from_str(text).map_err(fault)?;
        let mut settings = Self::default();
        set_within(&mut settings.scale, file.scale, "scale", 1..=16)?;
        set_within(&mut settings.text_size, file.text_size, "text_size", TEXT_SIZES)?;
        set_within(&mut settings.volume, file.volume, "volume", 0..=100)?;
        let mut chosen = Vec::new();
        for (name, keys) in file.keys {
            let span = keys.span();
            settings.rebind(&name, keys.into_inner(), &mut chosen).map_err(|why| (span, why))?;
        }
        // A key that the user gave a job loses the one that it had by default.
        settings.bindings.retain(|(chord, _)| chosen.iter().all(|(taken, _)| taken != chord));
        settings.bindings.extend(chosen);
        Ok(settings)
    }

    fn rebind(
        &mut self,
        name: &str,
        keys: KeyNames,
        chosen: &mut Vec<(Chord, Binding)>,
    ) -> Result<(), String> {
        let (binding, ..) = default_bindings()
            .find(|(_, known, _)| known.eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("no button or command is called \"{name}\""))?;
        let keys = match keys {
            KeyNames::One(key) => vec![key],
            KeyNames::Many(keys) => keys,
        };
        for key in keys {
            let chord: Chord = key.parse()?;
            if matches!(binding, Binding::Control(_)) && chord != chord.key.into() {
                return Err(format!("a button takes a plain key, not {chord}"));
            }
            if chosen.iter().any(|&(taken, job)| taken == chord && job != binding) {
                return Err(format!("{chord} is given two jobs"));
            }
            chosen.push((chord, binding));
        }
        self.bindings.retain(|&(_, bound)| bound != binding);
        Ok(())
    }

    /// A file that changes nothing, and shows in comments all that it could.
    fn template() -> String {
        let Self { scale, text_size, volume, .. } = Self::default();
        let keys: String =
            default_bindings().map(|(_, name, keys)| format!("# {name} = {keys:?}\n")).collect();
        format!(
            "# egao's settings. Each comment shows a default: remove its # to change it.\n\
             version = {VERSION}\n\n# scale = {scale}\n# text_size = {text_size}\n\
             # volume = {volume}\n\n[keys]\n{keys}"
        )
    }

    pub fn command(&self, chord: Chord) -> Option<Command> {
        self.bindings.iter().find_map(|&(bound, binding)| match binding {
            Binding::Command(command) if bound == chord => Some(command),
            _ => None,
        })
    }

    pub fn control(&self, key: Key) -> Option<Control> {
        self.bindings.iter().find_map(|&(bound, binding)| match binding {
            Binding::Control(control) if bound.key == key => Some(control),
            _ => None,
        })
    }

    /// The keyboard's keys for a binding.
    pub fn keys(&self, binding: Binding) -> impl Iterator<Item = Chord> {
        let bound = self.bindings.iter().filter(move |(_, bound)| *bound == binding);
        bound.map(|&(chord, _)| chord).filter(|chord| !chord.key.is_on_gamepad())
    }

    /// The name of the first of a command's keys.
    pub fn first_key(&self, command: Command) -> Option<String> {
        Some(self.keys(Binding::Command(command)).next()?.to_string())
    }
}

fn set_within(
    setting: &mut i32,
    given: Option<Spanned<i32>>,
    name: &str,
    range: RangeInclusive<i32>,
) -> Result<(), SettingsMistake> {
    let Some(given) = given else { return Ok(()) };
    if !range.contains(given.get_ref()) {
        let (low, high) = range.into_inner();
        return Err((given.span(), format!("{name} must be from {low} to {high}")));
    }
    *setting = given.into_inner();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_template_holds_the_defaults() {
        let template = Settings::template();
        assert_eq!(Settings::parse(&template), Ok(Settings::default()));
        let (_, body) = template.split_once('\n').unwrap();
        let spelt_out = Settings::parse(&body.replace("# ", "")).unwrap();
        let default = Settings::default();
        assert_eq!(spelt_out.bindings.len(), default.bindings.len());
        assert!(default.bindings.iter().all(|binding| spelt_out.bindings.contains(binding)));
    }

    #[test]
    fn the_first_format_still_opens() {
        let settings = Settings::parse(include_str!("../../tests/frozen/settings-1.toml")).unwrap();
        assert_eq!((settings.scale, settings.text_size, settings.volume), (2, 24, 50));
        assert_eq!(settings.control(Key::PadSouth), Some(Control::A));
        assert_eq!(settings.control(Key::NumPad8), Some(Control::StickUp));
        assert_eq!(settings.command("Ctrl+Shift+R".parse().unwrap()), Some(Command::SaveReplay));
        assert_eq!(settings.command(Key::Escape.into()), None);
    }

    #[test]
    fn a_rebound_key_loses_its_old_job() {
        let settings = Settings::parse("[keys]\nA = 'x'\nrewind = ['z', 'ctrl + left']").unwrap();
        assert_eq!(settings.control(Key::X), Some(Control::A));
        assert_eq!(settings.control(Key::Space), None);
        assert_eq!(settings.control(Key::Z), None);
        assert_eq!(settings.command("Ctrl+Left".parse().unwrap()), Some(Command::Rewind));
        assert_eq!(settings.control(Key::PadSouth), Some(Control::B));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, error) in [
            ("\nscale = 0", "2: scale must be from 1 to 16"),
            ("[keys]\n\na = 'Spcae'", "3: no key is called \"Spcae\""),
            ("[keys]\njump = 'Z'", "2: no button or command is called \"jump\""),
            ("[keys]\na = 'Ctrl+Z'", "2: a button takes a plain key, not Ctrl+Z"),
            ("[keys]\na = 'J'\nb = 'J'", "3: J is given two jobs"),
            ("version = 2\nshader = 'crt'", "1: these settings are for a later egao"),
        ] {
            assert_eq!(Settings::parse(text), Err(error.to_owned()));
        }
        assert!(Settings::parse("\nvolum = 3").unwrap_err().starts_with("2: unknown field"));
    }
}
