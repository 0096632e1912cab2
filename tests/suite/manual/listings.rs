//! Checks the listings in egao's own languages, and the excerpts of its source.

use anyhow::{Context, Result, anyhow, ensure};
use egao::editors::music::Score;

use super::page::project_file;
use crate::art_language::sprite_sheet_of;
use crate::sandbox::Sandbox;

/// A player who taps the buttons for 300 frames.
const PLAY: &str = "egao-replay 2\ncart main.prg\n\
    10 buttons RIGHT\n60 buttons RIGHT A\n70 buttons LEFT\n90 buttons A\n100 buttons\n300 end\n";

fn put_in_cart(program: &str, sandbox: &Sandbox) {
    sandbox.write("game/main.prg", program);
    sandbox.write("game/play.replay", PLAY);
}

/// The program must run with no error, and get no notice or warning.
pub fn basic(program: &str, sandbox: &Sandbox) -> Result<()> {
    put_in_cart(program, sandbox);
    let ran = sandbox.egao("run game/play.replay --headless --json");
    ensure!(ran.status == 0 && ran.err.is_empty(), "{}{}", ran.out, ran.err);
    // A library that cannot go on prints the reason and stops.
    let report: serde_json::Value = serde_json::from_str(&ran.out)?;
    ensure!(report["status"] != "stopped", "{}", ran.out);
    let checked = sandbox.egao("check game/main.prg --strict");
    ensure!(checked.status == 0, "{}", checked.err);
    Ok(())
}

/// The program must leave exactly this on the screen. If it fails, the last line that is shown is
/// the error's number and name.
pub fn basic_with_output(program: &str, shown: &str, sandbox: &Sandbox) -> Result<()> {
    put_in_cart(program, sandbox);
    let report = sandbox.json("game/play.replay");
    let mut output = report["console"].as_str().unwrap().to_owned();
    let error = &report["error"];
    if let Some(name) = error["message"].as_str() {
        output += &format!("\nerror {}: {name}", error["number"]);
    }
    ensure!(output.trim_matches('\n') == shown.trim_end(), "it gives:\n{output}");
    Ok(())
}

pub fn replay(text: &str) -> Result<()> {
    let ran = Sandbox::with(&[("example.replay", text)]).egao("test");
    ensure!(ran.status == 0, "{}{}", ran.out, ran.err);
    Ok(())
}

pub fn mml(text: &str) -> Result<()> {
    let score = Score::read(text).map_err(|fault| anyhow!(fault.reason))?;
    let is_editable = score.channels.iter().all(|channel| channel.part.is_ok());
    ensure!(is_editable, "the Music editor could not change it");
    Ok(())
}

pub fn art(text: &str) -> Result<()> {
    let palette = project_file("src/rom/palette.txt")?;
    let sheet = sprite_sheet_of(text, &palette).map_err(|fault| anyhow!(fault))?;
    ensure!(sheet.iter().any(|&pixel| pixel != 0), "it draws nothing");
    Ok(())
}

/// The lines must be in the file, however they are indented. A line `// ...` stands for any others.
pub fn excerpt(text: &str, path: &str) -> Result<()> {
    let source = project_file(path)?;
    let source_lines = Vec::from_iter(source.lines().map(str::trim));
    let excerpt_lines = Vec::from_iter(text.lines().map(str::trim));
    let mut rest = &source_lines[..];
    for part in excerpt_lines.split(|line| *line == "// ...") {
        let start = (0..rest.len()).find(|&start| rest[start..].starts_with(part));
        let start = start.with_context(|| format!("{path} lacks:\n{}", part.join("\n")))?;
        rest = &rest[start + part.len()..];
    }
    Ok(())
}
