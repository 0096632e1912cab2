//! A `saved` line: a name, then `deleted`, or a kind and the contents. Text is quoted, and anything
//! else is zlib in base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::words::{first_word, nothing_more, quote, string, unquote};
use crate::cart::limits::SAVED_BYTES;
use crate::cart::{File, FileName, Kind, Space};

const KINDS: [Kind; 4] = [Kind::Text, Kind::Program, Kind::Array, Kind::Picture];

pub fn parse(text: &str) -> Result<(FileName, Option<File>), String> {
    let (name, rest): (FileName, _) = match first_word(text) {
        (bare, rest) if !bare.starts_with('"') => (bare.parse()?, rest),
        _ => {
            let (name, rest) = unquote(text)?;
            (String::from_utf16_lossy(&name).parse()?, rest)
        }
    };
    let (word, contents) = first_word(rest);
    if word.eq_ignore_ascii_case("deleted") {
        return nothing_more(contents).map(|()| (name, None));
    }
    let fits =
        |kind: &Kind| kind.describe().eq_ignore_ascii_case(word) && kind.space() == name.space;
    let kind = KINDS.into_iter().find(fits).ok_or(
        "expected `text` or `program` after a TXT name, `array` or `picture` after a DAT name, or `deleted`",
    )?;
    if contents.starts_with('"') {
        return Ok((name, Some(File::from_text(kind, &string(contents)?))));
    }
    let packed = BASE64_STANDARD.decode(contents).ok();
    let payload =
        packed.and_then(|zlib| decompress_to_vec_zlib_with_limit(&zlib, SAVED_BYTES).ok());
    Ok((name, Some(File { kind, payload: payload.ok_or("the saved data is damaged")?.into() })))
}

pub fn write(name: &FileName, file: Option<&File>) -> String {
    const LONGEST_QUOTED: usize = 1000;
    let name = quote(name.to_string().encode_utf16());
    let Some(file) = file else { return format!("{name} deleted") };
    let is_quotable = file.kind.space() == Space::Text
        && file.payload.len() <= LONGEST_QUOTED
        && File::from_text(file.kind, &file.text()) == *file;
    let contents = if is_quotable {
        quote(file.text())
    } else {
        BASE64_STANDARD.encode(compress_to_vec_zlib(&file.payload, 6))
    };
    format!("{name} {} {contents}", file.kind.describe())
}
