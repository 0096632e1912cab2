//! Loads the listings of egao's configuration files.

use anyhow::{Result, ensure};

use super::folders;
use crate::studio::Rig;

/// An export reads every key of `cart.toml`, and the files that those name.
pub fn cart(text: &str) -> Result<()> {
    let sandbox = folders::for_programs();
    sandbox.write("game/main.prg", "PRINT 1");
    sandbox.write("game/cart.toml", text);
    let ran = sandbox.egao("export game --html game.html");
    ensure!(ran.status == 0, "{}", ran.err);
    Ok(())
}

pub fn settings(text: &str) -> Result<()> {
    let rig = Rig::new(&[("game.prg", b""), ("/user/settings.toml", text.as_bytes())]);
    let log = rig.platform.log.take();
    ensure!(!log.contains("settings.toml"), "{log}");
    Ok(())
}
