//! The plain forms of files, which other tools can edit: text and PNG, and CSV through `table`.

use anyhow::{Result, bail};

use super::data::{Data, Element, MARK};
use super::file::{File, Kind};
use super::table;
use crate::chips::color::{is_opaque, pixel_from_code, rgb_from_pixel};
use crate::chips::page::{PAGE_PIXELS, PAGE_SIDE};
use crate::chips::picture::Rgba;

/// A transparent pixel can have a colour, which GSPOIT sees. In a PNG it has this alpha, since
/// editors leave any colour under an alpha of 0.
const HIDDEN_COLOUR: u8 = 1;

/// UTF-8, or whatever a byte-order mark says, with CRLF as LF.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line = text.chars().take_while(|&c| c != '\u{FFFD}').filter(|&c| c == '\n').count() + 1;
        bail!("line {line} is not valid text: save the file as UTF-8");
    }
    Ok(text.replace("\r\n", "\n"))
}

/// A program gets its last line end, if that is missing.
pub fn from_text(kind: Kind, bytes: &[u8]) -> Result<File> {
    let mut text = decode_text(bytes)?;
    if kind == Kind::Program && !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(File { kind, payload: text.as_bytes().into() })
}

/// A tune's MML, without the comments that start with `'` or `//`, which BGMPLAY does not know.
pub fn from_mml(bytes: &[u8]) -> Result<File> {
    let text = decode_text(bytes)?;
    let lines = text.split('\n').map(|line| &line[..mml_comment_start(line)]);
    Ok(File { kind: Kind::Text, payload: Vec::from_iter(lines).join("\n").as_bytes().into() })
}

/// Where the comment of a line of MML starts, or the line's length if it has none.
pub fn mml_comment_start(line: &str) -> usize {
    [line.find('\''), line.find("//")].into_iter().flatten().min().unwrap_or(line.len())
}

pub fn from_png(bytes: &[u8]) -> Result<File> {
    let Rgba { width, height, pixels } = Rgba::from_png(bytes).map_err(anyhow::Error::msg)?;
    let numbers = pixels.into_iter().map(|rgba| pixel_from_rgba(rgba).into());
    File::from_numbers(Element::Pixel, &[width as u32, height as u32], numbers)
}

pub fn pixel_from_rgba([r, g, b, alpha]: [u8; 4]) -> u16 {
    match alpha {
        HIDDEN_COLOUR => pixel_from_code(i32::from_be_bytes([0, r, g, b])),
        128.. => pixel_from_code(i32::from_be_bytes([0xFF, r, g, b])),
        _ => 0,
    }
}

/// What PC tools write: a payload without its container, PetitModem's array, or only the elements.
pub fn from_bare(kind: Kind, bytes: &[u8]) -> Result<File> {
    let is_page = kind == Kind::Picture && bytes.len() == PAGE_PIXELS * 2;
    if is_page && !bytes.starts_with(MARK) {
        let pixels = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into());
        return File::from_numbers(Element::Pixel, &[PAGE_SIDE as u32; 2], pixels);
    }
    let payload = bytes.strip_prefix(b"PMB1").map_or(bytes.into(), |rest| [MARK, rest].concat());
    Ok(File { kind, payload: payload.into() })
}

/// The extension of a kind's plain form.
pub fn extension(kind: Kind) -> &'static str {
    match kind {
        Kind::Text => "txt",
        Kind::Program => "prg",
        Kind::Array => "csv",
        Kind::Picture => "png",
    }
}

/// The file in its kind's plain form, if it has one. That may not hold it exactly.
pub fn to_bytes(file: &File) -> Option<Vec<u8>> {
    match file.kind {
        Kind::Text | Kind::Program => Some(file.payload.to_vec()),
        Kind::Array => table::to_csv(&Data::of(file).ok()?),
        Kind::Picture => {
            let (width, height, pixels) = Data::of(file).ok()?.picture()?;
            (!pixels.is_empty()).then(|| to_png(width, height, &pixels))
        }
    }
}

pub fn to_png(width: usize, height: usize, pixels: &[u16]) -> Vec<u8> {
    rgba_of(width, height, pixels).to_png()
}

pub fn rgba_of(width: usize, height: usize, pixels: &[u16]) -> Rgba {
    let rgba = |&pixel: &u16| {
        let [_, r, g, b] = rgb_from_pixel(pixel).to_be_bytes();
        [r, g, b, if is_opaque(pixel) { 0xFF } else { HIDDEN_COLOUR * u8::from(pixel != 0) }]
    };
    Rgba { width, height, pixels: pixels.iter().map(rgba).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_survives_png() {
        let pixels = (0..=u16::MAX).map(f64::from);
        let file = File::from_numbers(Element::Pixel, &[512, 128], pixels).unwrap();
        assert_eq!(from_png(&to_bytes(&file).unwrap()).unwrap(), file);
    }

    #[test]
    fn undecodable_text_names_its_line() {
        let error = decode_text(b"?1\n?\"\x82\xA0\"\n").unwrap_err();
        assert_eq!(error.to_string(), "line 2 is not valid text: save the file as UTF-8");
    }
}
