//! The pieces of a replay's line: words, quoted strings and the comment.

/// Splits off the first word.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

#[derive(PartialEq)]
pub enum StringSyntax {
    /// A backslash starts an escape, as in a replay's own strings.
    Escaped,
    /// A backslash is an ordinary character.
    Basic,
}

/// The text before its comment, which starts at a `#` that stands alone outside any string.
pub fn before_comment(text: &str, strings: StringSyntax) -> &str {
    let mut in_string = false;
    let mut after_space = true;
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let before_space = characters.peek().is_none_or(|(_, next)| next.is_whitespace());
        match character {
            '"' => in_string = !in_string,
            '\\' if in_string && strings == StringSyntax::Escaped => {
                characters.next();
            }
            '#' if !in_string && after_space && before_space => return text[..at].trim_end(),
            _ => {}
        }
        after_space = character.is_whitespace();
    }
    text.trim_end()
}

/// Reads the quoted string that starts the text, and returns it with what follows.
pub fn unquote(text: &str) -> Result<(Vec<u16>, &str), String> {
    let inside = text.strip_prefix('"').ok_or("expected text in double quotes")?;
    let mut units = Vec::new();
    let mut characters = inside.chars();
    loop {
        match characters.next().ok_or("the closing quote is missing")? {
            '"' => return Ok((units, characters.as_str().trim_start())),
            '\\' => units.push(match characters.next() {
                Some('n') => 10,
                Some('r') => 13,
                Some('b') => 8,
                Some('t') => 9,
                Some(itself @ ('"' | '\\')) => itself as u16,
                Some('u') => {
                    let digits: String = characters.by_ref().take(4).collect();
                    u16::from_str_radix(&digits, 16)
                        .map_err(|_| r"`\u` needs four hexadecimal digits")?
                }
                _ => {
                    return Err(r#"a backslash must start \n, \r, \b, \t, \", \\ or \uXXXX"#.into());
                }
            }),
            other => units.extend(other.encode_utf16(&mut [0; 2]).iter()),
        }
    }
}

pub fn quote(units: impl IntoIterator<Item = u16>) -> String {
    let mut text = String::from('"');
    for unit in units {
        match char::from_u32(unit.into()) {
            Some('\n') => text.push_str(r"\n"),
            Some('\r') => text.push_str(r"\r"),
            Some('\u{8}') => text.push_str(r"\b"),
            Some('\t') => text.push_str(r"\t"),
            Some(special @ ('"' | '\\')) => text.extend(['\\', special]),
            Some(plain) if !plain.is_control() => text.push(plain),
            _ => text.push_str(&format!(r"\u{unit:04X}")),
        }
    }
    text + "\""
}

/// A quoted string with nothing after it.
pub fn string(text: &str) -> Result<Vec<u16>, String> {
    let (units, rest) = unquote(text)?;
    nothing_more(rest).map(|()| units)
}

pub fn nothing_more(rest: &str) -> Result<(), String> {
    match rest {
        "" => Ok(()),
        _ => Err(format!("unexpected {}; a comment starts with `#` and a space", shown(rest))),
    }
}

/// A file's name as a line holds it: bare, unless it would be read back as something else.
pub fn name(name: &str) -> String {
    let bare = !name.is_empty()
        && name.trim() == name
        && !name.contains(|c: char| c == '"' || c == '#' || c.is_control());
    if bare { name.to_owned() } else { quote(name.encode_utf16()) }
}

/// A word of the user's for a message, cut short if it is long.
pub fn shown(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}...`", &word[..cut]),
        None => format!("`{word}`"),
    }
}
