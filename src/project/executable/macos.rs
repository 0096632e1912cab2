//! An app bundle: a folder with the binary as it is, the package, an icon and a description.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::allow_to_run;
use crate::platform::{EntryKind, SharedStorage};
use crate::project::Package;

/// How a 64-bit Mach-O file starts, and a universal one.
pub const MAGICS: [[u8; 4]; 2] = [[0xCF, 0xFA, 0xED, 0xFE], [0xCA, 0xFE, 0xBA, 0xBE]];

const PROGRAMS: &str = "Contents/MacOS";
const BINARY: &str = "egao";
const PACKAGE: &str = "Contents/Resources/game.egao";
const ICON: &str = "Contents/Resources/icon.icns";
const INFORMATION: &str = "Contents/Info.plist";

/// Where the package would be, if this binary is in a bundle.
pub fn package_in_bundle(binary: &Path) -> Option<PathBuf> {
    let programs = binary.parent().filter(|folder| folder.ends_with(PROGRAMS))?;
    Some(programs.parent()?.parent()?.join(PACKAGE))
}

pub fn write_bundle(
    storage: &SharedStorage,
    bundle: &Path,
    binary: &[u8],
    package: &Package,
) -> Result<()> {
    ensure!(
        storage.leads_to(&bundle.join(PACKAGE), EntryKind::File)
            || storage.ensure_unused_folder(bundle).is_ok(),
        "{} is not an exported game, so it was not replaced: choose another name",
        bundle.display()
    );
    // The package comes first, so that a bundle which is left half written can be exported over.
    storage.write(&bundle.join(PACKAGE), &package.to_bytes()?)?;
    storage.write(&bundle.join(ICON), &icon_file(&package.icon))?;
    storage.write(&bundle.join(INFORMATION), information(package).as_bytes())?;
    let program = bundle.join(PROGRAMS).join(BINARY);
    storage.write(&program, binary)?;
    allow_to_run(storage, &program)
}

/// An ICNS file is a tagged block of tagged blocks. `ic08` is a PNG of 256x256.
fn icon_file(png: &[u8]) -> Vec<u8> {
    let block =
        |tag: &[u8; 4], body: &[u8]| [tag, &(body.len() as u32 + 8).to_be_bytes(), body].concat();
    block(b"icns", &block(b"ic08", png))
}

fn information(package: &Package) -> String {
    let title = package.title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let key = package.key();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>CFBundleName</key><string>{title}</string>
  <key>CFBundleDisplayName</key><string>{title}</string>
  <key>CFBundleIdentifier</key><string>egao.{key}</string>
  <key>CFBundleExecutable</key><string>{BINARY}</string>
  <key>CFBundleIconFile</key><string>icon.icns</string>
  <key>CFBundlePackageType</key><string>APPL</string>
  <key>CFBundleInfoDictionaryVersion</key><string>6.0</string>
  <key>NSHighResolutionCapable</key><true/>
</dict>
</plist>
"#
    )
}
