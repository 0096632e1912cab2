//! `egao check`.

use std::path::PathBuf;

use super::{Outcome, completions};
use crate::analysis::{Analysis, Problem, Severity};
use crate::cart::Notice;
use crate::diagnostic;
use crate::platform::desktop::disk;
use crate::platform::desktop::terminal::{log, print_line};
use crate::project::CartLocation;
use crate::wording::counted;

/// How many problems are printed. Errors take these places before warnings do.
const MOST_SHOWN: usize = 100;

/// Report a cart's errors without running it, and warn of lines that would fail or look wrong.
#[derive(clap::Args)]
pub struct Args {
    /// A program, a folder, a packed project, or a bundled cart's name
    #[arg(add = completions::carts())]
    cart: PathBuf,
    /// The program to check, in a folder or a project
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    entry: Option<String>,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let cart = CartLocation::find(&disk(), &args.cart)?.open(&disk(), args.entry.as_deref())?;
    let problems = Analysis::of(&cart).problems;
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let mut warnings = problems.len() - errors;
    if let Some(project) = cart.ignored_project.clone() {
        log(format_args!("warning: {}\n", Notice::BadProject(project)));
        warnings += 1;
    }
    for error in cart.unreadable_files() {
        log(format_args!("warning: {error:#}\n"));
        warnings += 1;
    }
    print_problems(&problems);

    let counted_errors = counted(errors, "error");
    let counted_warnings = counted(warnings, "warning");
    let entry = &cart.entry;
    match (errors, warnings) {
        (0, 0) => print_line(format_args!("{entry} is fine")),
        (0, _) => print_line(format_args!("{entry} compiles, with {counted_warnings}")),
        (_, 0) => log(format_args!("{entry} has {counted_errors}")),
        _ => log(format_args!("{entry} has {counted_errors} and {counted_warnings}")),
    }
    let fails = errors > 0 || args.strict && warnings > 0;
    Ok(if fails { Outcome::Failure } else { Outcome::Success })
}

fn print_problems(problems: &[Problem]) {
    let mut shown: Vec<&Problem> = problems.iter().collect();
    shown.sort_by_key(|problem| problem.severity == Severity::Warning);
    shown.truncate(MOST_SHOWN);
    shown.sort_by_key(|problem| problem.error.location.offset);
    for problem in &shown {
        let text = match (problem.severity, problem.pitfall) {
            (Severity::Error, _) => diagnostic::error(&problem.error),
            (Severity::Warning, None) => diagnostic::warning(&problem.error),
            (Severity::Warning, Some(title)) => diagnostic::pitfall(title, &problem.error),
        };
        log(format_args!("{text}\n"));
    }
    if shown.len() < problems.len() {
        log(format_args!("... and {} more", problems.len() - shown.len()));
    }
}
