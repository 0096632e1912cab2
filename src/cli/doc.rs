//! `egao doc`: the reference in a terminal.

use anyhow::{Result, bail};

use super::Outcome;
use crate::platform::desktop::terminal::print_line;
use crate::reference::{self, Topic};
use crate::text::wrap;
use crate::{help, spelling};

/// Explain a builtin with an example, search the reference, or list it all.
#[derive(clap::Args)]
pub struct Args {
    /// A statement, builtin, #constant or library routine, or words to search for
    words: Vec<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "words")]
    markdown: bool,
}

const WIDTH: usize = 80;
const MOST_MATCHES: usize = 12;
const MOST_SUGGESTIONS: usize = 4;

pub fn run(args: Args) -> Result<Outcome> {
    print_line(if args.markdown {
        reference::PAGES.join("\n").trim_end().to_owned()
    } else if args.words.is_empty() {
        list_families()
    } else {
        look_up(&args.words.join(" "))?
    });
    Ok(Outcome::Success)
}

fn look_up(query: &str) -> Result<String> {
    let named = help::named(query);
    if !named.is_empty() {
        return Ok(Vec::from_iter(named.into_iter().map(explain)).join("\n\n\n"));
    }
    let matches = help::search(query);
    if !matches.is_empty() {
        return Ok(list_matches(&matches));
    }
    let names = reference::topics().iter().flat_map(|topic| &topic.names);
    let mut near = spelling::nearest(query, names.map(String::as_str));
    near.truncate(MOST_SUGGESTIONS);
    let mut message = format!("the reference has nothing on {query:?}");
    if !near.is_empty() {
        message += &format!("; did you mean {}?", near.join(" or "));
    }
    bail!("{message}\n`egao doc` lists all that it has, and docs/language.md teaches the language.")
}

fn explain(topic: &Topic) -> String {
    let indented = |line: help::Line| " ".repeat(line.indent) + &line.text;
    Vec::from_iter(help::lay_out(topic, WIDTH).into_iter().map(indented)).join("\n")
}

fn list_matches(matches: &[&Topic]) -> String {
    let mut list = String::new();
    for topic in matches.iter().take(MOST_MATCHES) {
        list += &section(&names_of(&[topic]), &topic.summary);
    }
    if matches.len() > MOST_MATCHES {
        list += &format!("and {} more\n", matches.len() - MOST_MATCHES);
    }
    list + "\n`egao doc NAME` explains one."
}

fn list_families() -> String {
    let topics = Vec::from_iter(reference::topics());
    let mut list = String::new();
    for family in topics.chunk_by(|a, b| a.family == b.family) {
        list += &section(&family[0].family, &names_of(family));
        list += "\n";
    }
    list + "`egao doc NAME` explains one, and `egao doc WORDS` searches."
}

fn names_of(topics: &[&Topic]) -> String {
    Vec::from_iter(topics.iter().map(|topic| topic.names.join(" "))).join(" ")
}

/// A heading, with indented text under it.
fn section(heading: &str, text: &str) -> String {
    format!("{}\n  {}\n", wrap(heading, WIDTH).join("\n"), wrap(text, WIDTH - 2).join("\n  "))
}
