//! What the window shows, as events in and pixels out.
