//! Suggestions for misspelt words.

/// Comparing words takes time in the square of their length.
const LONGEST: usize = 64;

/// The known words that `word` may be a slip for, the likeliest first. Letter case is ignored.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.to_uppercase();
    let slips = ((word.chars().count() + 1) / 3).min(3);
    let mut near: Vec<_> = known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= slips && word.len() <= LONGEST)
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
    nearest(word, known).first().map(|best| format!("; did you mean `{best}`?"))
}
