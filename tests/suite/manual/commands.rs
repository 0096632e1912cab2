//! Runs the commands of `sh` and `console` blocks.

use std::fs;

use anyhow::{Context, Result, anyhow, bail, ensure};
use snapbox::{Assert, IntoData};

use crate::sandbox::{Ran, Sandbox};
use crate::studio::Rig;

/// Each command must succeed, unless its comment says that it "fails".
pub fn script(text: &str, folder: &Sandbox) -> Result<()> {
    for line in text.lines().filter(|line| !line.is_empty()) {
        check_line(line, folder).with_context(|| line.to_owned())?;
    }
    Ok(())
}

/// Runs only the lines that start egao, which need not wait for a slow listing's own test.
pub fn egao_lines(text: &str, folder: &Sandbox) -> Result<()> {
    text.lines().filter(|line| line.starts_with("egao ")).try_for_each(|line| script(line, folder))
}

fn check_line(line: &str, folder: &Sandbox) -> Result<()> {
    let words = shlex::split(line).context("a quote is not closed")?;
    let words = Vec::from_iter(words.iter().map(String::as_str));
    match words[..] {
        // An editor has no form without a window, so the studio is opened on the file instead.
        ["egao", "edit", file] => {
            Rig::program("").edit_alone(file)?;
        }
        ["egao", ref arguments @ ..] => {
            let ran = run_without_window(arguments, folder);
            let comment = line.split_once(" # ").map_or("", |(_, comment)| comment);
            let status = i32::from(comment.contains("fails"));
            ensure!(ran.status == status, "it exits with {}\n{}{}", ran.status, ran.out, ran.err);
        }
        ["mv", file, to] => fs::rename(folder.path(file), folder.path(to).join(file))?,
        _ => bail!("only a `slow` listing may have this command: see docs/testing.md"),
    }
    Ok(())
}

fn run_without_window(arguments: &[&str], folder: &Sandbox) -> Ran {
    let mut arguments = arguments.to_vec();
    if arguments.starts_with(&["run"]) {
        if !arguments.contains(&"--headless") {
            arguments.push("--headless");
        }
        // A game never ends by itself.
        if !arguments.contains(&"--frames") {
            arguments.extend(["--frames", "60"]);
        }
    }
    folder.egao(&shlex::try_join(arguments).unwrap())
}

/// The lines that start with `$` are run, and the others must be what those print. Any text may
/// stand in place of one of the `varying` words.
pub fn transcript(text: &str, varying: &[&str], folder: &Sandbox) -> Result<()> {
    let mut actual = String::new();
    for command in text.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let Some(arguments) = command.strip_prefix("egao ") else {
            bail!("a transcript can run only egao, and not `{command}`");
        };
        let ran = folder.egao(arguments);
        actual += &format!("$ {command}\n{}{}", ran.out, ran.err);
    }
    let pattern = varying.iter().fold(text.to_owned(), |text, word| text.replace(word, "[..]"));
    let compared = Assert::new().try_eq(None, actual.into_data(), pattern.into_data());
    compared.map_err(|difference| anyhow!("{difference}"))
}
