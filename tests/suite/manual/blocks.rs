//! Gives every fenced block to the check that its fence names. A block that has none fails.
//!
//! `docs/testing.md` lists the fences.

use std::cell::LazyCell;

use anyhow::{Result, bail, ensure};
use egao::reference::topics;

use super::page::{Block, Page, all_pages};
use super::{assert_no_faults, commands, configuration, folders, listings, tutorial};
use crate::sandbox::Sandbox;

#[test]
fn every_block_passes_the_check_for_its_kind() {
    let pages = all_pages();
    let cart = folders::for_programs();
    let mut faults = Vec::new();
    for page in &pages {
        // A page's commands share a folder, so that each finds what the earlier ones made.
        let folder: LazyCell<Sandbox> = LazyCell::new(folders::for_commands);
        for (index, block) in page.blocks.iter().enumerate() {
            if let Err(fault) = check(page, index, &cart, &folder) {
                faults.push(format!("{}: {fault:#}", block.place));
            }
        }
    }
    assert_no_faults(&faults);
    assert!(pages.iter().any(|page| !page.blocks.is_empty()), "no block was found");
}

fn check(page: &Page, index: usize, cart: &Sandbox, folder: &LazyCell<Sandbox>) -> Result<()> {
    let block = &page.blocks[index];
    let previous = page.blocks[..index].last();
    let next = page.blocks.get(index + 1);
    let text = &block.text;
    let fence = Vec::from_iter(block.fence.split_whitespace());
    match fence[..] {
        ["basic" | "text"] if page.path.starts_with("docs/reference") => part_of_entry(block),
        // The tutorial's own test takes each of these in turn.
        ["basic" | "replay", ..] if page.path.ends_with(tutorial::PAGE) => Ok(()),

        ["basic"] => match next.filter(|next| next.fence == "text output") {
            Some(output) => listings::basic_with_output(text, &output.text, cart),
            None => listings::basic(text, cart),
        },
        ["text", "output"] if previous.is_some_and(|it| it.fence == "basic") => Ok(()),
        ["basic", "as", file] => save_for_transcript(text, file, next, folder),
        ["replay"] => listings::replay(text),
        ["mml"] => listings::mml(text),
        ["art"] => listings::art(text),
        [_, "from", path] => listings::excerpt(text, path),

        ["sh"] => commands::script(text, folder),
        ["sh", "in", situation] => commands::script(text, &folders::for_situation(situation)?),
        ["console"] => commands::transcript(text, &[], folder),
        ["console", "in", situation, "varying", ref varying @ ..] => {
            commands::transcript(text, varying, &folders::for_situation(situation)?)
        }

        ["toml", "cart"] => configuration::cart(text),
        ["toml", "settings"] => configuration::settings(text),

        // `slow/` has a test for each of these.
        ["sh", "slow", _, ..] => commands::egao_lines(text, folder),
        [_, "slow", _] => Ok(()),

        _ => bail!("no test checks a `{}` block here: see docs/testing.md", block.fence),
    }
}

/// `../reference.rs` tests an entry's forms, example and output, so a block must be one of those.
fn part_of_entry(block: &Block) -> Result<()> {
    let text = block.text.strip_suffix('\n').unwrap_or_default();
    let mut entries = topics().iter().filter(|topic| topic.title == block.heading);
    let is_part = entries.any(|topic| {
        let is_output = topic.output.as_ref().is_some_and(|output| output.text == text);
        is_output || topic.example == text || topic.forms.join("\n") == text
    });
    ensure!(is_part, "it is not the forms, the example or the output of {}", block.heading);
    Ok(())
}

fn save_for_transcript(
    program: &str,
    file: &str,
    next: Option<&Block>,
    folder: &Sandbox,
) -> Result<()> {
    let is_used = next.is_some_and(|next| next.fence == "console" && next.text.contains(file));
    ensure!(is_used, "the next block must be a `console` that uses {file}");
    folder.write(file, program);
    Ok(())
}
