//! The command line. Each command has a file, with its `Args` and a `run` that takes them.

mod cart_args;
mod check;
mod completions;
mod doc;
mod edit;
mod export;
mod export_game;
mod game;
mod headless;
mod import;
mod lsp;
mod new;
mod profile;
mod run;
mod saves;
mod signing;
mod test;
#[cfg(feature = "desktop")]
mod window;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{Args as _, CommandFactory, Parser, Subcommand};

use crate::cart::bundled;
use crate::machine::{Machine, Status};
use crate::platform::desktop::terminal;
use crate::wording::first_few;

#[cfg(not(feature = "desktop"))]
const NO_WINDOW: &str = "this egao was built with no window: use `egao run CART --headless`";

const SHORT_FORMS: &str =
    "`egao CART` is short for `egao run CART`, and `egao` alone opens the shelf.";

/// A fantasy console that runs SmileBASIC 3, with live editing and replays as tests.
#[derive(Parser)]
#[command(name = "egao", version, after_help = SHORT_FORMS)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Test(test::Args),
    Check(check::Args),
    New(new::Args),
    Edit(edit::Args),
    Profile(profile::Args),
    Doc(doc::Args),
    Import(import::Args),
    Export(export::Args),
    Saves(saves::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

/// How a command that could be carried out went. One that could not returns an error instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Success,
    /// A BASIC error, or a failed test.
    Failure,
}

impl Outcome {
    fn of(machine: &Machine) -> Self {
        if matches!(machine.status(), Status::Failed(_)) { Self::Failure } else { Self::Success }
    }
}

const WORK_LOST: &str = "what is printed above could not be stored: copy it from there";

pub fn main() -> ExitCode {
    #[cfg(all(feature = "desktop", unix, not(target_os = "macos")))]
    crate::platform::desktop::window::native::restart_without_input_method();
    let arguments = Vec::from_iter(std::env::args_os());
    let outcome = game::find_package().and_then(|package| match package {
        Some(package) => game::run(parse_arguments(arguments), package),
        None => {
            completions::answer_if_asked();
            dispatch(parse_arguments::<Cli>(with_implied_run(arguments)).command)
        }
    });
    match outcome {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failure) => ExitCode::from(1),
        Err(error) => {
            terminal::log(format_args!("egao: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// A desktop gives egao just the path of a cart that is dropped on it, or opened with it. Any other
/// word that is no command is left for the parser, which suggests the one that was meant.
fn with_implied_run(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(first) = arguments.get(1) else { return arguments };
    let word = first.to_string_lossy();
    let is_command = word == "help" || Cli::command().find_subcommand(first).is_some();
    let is_path = word.contains(['.', '/', '\\']) || Path::new(first).exists();
    if !is_command && (is_path || bundled::find(&word).is_some() || is_option_of_run(&word)) {
        arguments.insert(1, "run".into());
    }
    arguments
}

fn is_option_of_run(word: &str) -> bool {
    let Some(name) = word.strip_prefix("--") else { return false };
    let run = run::Args::augment_args(clap::Command::new("run"));
    run.get_arguments().any(|option| option.get_long() == name.split('=').next())
}

/// Ends the process if they are wrong, or ask for help.
fn parse_arguments<Arguments: Parser>(arguments: Vec<OsString>) -> Arguments {
    match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        // It quotes the arguments, which may be the names of downloaded files.
        Err(error) if error.use_stderr() => {
            terminal::write_log(&error.to_string());
            std::process::exit(2)
        }
        Err(help) => help.exit(),
    }
}

fn dispatch(command: Option<Command>) -> anyhow::Result<Outcome> {
    match command {
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Test(args)) => test::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::New(args)) => new::run(args),
        Some(Command::Edit(args)) => edit::run(args),
        Some(Command::Profile(args)) => profile::run(args),
        Some(Command::Doc(args)) => doc::run(args),
        Some(Command::Import(args)) => import::run(args),
        Some(Command::Export(args)) => export::run(args),
        Some(Command::Saves(args)) => saves::run(args),
        Some(Command::Lsp(args)) => lsp::run(args),
        Some(Command::Completions(args)) => completions::run(args),
        #[cfg(feature = "desktop")]
        None => window::open_shelf().map(|()| Outcome::Success),
        #[cfg(not(feature = "desktop"))]
        None => anyhow::bail!(NO_WINDOW),
    }
}

/// Names the first few of the files that a command passed over.
fn log_left_out(reason: &str, paths: &[String]) {
    const SHOWN: usize = 8;
    if !paths.is_empty() {
        terminal::log(format_args!("Left out ({reason}): {}", first_few(paths, SHOWN)));
    }
}
