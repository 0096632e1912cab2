//! Writes a page: a head, its content as data, and the runtime that every page shares.

use base64::prelude::{BASE64_STANDARD, Engine};

/// Every page starts with this, which tells it from other HTML files.
pub const PAGE_START: &str = "<!DOCTYPE html>\n<!-- Made with egao -->\n";

/// `icon` is a PNG, and `content` is what the wasm is started with.
pub fn page(title: &str, icon: &[u8], content: &[u8]) -> String {
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    let icon = BASE64_STANDARD.encode(icon);
    let content = BASE64_STANDARD.encode(content);
    let runtime = runtime();
    format!(
        r#"{PAGE_START}<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<title>{title}</title>
<link rel="icon" href="data:image/png;base64,{icon}">
<body>
<script id="content" type="text/plain">{content}</script>
{runtime}
"#
    )
}

/// The wasm cannot hold a copy of itself, so a page hands on the runtime that it came with.
#[cfg(target_arch = "wasm32")]
use super::host::own_runtime as runtime;

#[cfg(not(target_arch = "wasm32"))]
fn runtime() -> String {
    const COMPRESSION_LEVEL: u8 = 9;
    /// Joined, these modules need none of their imports.
    const MODULES: [&str; 9] = [
        include_str!("built/egao.js"),
        include_str!("page/dom.js"),
        include_str!("page/speaker.js"),
        include_str!("page/host.js"),
        include_str!("page/keyboard.js"),
        include_str!("page/pointer.js"),
        include_str!("page/pads.js"),
        include_str!("page/console.js"),
        include_str!("page/main.js"),
    ];
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
    let wasm = include_bytes!("built/egao_bg.wasm");
    let wasm = miniz_oxide::deflate::compress_to_vec_zlib(wasm, COMPRESSION_LEVEL);
    format!(
        r#"<div id="runtime">
<style>
{style}</style>
{body}<script id="wasm" type="text/plain" data-length="{length}">{wasm}</script>
<script type="module">
{script}
</script>
</div>"#,
        style = include_str!("page/style.css"),
        body = include_str!("page/body.html"),
        length = wasm.len(),
        wasm = base116(&wasm),
    )
}

/// Seven ASCII characters for every six bytes, which is an eighth less than base64 takes. The digits
/// are the codes from 8 up, less the two that HTML would not leave alone. `page/main.js` reads it.
#[cfg(not(target_arch = "wasm32"))]
fn base116(bytes: &[u8]) -> String {
    let digits = Vec::from_iter(('\x08'..='}').filter(|digit| !matches!(digit, '\r' | '<')));
    let mut text = String::new();
    for group in bytes.chunks(6) {
        let mut word = [0; 8];
        word[..group.len()].copy_from_slice(group);
        let number = u64::from_le_bytes(word);
        text.extend((0..7).rev().map(|place| digits[(number / 116u64.pow(place) % 116) as usize]));
    }
    text
}
