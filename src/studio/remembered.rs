//! What the window remembers from one start to the next: its size, split, volume and text size.
//!
//! These are kept in `window.toml`, beside the settings. Each is stored with the setting that it
//! overrides, so that a setting that the user changes afterwards takes effect.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::settings::{Settings, TEXT_SIZES};
use crate::platform::{Access, Area, Platform, Urgency};
use crate::ui::screens::{HEIGHT, WIDTH};

/// A remembered side of the window is kept within this, in pixels.
const SIDES: [i32; 2] = [200, 8192];

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Remembered {
    pub size: [i32; 2],
    /// The game's share of the window's width, once the user has dragged the splitter.
    pub split: Option<f32>,
    /// The same, beside a narrow pane such as the inspector.
    pub spare_split: Option<f32>,
    pub volume: i32,
    pub text_size: i32,
    settings: Overridden,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
struct Overridden {
    scale: i32,
    volume: i32,
    text_size: i32,
}

impl Remembered {
    /// The file is egao's own note, so one that cannot be read counts as none.
    pub fn load(platform: &dyn Platform, settings: &Settings) -> Self {
        let &Settings { scale, volume, text_size, .. } = settings;
        let mut state = Self {
            size: [WIDTH * scale, HEIGHT * scale],
            split: None,
            spare_split: None,
            volume,
            text_size,
            settings: Overridden { scale, volume, text_size },
        };
        let bytes = platform.storage().read(&path(platform)).unwrap_or_default();
        let Ok(stored) = toml::from_slice::<Self>(&bytes) else { return state };
        let is_share = |split: &f32| (0.0..=1.0).contains(split);
        state.split = stored.split.filter(is_share);
        state.spare_split = stored.spare_split.filter(is_share);
        if stored.settings.scale == scale {
            state.size = stored.size.map(|side| side.clamp(SIDES[0], SIDES[1]));
        }
        if stored.settings.volume == volume {
            state.volume = stored.volume.clamp(0, 100);
        }
        if stored.settings.text_size == text_size && TEXT_SIZES.contains(&stored.text_size) {
            state.text_size = stored.text_size;
        }
        state
    }

    pub fn window(&self) -> Area {
        Area::new(0, 0, self.size[0], self.size[1])
    }

    pub fn store(&self, platform: &dyn Platform) {
        let Ok(text) = toml::to_string(self) else { return };
        let storage = platform.storage();
        // Nothing is lost if this fails: the next window opens as the settings say.
        let _ = storage.replace(&path(platform), text.as_bytes(), Urgency::Quick, Access::Usual);
    }
}

fn path(platform: &dyn Platform) -> PathBuf {
    Settings::path(platform).with_file_name("window.toml")
}
