//! `egao completions`: a script with which a shell asks egao for completions, and egao's answers.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{Args as _, CommandFactory};
use clap_complete::engine::ValueCompleter;
use clap_complete::env::Shells;
use clap_complete::{ArgValueCompleter, CompleteEnv, CompletionCandidate, PathCompleter};

use super::{Cli, Outcome, run};
use crate::cart::bundled;
use crate::platform::desktop::terminal;

/// The script sets this variable to its shell's name when it asks.
const ASKING_SHELL: &str = "EGAO_COMPLETE";
/// Without this, bash puts a file's name on the command line with no quoting.
const QUOTING_IN_BASH: &str = "compopt -o filenames egao\n";

/// Print a script that completes egao's commands, options and carts in a shell.
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will run the script
    #[arg(value_parser = PossibleValuesParser::new(Shells::builtins().names()))]
    shell: String,
}

pub fn run(Args { shell }: Args) -> Result<Outcome> {
    let shells = Shells::builtins();
    let completer = shells.completer(&shell).context("egao has no completions for that shell")?;
    let mut script = Vec::new();
    completer.write_registration(ASKING_SHELL, "egao", "egao", "egao", &mut script)?;
    terminal::print(&String::from_utf8(script)?);
    if shell == "bash" {
        terminal::print(QUOTING_IN_BASH);
    }
    Ok(Outcome::Success)
}

/// If it is a shell's script that has started egao, this prints the completions and ends the process.
pub fn answer_if_asked() {
    // `egao CART` takes what `egao run CART` does.
    let command = || run::Args::augment_args(Cli::command());
    CompleteEnv::with_factory(command).var(ASKING_SHELL).complete();
}

/// Completes a cart: a path, or a bundled cart's name.
pub fn carts() -> ArgValueCompleter {
    ArgValueCompleter::new(|typed: &OsStr| {
        let mut candidates = PathCompleter::any().complete(typed);
        let mut names = bundled::names();
        names.retain(|name| name.as_bytes().starts_with(typed.as_encoded_bytes()));
        candidates.extend(names.into_iter().map(CompletionCandidate::new));
        candidates
    })
}
