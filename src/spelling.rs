//! Suggestions for misspelt words.

/// Comparing words takes time in the square of their length.
const LONGEST: usize = 64;
/// No suggestion is worth comparing more pairs of letters than this.
const MOST_WORK: usize = 1 << 20;
/// What a comparison costs whatever the words are, as letters.
const OVERHEAD: usize = 8;
const SUGGESTION: &str = "; did you mean ";

/// The known words that `word` may be a slip for, the likeliest first. Letter case is ignored.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.to_uppercase();
    let slips = ((word.chars().count() + 1) / 3).min(3);
    let is_as_long = |candidate: &&str| candidate.len().abs_diff(word.len()) <= slips;
    let candidates = Vec::from_iter(known.into_iter().filter(is_as_long));
    if word.len() > LONGEST || candidates.len() > MOST_WORK / (word.len() + OVERHEAD).pow(2) {
        return Vec::new();
    }
    let mut near: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_uppercase()), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .collect();
    // People seldom slip on the first letter.
    let starts_otherwise =
        |candidate: &str| candidate.to_uppercase().chars().next() != word.chars().next();
    near.sort_unstable_by_key(|&(distance, candidate)| {
        (distance, starts_otherwise(candidate), candidate)
    });
    near.dedup();
    near.into_iter().map(|(_, candidate)| candidate).collect()
}

/// "; did you mean `WORD`?" to end a message with, or nothing if no known word is near.
pub fn hint<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, known).first().map(|best| suggest(best))
}

/// The same for a word that has been chosen already.
pub fn suggest(word: &str) -> String {
    format!("{SUGGESTION}`{word}`?")
}

/// The word that a message's hint offers.
pub fn suggestion_in(message: &str) -> Option<&str> {
    message.split_once(SUGGESTION)?.1.split('`').nth(1)
}
