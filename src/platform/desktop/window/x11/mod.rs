//! What minifb does poorly on X11, done over a connection of our own: sharing minifb's would take `unsafe`.

mod clicks;
mod manager;
mod scaler;

use std::rc::Rc;

pub use clicks::{Click, Clicks};
pub use manager::WindowManager;
pub use scaler::XRenderScaler;

/// Each is missing if the window is on no X server, or on one that cannot do it.
#[derive(Default)]
pub struct Helpers {
    pub clicks: Option<Clicks>,
    pub scaler: Option<XRenderScaler>,
    pub manager: Option<WindowManager>,
}

pub fn helpers(window: &minifb::Window) -> Helpers {
    let is_x11 = cfg!(all(unix, not(target_os = "macos")));
    let Some(Ok((server, screen))) = is_x11.then(|| x11rb::connect(None)) else {
        return Helpers::default();
    };
    let server = Rc::new(server);
    let window = window.get_window_handle().addr() as u32;
    Helpers {
        clicks: Clicks::new(server.clone(), window).ok(),
        scaler: XRenderScaler::new(server.clone(), window).ok(),
        manager: Some(WindowManager::new(server, screen, window)),
    }
}
