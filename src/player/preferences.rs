//! The volume and the keys that a player has chosen for one game. They lie beside its saved data.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::platform::Key;
use crate::project::Project;
use crate::session::{Control, DEFAULT_KEYS};

const DEFAULT_VOLUME: i32 = 80;

#[derive(Clone, PartialEq)]
pub struct Preferences {
    /// In per cent.
    pub volume: i32,
    keys: Vec<(Key, Control)>,
}

/// The control that a binding would leave with no key.
pub struct NeededBy(pub Control);

#[derive(Deserialize, Serialize)]
struct PreferencesFile {
    volume: i32,
    keys: BTreeMap<String, Vec<String>>,
}

impl Preferences {
    /// The file is egao's own note, so one that cannot be read counts as none.
    pub fn load(project: &Project) -> Self {
        Self::read(project).unwrap_or(Self { volume: DEFAULT_VOLUME, keys: default_keys() })
    }

    fn read(project: &Project) -> Result<Self> {
        let bytes = project.platform().storage().read(&path(project)?)?;
        let file: PreferencesFile = toml::from_slice(&bytes)?;
        let mut keys = Vec::new();
        for &control in Control::VARIANTS {
            for name in file.keys.get(&control.to_string()).into_iter().flatten() {
                keys.push((name.parse()?, control));
            }
        }
        Ok(Self { volume: file.volume.clamp(0, 100), keys })
    }

    pub fn store(&self, project: &Project) -> Result<()> {
        let entry = |&control: &Control| {
            (control.to_string(), self.keys(control).map(|key| key.to_string()).collect())
        };
        let file = PreferencesFile {
            volume: self.volume,
            keys: Control::VARIANTS.iter().map(entry).collect(),
        };
        project.platform().storage().write(&path(project)?, toml::to_string(&file)?.as_bytes())
    }

    pub fn control(&self, key: Key) -> Option<Control> {
        self.keys.iter().find(|&&(bound, _)| bound == key).map(|&(_, control)| control)
    }

    pub fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        self.keys.iter().filter(move |&&(_, bound)| bound == control).map(|&(key, _)| key)
    }

    /// The key takes the place of the control's keys on its own device. If it was another control's
    /// only key there, the two controls swap keys. It is refused if there is none to give in return.
    pub fn bind(&mut self, key: Key, control: Control) -> Result<(), NeededBy> {
        let on_device = |control| -> Vec<Key> {
            self.keys(control).filter(|it| it.is_on_gamepad() == key.is_on_gamepad()).collect()
        };
        let replaced = on_device(control);
        let bereft = self.control(key).filter(|&old| old != control && on_device(old) == [key]);
        if let Some(bereft) = bereft
            && replaced.is_empty()
        {
            return Err(NeededBy(bereft));
        }
        self.keys.retain(|(old_key, _)| *old_key != key && !replaced.contains(old_key));
        self.keys.push((key, control));
        if let Some(bereft) = bereft {
            self.keys.extend(replaced.into_iter().map(|old_key| (old_key, bereft)));
        }
        Ok(())
    }

    pub fn reset_keys(&mut self) {
        self.keys = default_keys();
    }
}

fn default_keys() -> Vec<(Key, Control)> {
    let keys = DEFAULT_KEYS.into_iter().flat_map(|(control, names)| {
        names.iter().map(move |name| (name.parse().expect("a default key exists"), control))
    });
    keys.collect()
}

fn path(project: &Project) -> Result<PathBuf> {
    // Someone with no per-user folder has nowhere to keep them.
    project.platform().user_folder()?;
    Ok(project.home().layer().folder.join("player.toml"))
}
