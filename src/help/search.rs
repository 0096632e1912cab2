//! Finds topics by their names, or by words such as "sprite rotate".

use std::cmp::Reverse;

use crate::reference::{Topic, topics};

/// Words of a question that say nothing about its subject.
const FILLERS: [&str; 10] = ["a", "an", "the", "to", "of", "on", "in", "how", "do", "i"];
/// Endings that are dropped from a word, so that "rotating" finds "rotates".
const ENDINGS: [&str; 6] = ["ing", "ion", "es", "ed", "e", "s"];
const SHORTEST_STEM: usize = 3;

/// The topics that have every word of the query, the best first. An empty query gives them all.
pub fn search(query: &str) -> Vec<&'static Topic> {
    let query = query.trim().to_lowercase();
    let words = Vec::from_iter(words_of(&query));
    let mut found = if words.is_empty() { with_signs(&query) } else { with_words(words) };
    let named = super::named(&query);
    found.retain(|topic| !named.contains(topic));
    [named, found].concat()
}

/// The topics that mention signs such as `<>`. Those that quote just these signs come first.
fn with_signs(signs: &str) -> Vec<&'static Topic> {
    let mentions = |topic: &Topic, text: &str| all_prose(topic).any(|prose| prose.contains(text));
    let mut found = Vec::from_iter(topics().iter().filter(|topic| mentions(topic, signs)));
    let quoted = format!("`{signs}`");
    found.sort_by_key(|topic| Reverse((topic.summary.contains(&quoted), mentions(topic, &quoted))));
    found
}

fn with_words(mut words: Vec<&str>) -> Vec<&'static Topic> {
    if words.iter().any(|word| !FILLERS.contains(word)) {
        words.retain(|word| !FILLERS.contains(word));
    }
    // A word that stands alone may be the start of a name, which is still being typed.
    let is_alone = words.len() == 1;
    let mut scored = Vec::new();
    for topic in topics() {
        let total: Option<u32> = words.iter().map(|word| score(topic, word, is_alone)).sum();
        scored.extend(total.map(|total| (total, topic)));
    }
    // A library's routine comes after the builtins, unless its name has all the words.
    let comes_late = |topic: &Topic| {
        let names = topic.names.join(" ").to_lowercase();
        topic.library().is_some() && !words.iter().all(|word| names.contains(word))
    };
    scored.sort_by_key(|&(total, topic)| (comes_late(topic), Reverse(total)));
    scored.into_iter().map(|(_, topic)| topic).collect()
}

/// How well a topic fits a word in lower case. `None` if the topic lacks it.
fn score(topic: &Topic, word: &str, may_be_unfinished: bool) -> Option<u32> {
    let stem = stem(word);
    let mentions = |text: &str| words_of(&text.to_lowercase()).any(|it| it.starts_with(stem));
    let names = topic.names.join(" ").to_lowercase();
    let first_words = Vec::from_iter(topic.summary.split(' ').take(4)).join(" ");
    let clues = [
        (
            8,
            words_of(&names)
                .any(|name| name == word || may_be_unfinished && name.starts_with(word)),
        ),
        (3, names.contains(word)),
        (6, mentions(&topic.summary)),
        (4, mentions(&first_words)),
        (2, mentions(&topic.family) || mentions(&topic.title)),
        (1, all_prose(topic).any(|text| mentions(text))),
    ];
    let total = clues.iter().filter(|(_, is_present)| *is_present).map(|(weight, _)| weight).sum();
    (total > 0).then_some(total)
}

fn all_prose(topic: &Topic) -> impl Iterator<Item = &String> {
    let meanings = topic.parameters.iter().map(|parameter| &parameter.meaning);
    [&topic.summary].into_iter().chain(meanings).chain(&topic.notes)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

fn stem(word: &str) -> &str {
    // The reference spells as the British do, and SmileBASIC as the Americans do.
    if word.starts_with("color") {
        return "colo";
    }
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(word)
}
