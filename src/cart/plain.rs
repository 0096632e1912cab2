//! The plain forms of files, which other tools can edit: text, PNG and CSV.

use anyhow::{Result, bail, ensure};

use super::data::{Data, Element, MARK};
use super::file::{File, Kind};
use super::limits::FILE_BYTES;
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

pub fn from_png(bytes: &[u8]) -> Result<File> {
    let Rgba { width, height, pixels } = Rgba::from_png(bytes).map_err(anyhow::Error::msg)?;
    let pixel = |[r, g, b, alpha]: [u8; 4]| match alpha {
        HIDDEN_COLOUR => pixel_from_code(i32::from_be_bytes([0, r, g, b])),
        128.. => pixel_from_code(i32::from_be_bytes([0xFF, r, g, b])),
        _ => 0,
    };
    let numbers = pixels.into_iter().map(|rgba| pixel(rgba).into());
    File::from_numbers(Element::Pixel, &[width as u32, height as u32], numbers)
}

/// An array of `[rows, columns]`: of Integers, unless some cell is not written as one.
pub fn from_csv(bytes: &[u8]) -> Result<File> {
    let text = decode_text(bytes)?;
    // Spreadsheets write semicolons where the comma is the decimal mark.
    let separator = [';', ',', '\t'].into_iter().find(|&c| text.contains(c)).unwrap_or(',');
    let decimal_mark = if separator == ';' { ',' } else { '.' };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut numbers = Vec::new();
    let mut element = Element::Integer;
    let mut columns = 0;
    let mut row = csv::StringRecord::new();
    while reader.read_record(&mut row)? {
        let line = || {
            let end = reader.position().byte() as usize;
            text.get(..end).map_or(0, |read| read.trim_end().lines().count())
        };
        // Tiled ends rows with a comma, and spreadsheets add empty rows and columns.
        let used = row.len() - row.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
        for cell in row.iter().take(used).map(str::trim) {
            ensure!(numbers.len() < FILE_BYTES / 4, "there are too many numbers");
            if let Ok(integer) = cell.parse::<i32>() {
                numbers.push(integer.into());
                continue;
            }
            element = Element::Real;
            let Ok(real) = cell.replace(decimal_mark, ".").parse::<f64>() else {
                let rule = "a CSV array holds only numbers, with no heading or empty cell";
                bail!("line {}: \"{cell:.20}\" is not a number ({rule})", line());
            };
            numbers.push(real);
        }
        columns = if columns == 0 { used } else { columns };
        ensure!(
            used == 0 || used == columns,
            "line {} has {used} numbers, but the first row has {columns}",
            line()
        );
    }
    let sizes = [numbers.len().checked_div(columns).unwrap_or(0) as u32, columns as u32];
    File::from_numbers(element, &sizes, numbers.into_iter())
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
        Kind::Array => to_csv(&Data::of(file).ok()?),
        Kind::Picture => {
            let (width, height, pixels) = Data::of(file).ok()?.picture()?;
            (!pixels.is_empty()).then(|| to_png(width, height, &pixels))
        }
    }
}

pub fn to_png(width: usize, height: usize, pixels: &[u16]) -> Vec<u8> {
    let rgba = |&pixel: &u16| {
        let [_, r, g, b] = rgb_from_pixel(pixel).to_be_bytes();
        [r, g, b, if is_opaque(pixel) { 0xFF } else { HIDDEN_COLOUR * u8::from(pixel != 0) }]
    };
    Rgba { width, height, pixels: pixels.iter().map(rgba).collect() }.to_png()
}

fn to_csv(data: &Data) -> Option<Vec<u8>> {
    let columns = match data.sizes[..] {
        [_] => 1,
        [_, columns] => columns as usize,
        _ => return None,
    };
    let cell = |(index, number): (usize, f64)| {
        let end = if (index + 1) % columns == 0 { '\n' } else { ',' };
        // Debug's form keeps the ".0" that marks a Real.
        if data.element == Element::Real {
            format!("{number:?}{end}")
        } else {
            format!("{number}{end}")
        }
    };
    Some(data.numbers().enumerate().map(cell).collect::<String>().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn csv(text: &str) -> Result<(Vec<u32>, Vec<f64>)> {
        let file = from_csv(text.as_bytes())?;
        Data::of(&file).map(|data| (data.sizes.clone(), data.numbers().collect()))
    }

    #[test]
    fn a_csv_reads_the_same_however_it_was_saved() {
        for text in [
            "1,2,3\n4,-1,6\n",
            "\u{FEFF}1,2,3,\r\n4,-1,6",
            "\n1, 2,\"3\"\n,,\n4 ,-1,6.0\n\n",
            "1;2;3\n4;-1;6,0",
            "1\t2\t3\n4\t-1\t6",
            "1,\t2,\t3\r4,\t-1,\t6\r",
        ] {
            assert_eq!(csv(text).unwrap(), (vec![2, 3], vec![1., 2., 3., 4., -1., 6.]), "{text:?}");
        }
    }

    #[test]
    fn a_bad_csv_names_its_line() {
        let error = |text| csv(text).unwrap_err().to_string();
        assert!(error("1,2\n\n3,x\n4,5").starts_with("line 3: \"x\" is not a number"));
        assert!(error("1,2\n3\n").starts_with("line 2 has 1 numbers"));
    }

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
