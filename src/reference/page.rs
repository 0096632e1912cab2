//! Reads a page of the reference, which keeps to a small part of Markdown.
//!
//! The page starts with `# Family` and an introduction, and each topic with `## NAME` or
//! `## NAME, NAME`. A topic has a summary, a `text` fence of forms, a list of parameters, a `basic`
//! fence with the example, a caption with a `text` fence of output, and notes, in that order.

use super::{Output, Parameter, Topic};

const FENCE: &str = "```";

pub(super) fn read(page: &str) -> Vec<Topic> {
    // A checkout on Windows may have CRLF.
    let page = page.replace('\r', "");
    let (heading, rest) = next_block(&page);
    let family = heading.trim_start_matches("# ");
    let introduction = prose(next_block(rest).0);
    page.split("\n## ").skip(1).map(|section| read_topic(family, &introduction, section)).collect()
}

fn read_topic(family: &str, introduction: &str, section: &str) -> Topic {
    let (title, mut rest) = next_block(section);
    let mut topic = Topic {
        family: family.into(),
        introduction: introduction.into(),
        title: title.into(),
        ..Topic::default()
    };
    while !rest.is_empty() {
        let block;
        (block, rest) = next_block(rest);
        add_block(&mut topic, block);
    }
    let constants = topic.forms.iter().filter(|form| form.starts_with('#'));
    topic.names = constants.filter_map(|form| Some(form.split_once(" = ")?.0.into())).collect();
    if topic.names.is_empty() {
        topic.names = title.split(", ").map(String::from).collect();
    }
    topic
}

/// Splits off a paragraph, a list, or a fence without its closing line.
fn next_block(text: &str) -> (&str, &str) {
    let end = if text.starts_with(FENCE) { "\n```" } else { "\n\n" };
    let (block, rest) = text.split_once(end).unwrap_or((text, ""));
    (block, rest.trim_start())
}

fn add_block(topic: &mut Topic, block: &str) {
    if let Some(program) = block.strip_prefix("```basic\n") {
        topic.example = program.into();
    } else if let Some(text) = block.strip_prefix("```text\n") {
        if topic.example.is_empty() {
            topic.forms = text.lines().map(String::from).collect();
        } else {
            let caption = topic.notes.pop().unwrap_or_default();
            topic.output = Some(Output { caption, text: text.into() });
        }
    } else if let Some(list) = block.strip_prefix("- ") {
        topic.parameters.extend(list.split("\n- ").map(read_parameter));
    } else if topic.summary.is_empty() {
        topic.summary = prose(block);
    } else {
        topic.notes.push(prose(block));
    }
}

fn read_parameter(item: &str) -> Parameter {
    let (names, meaning) = item.split_once(": ").unwrap_or((item, ""));
    let names = names.split(", ").map(|name| name.trim_matches('`').into());
    Parameter { names: names.collect(), meaning: prose(meaning) }
}

/// A paragraph as one line, with the words of each link. A link that leaves the reference also
/// names its page of the manual.
fn prose(paragraph: &str) -> String {
    let mut text = Vec::from_iter(paragraph.lines().map(str::trim)).join(" ");
    while let Some((start, target_and_rest)) = text.split_once("](")
        && let Some((before, words)) = start.rsplit_once('[')
        && let Some((target, after)) = target_and_rest.split_once(')')
    {
        text = match target.strip_prefix("../") {
            Some(page) => format!("{before}{words} (docs/{page}){after}"),
            None => [before, words, after].concat(),
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "# Toys\n\nSee [Play](../play.md).\n\n## HOP, SKIP\n\nMoves\n[a toy](toys.md).\n\n\
        ```text\nHOP x,y\n```\n\n- `x`, `y`: Where: `A[0]`\n  or so.\n\n```basic\nHOP 1,2\n\n?3\n```\n\n\
        It prints:\n\n```text\n3\n```\n\nA note.\n";

    #[test]
    fn each_part_of_a_topic_is_read() {
        let expected = Topic {
            family: "Toys".into(),
            introduction: "See Play (docs/play.md).".into(),
            title: "HOP, SKIP".into(),
            names: vec!["HOP".into(), "SKIP".into()],
            summary: "Moves a toy.".into(),
            forms: vec!["HOP x,y".into()],
            parameters: vec![Parameter {
                names: vec!["x".into(), "y".into()],
                meaning: "Where: `A[0]` or so.".into(),
            }],
            example: "HOP 1,2\n\n?3".into(),
            output: Some(Output { caption: "It prints:".into(), text: "3".into() }),
            notes: vec!["A note.".into()],
        };
        assert_eq!(read(PAGE), [expected]);
        assert_eq!(read(&PAGE.replace('\n', "\r\n")), read(PAGE));
    }

    #[test]
    fn a_page_with_any_part_cut_out_is_still_read() {
        for end in 0..=PAGE.len() {
            for start in 0..=end {
                let damaged = [&PAGE[..start], &PAGE[end..]].concat();
                assert_eq!(read(&damaged).len(), damaged.matches("\n## ").count());
            }
        }
    }
}
