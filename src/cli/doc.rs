//! `egao doc`: help from the builtin table.

use super::Outcome;
use crate::basic::Catalog;
use crate::builtins::reference::{Topic, topics};
use crate::platform::desktop::terminal::print_line;
use crate::text::wrap;
use crate::{builtins, spelling};

/// Show the help for a builtin, or list them all.
#[derive(clap::Args)]
pub struct Args {
    /// A builtin, a #constant, or a word to look for in the help
    word: Option<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "word")]
    markdown: bool,
}

const WIDTH: usize = 80;

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let catalog = &builtins::table().catalog;
    let topics = topics();
    print_line(match args.word {
        Some(word) => look_up(&word.to_uppercase(), &topics, catalog)?,
        None if args.markdown => markdown(&topics, catalog),
        None => list(&topics),
    });
    Ok(Outcome::Success)
}

fn look_up(word: &str, topics: &[Topic], catalog: &Catalog) -> anyhow::Result<String> {
    let explain = |topic: &Topic| format!("{}\n    {}", topic.forms.join("\n"), topic.help);
    // A shell makes `$` and `#` awkward to type.
    let is_named = |name: &str| name == word || name.strip_suffix('$') == Some(word);
    let named = topics.iter().filter(|topic| topic.names.split(' ').any(is_named));
    let mut found: Vec<String> = named.map(explain).collect();
    let bare = word.trim_start_matches('#');
    found.extend(catalog.constant(bare).map(|value| format!("#{bare} = {value}")));
    if !found.is_empty() {
        return Ok(found.join("\n\n"));
    }
    let names = topics.iter().flat_map(|topic| topic.names.split(' '));
    let constants: Vec<String> =
        catalog.constants().iter().map(|(name, _)| format!("#{name}")).collect();
    let mut near = spelling::nearest(word, names.chain(constants.iter().map(String::as_str)));
    near.truncate(4);
    let mentions =
        |topic: &&Topic| topic.names.contains(word) || topic.help.to_uppercase().contains(word);
    let mentioned: Vec<_> = topics.iter().filter(mentions).map(|topic| topic.names).collect();
    let mut message = format!("there is no builtin named {word}");
    if !near.is_empty() {
        message += &format!("; did you mean {}?", near.join(" or "));
    }
    if mentioned.is_empty() {
        anyhow::bail!("{message}\n`egao doc` lists them all.");
    }
    anyhow::bail!("{message}\nThese mention it:\n{}", wrapped(mentioned))
}

fn list(topics: &[Topic]) -> String {
    let group = |topics: &[Topic]| {
        let names = topics.iter().flat_map(|topic| topic.names.split(' '));
        format!("{}\n{}\n\n", topics[0].group, wrapped(names))
    };
    let groups: String = topics.chunk_by(|a, b| a.group == b.group).map(group).collect();
    groups + "`egao doc WORD` explains one."
}

fn wrapped<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let text = Vec::from_iter(words).join(" ");
    format!("  {}", wrap(&text, WIDTH - 2).join("\n  "))
}

fn markdown(topics: &[Topic], catalog: &Catalog) -> String {
    let mut page = String::from(
        "# Reference\n\n\
         Every statement, builtin and constant. `egao doc WORD` shows one in a terminal, and\n\
         `egao doc --markdown` writes this page from the builtin table.\n\n\
         Brackets enclose what may be left off, `x?` may be an empty argument, and `...` stands for any\n\
         number more. A value in parentheses is a default.\n",
    );
    for group in topics.chunk_by(|a, b| a.group == b.group) {
        page += &format!("\n## {}\n\n| Forms | Does |\n|---|---|\n", group[0].group);
        for Topic { forms, help, .. } in group {
            let help = help.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*");
            page += &format!("| `{}` | {help} |\n", forms.join("`<br>`"));
        }
    }
    let constants = catalog.constants().iter().map(|(name, value)| format!("`#{name}`={value}"));
    let constants: Vec<String> = constants.collect();
    page + "\n## Constants\n\n" + &wrapped(constants.iter().map(String::as_str)).replace("  ", "")
}
