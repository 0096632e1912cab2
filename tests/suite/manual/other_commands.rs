//! Checks what it can of the commands that no test runs, since they install, download or build.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::page::project_file;

/// The environment variables that commands set, each with the file that reads it.
const VARIABLES: &[(&str, &str)] = &[
    ("FUZZ_CORPUS", "tests/suite/bad_input.rs"),
    ("SCREENSHOTS", "tests/browser/rig.js"),
    ("TARGET", ".ci/fuzz/main.rs"),
];

pub fn check(words: &[&str]) -> Result<()> {
    match *words {
        [setting, ref command @ ..] if setting.contains('=') => {
            let name = name_in(setting);
            let variable = VARIABLES.iter().find(|(known, _)| *known == name);
            let (_, reader) = variable.with_context(|| format!("nothing reads {name}"))?;
            file_has(reader, name)?;
            check(command)
        }
        ["make", target] => file_has("Makefile", &format!("\n{target}:")),
        ["make", "bench", setting] if let Some(section) = setting.strip_prefix("SECTION=") => {
            file_has("Makefile", ".ci/bench $(SECTION)")?;
            file_has("tests/bench/main.rs", &format!("(\"{section}\","))
        }
        ["make", target, setting] => {
            file_has("Makefile", &format!("$({})", name_in(setting)))?;
            check(&["make", target])
        }
        ["sh", script, ..] | ["node", "--test", .., script] => project_file(script).map(drop),
        // A reader is in the project's folder, or beside it.
        ["cargo", "install", "--path", "." | "egao", ref options @ ..] => {
            cargo_install_takes(options)
        }
        ["cargo", "test", name] => some_test_is_named(name),
        ["cargo", "fuzz", "run", "--fuzz-dir", folder, "--sanitizer", "none", target, ..] => {
            file_has(&format!("{folder}/Cargo.toml"), &format!("name = \"{target}\""))
        }
        ["code", "--install-extension", file] => file_has("Makefile", &format!("/{file}\n")),
        ["pip", "install", wheel] | ["uvx", "--from", wheel, "egao"]
            if let Some(folder) = wheel.strip_suffix("/egao-*.whl") =>
        {
            file_has("Makefile", &format!("maturin build --release --out {folder}\n"))
        }
        ["pip", "install", tool] => {
            file_has("pyproject.toml", &format!("build-backend = \"{tool}\""))
        }
        _ => bail!("no test checks this command"),
    }
}

/// The name in `NAME=VALUE`.
fn name_in(setting: &str) -> &str {
    setting.split_once('=').map_or(setting, |(name, _)| name)
}

fn file_has(path: &str, text: &str) -> Result<()> {
    ensure!(project_file(path)?.contains(text), "{path} lacks `{}`", text.trim());
    Ok(())
}

/// Cargo refuses a wrong option before it comes to `--help`, at which it stops.
fn cargo_install_takes(options: &[&str]) -> Result<()> {
    let cargo = Command::new(env!("CARGO")).arg("install").args(options).arg("--help").output()?;
    ensure!(cargo.status.success(), "{}", String::from_utf8_lossy(&cargo.stderr));
    Ok(())
}

fn some_test_is_named(name: &str) -> Result<()> {
    let list = Command::new(std::env::current_exe()?).args(["--list", name]).output()?;
    ensure!(String::from_utf8(list.stdout)?.contains(": test"), "no test has that name");
    Ok(())
}
