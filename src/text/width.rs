//! How many columns text takes on the screen.

/// Kana, kanji and the private-use pictures start here.
pub const FIRST_WIDE: char = '\u{2E80}';

/// How many columns a character takes.
pub fn columns(character: char) -> usize {
    match character {
        '\t' => 4,
        FIRST_WIDE.. => 2,
        _ => 1,
    }
}

pub fn text_columns(text: &str) -> usize {
    text.chars().map(columns).sum()
}

/// Breaks text into lines of at most `width` columns, at spaces where it can.
pub fn wrap(text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        loop {
            let mut used = 0;
            let overflow = rest.char_indices().find(|&(at, character)| {
                used += columns(character);
                used > width && at > 0
            });
            let Some((end, next)) = overflow else { break };
            let space = if next == ' ' { Some(end) } else { rest[..end].rfind(' ') };
            let (line, tail) = rest.split_at(space.filter(|&at| at > 0).unwrap_or(end));
            lines.push(line);
            rest = tail.trim_start_matches(' ');
        }
        lines.push(rest);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_at_spaces_or_else_anywhere() {
        assert_eq!(wrap("one two three\n\nfour", 7), ["one two", "three", "", "four"]);
        assert_eq!(wrap("プチコン3", 5), ["プチ", "コン3"]);
        assert_eq!(wrap("プチ", 0), ["プ", "チ"]);
    }
}
