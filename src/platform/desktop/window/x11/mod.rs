//! What minifb does poorly on X11, done over a connection of our own: sharing minifb's would take `unsafe`.

mod clicks;
mod scaler;

use std::rc::Rc;

pub use clicks::{Click, Clicks};
pub use scaler::XRenderScaler;

/// Each is missing if the window is on no X server, or on one that cannot do it.
pub fn helpers(window: &minifb::Window) -> (Option<Clicks>, Option<XRenderScaler>) {
    let is_x11 = cfg!(all(unix, not(target_os = "macos")));
    let Some(Ok((server, _))) = is_x11.then(|| x11rb::connect(None)) else { return (None, None) };
    let server = Rc::new(server);
    let window = window.get_window_handle().addr() as u32;
    (Clicks::new(server.clone(), window).ok(), XRenderScaler::new(server, window).ok())
}
