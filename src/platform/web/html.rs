//! Writes a page: a head, its content as data, and a runtime of scripts and wasm.

use base64::prelude::{BASE64_STANDARD, Engine};

/// Every page starts with this, which tells it from other HTML files.
pub const PAGE_START: &str = "<!DOCTYPE html>\n<!-- Made with egao -->\n";

/// Which wasm a page carries.
#[derive(Clone, Copy)]
pub enum Build {
    /// It only plays a package.
    Player,
    /// It has the studio and the bundled games as well.
    Console,
}

/// `icon` is a PNG, and `content` is what the wasm is started with.
pub fn page(build: Build, title: &str, icon: &[u8], content: &[u8]) -> String {
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    let icon = BASE64_STANDARD.encode(icon);
    let content = BASE64_STANDARD.encode(content);
    let runtime = runtime(build);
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

/// A page hands on the runtime that it came with. That is the console's, which can also just play.
#[cfg(target_arch = "wasm32")]
fn runtime(_: Build) -> String {
    super::host::own_runtime()
}

#[cfg(not(target_arch = "wasm32"))]
fn runtime(build: Build) -> String {
    /// The highest level would take three times as long, for a page that is 1% smaller.
    const COMPRESSION_LEVEL: u8 = 6;
    /// Joined, these modules need none of their imports.
    const MODULES: [&str; 9] = [
        include_str!("page/dom.js"),
        include_str!("page/speaker.js"),
        include_str!("page/host.js"),
        include_str!("page/keyboard.js"),
        include_str!("page/pointer.js"),
        include_str!("page/pads.js"),
        include_str!("page/drop.js"),
        include_str!("page/console.js"),
        include_str!("page/main.js"),
    ];
    let (glue, wasm): (&str, &[u8]) = match build {
        Build::Player => (include_str!("built/player.js"), include_bytes!("built/player_bg.wasm")),
        Build::Console => {
            (include_str!("built/console.js"), include_bytes!("built/console_bg.wasm"))
        }
    };
    let lines = [glue].into_iter().chain(MODULES).flat_map(str::lines);
    let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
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
