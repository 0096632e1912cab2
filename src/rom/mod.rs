//! What the console ships with: font, sheets, templates, sounds and tunes.
