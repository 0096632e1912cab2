//! What the wasm asks of its page. `page/host.js` is the other side, and never throws.

use std::path::Path;
use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::storage::Site;

#[wasm_bindgen]
extern "C" {
    /// The page's side of the platform.
    #[derive(Clone)]
    pub type Host;

    /// Milliseconds since the page was opened.
    #[wasm_bindgen(method)]
    pub fn elapsed(this: &Host) -> f64;
    /// Milliseconds since 1970, in UTC.
    #[wasm_bindgen(method)]
    pub fn date(this: &Host) -> f64;
    #[wasm_bindgen(method, js_name = minutesBehindUtc)]
    pub fn minutes_behind_utc(this: &Host) -> i32;
    #[wasm_bindgen(method)]
    pub fn random(this: &Host) -> u32;
    /// Whether the page is in a frame of another.
    #[wasm_bindgen(method, js_name = isFramed)]
    pub fn is_framed(this: &Host) -> bool;
    #[wasm_bindgen(method)]
    pub fn log(this: &Host, line: &str);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    pub fn toggle_full_screen(this: &Host);
    /// Whether sound would be heard. It is asked once for each frame of sound.
    #[wasm_bindgen(method, js_name = canPlay)]
    pub fn can_play(this: &Host) -> bool;
    /// Queues a frame of sound, with left and right samples in turn.
    #[wasm_bindgen(method)]
    pub fn play(this: &Host, samples: &[f32], gain: f32);

    #[wasm_bindgen(method, js_name = resizeCanvas)]
    pub fn resize_canvas(this: &Host, width: usize, height: usize);
    /// Puts RGBA pixels in an area of the canvas: x, y, width and height.
    #[wasm_bindgen(method)]
    pub fn paint(this: &Host, pixels: &[u8], area: &[i32]);
    /// Takes the game's picture, for `enlargeGame`.
    #[wasm_bindgen(method, js_name = setGame)]
    pub fn set_game(this: &Host, pixels: &[u8], width: usize);
    /// Draws a part of the game's picture over an area of the canvas, but only within `clip`.
    #[wasm_bindgen(method, js_name = enlargeGame)]
    pub fn enlarge_game(this: &Host, from: &[i32], to: &[i32], clip: &[i32]);

    #[wasm_bindgen(method, js_name = storedKeys)]
    fn stored_keys(this: &Host) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn stored(this: &Host, key: &str) -> Option<String>;
    /// With no value, it removes the key. Returns whether the browser allowed that.
    #[wasm_bindgen(method)]
    fn store(this: &Host, key: &str, value: Option<&str>) -> bool;
    #[wasm_bindgen(method, js_name = download)]
    pub fn download_file(this: &Host, name: &str, bytes: &[u8]);
}

#[wasm_bindgen]
extern "C" {
    /// The part of this page that every page has, as HTML.
    #[wasm_bindgen(js_namespace = egao, js_name = runtime)]
    pub fn own_runtime() -> String;
}

impl Site for Host {
    fn keys(&self) -> Vec<String> {
        self.stored_keys()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.stored(key)
    }

    fn set(&self, key: &str, value: Option<&str>) -> bool {
        self.store(key, value)
    }

    fn download(&self, path: &Path, bytes: &[u8]) {
        self.download_file(&path.file_name().unwrap_or_default().to_string_lossy(), bytes);
    }

    fn random(&self) -> u32 {
        Host::random(self)
    }

    fn now(&self) -> Duration {
        Duration::from_millis(self.date() as u64)
    }
}
