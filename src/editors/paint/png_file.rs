//! Reads a PNG without losing a bit, and writes it back in the format that it had.

use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use png::{BitDepth, ColorType, Compression};

use super::Bitmap;
use super::pixel::{self, Pixel};
use crate::cart::foreign;
use crate::chips::picture::check_png_size;

const SIGNATURE_BYTES: usize = 8;
/// Where the chunk after IHDR starts.
const HEADER_BYTES: usize = 33;
/// The chunks that say what the samples' colours mean.
const COLOUR_SPACE_CHUNKS: [&[u8; 4]; 5] = [b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP"];

/// How a PNG's samples stand for pixels.
#[derive(Clone)]
struct Format {
    colour: ColorType,
    depth: BitDepth,
    palette: Vec<Pixel>,
    /// The samples that mean transparent, in a picture with neither alpha nor a palette.
    key: Vec<u16>,
}

/// A PNG's own numbers.
struct Samples {
    format: Format,
    width: usize,
    height: usize,
    values: Vec<u16>,
}

struct Chunk<'a> {
    name: &'a [u8; 4],
    data: &'a [u8],
    /// With its length, name and checksum.
    whole: &'a [u8],
}

pub fn read(file: &[u8]) -> Result<Bitmap> {
    let samples = Samples::read(file);
    let samples =
        samples.map_err(|error| foreign::explain(file).map_or(error, |it| anyhow!(it)))?;
    let size = (samples.width as i32, samples.height as i32);
    Ok(Bitmap::from_fn(size, |(x, y)| samples.format.pixel_of(samples.at(x as usize, y as usize))))
}

/// The file keeps its colour type, depth, palette and notes. If its format cannot hold a new
/// colour, it becomes RGBA.
pub fn write(picture: &Bitmap, replaced: &[u8]) -> Vec<u8> {
    let old = Samples::read(replaced).ok();
    let in_old_format = old.as_ref().and_then(|old| Samples::of(picture, &old.format, Some(old)));
    let was_deep = old.as_ref().is_some_and(|old| old.format.depth == BitDepth::Sixteen);
    let in_rgba = |depth| Samples::of(picture, &Format::rgba(depth), None);
    let new = in_old_format
        .or_else(|| in_rgba(if was_deep { BitDepth::Sixteen } else { BitDepth::Eight }))
        .or_else(|| in_rgba(BitDepth::Sixteen))
        .expect("16-bit RGBA holds every pixel");

    let mut file = new.format.encode(picture, &new.packed(), Compression::Balanced);
    if let Some(old) = old {
        let is_kept = |Chunk { name, .. }: &Chunk| {
            // A profile is either for greys or for colours.
            let is_wrong_profile = *name == b"iCCP" && old.format.is_grey() != new.format.is_grey();
            // PNG marks the chunks that an editor may copy by a small last letter.
            name[3].is_ascii_lowercase() || COLOUR_SPACE_CHUNKS.contains(name) && !is_wrong_profile
        };
        let kept = chunks(replaced).filter(is_kept).flat_map(|chunk| chunk.whole);
        file.splice(HEADER_BYTES..HEADER_BYTES, kept.copied());
    }
    file
}

/// A PNG that gives a game the same pixels as [`write`] does.
pub fn write_quickly(picture: &Bitmap) -> Vec<u8> {
    let pixels = Vec::from_iter(picture.pixels().map(pixel::to_rgba));
    Format::rgba(BitDepth::Eight).encode(picture, pixels.as_flattened(), Compression::Fastest)
}

fn chunks(file: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = file.get(SIGNATURE_BYTES..).unwrap_or_default();
    let all = std::iter::from_fn(move || {
        let (length, body) = rest.split_first_chunk()?;
        let (name, body) = body.split_first_chunk()?;
        let data = body.get(..u32::from_be_bytes(*length) as usize)?;
        let (whole, next) = rest.split_at_checked(data.len() + 12)?;
        rest = next;
        Some(Chunk { name, data, whole })
    });
    all.take_while(|chunk| chunk.name != b"IEND")
}

impl Format {
    fn rgba(depth: BitDepth) -> Self {
        Self { colour: ColorType::Rgba, depth, palette: Vec::new(), key: Vec::new() }
    }

    fn of(file: &[u8], colour: ColorType, depth: BitDepth) -> Self {
        let data = |name| chunks(file).find(|it| it.name == name).map_or(&[][..], |it| it.data);
        let transparency = data(b"tRNS");
        let mut format = Self { colour, ..Self::rgba(depth) };
        match colour {
            ColorType::Indexed => {
                for (index, &[red, green, blue]) in data(b"PLTE").as_chunks().0.iter().enumerate() {
                    let alpha = transparency.get(index).copied().unwrap_or(u8::MAX);
                    format.palette.push(pixel::from_rgba([red, green, blue, alpha]));
                }
            }
            ColorType::Grayscale | ColorType::Rgb => {
                format
                    .key
                    .extend(transparency.as_chunks().0.iter().copied().map(u16::from_be_bytes));
            }
            ColorType::GrayscaleAlpha | ColorType::Rgba => {}
        }
        format
    }

    fn is_grey(&self) -> bool {
        matches!(self.colour, ColorType::Grayscale | ColorType::GrayscaleAlpha)
    }

    fn largest_sample(&self) -> u16 {
        u16::MAX >> (16 - self.depth as u8)
    }

    /// What a sample is multiplied by to make a channel of 16 bits.
    fn scale(&self) -> u16 {
        u16::MAX / self.largest_sample()
    }

    fn pixel_of(&self, samples: &[u16]) -> Pixel {
        const BLACK: [u8; 4] = [0, 0, 0, u8::MAX];
        let alpha = if samples == self.key { 0 } else { self.largest_sample() };
        let channels = match *samples {
            [index] if self.colour == ColorType::Indexed => {
                let entry = self.palette.get(usize::from(index));
                return entry.copied().unwrap_or(pixel::from_rgba(BLACK));
            }
            [grey] => [grey, grey, grey, alpha],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, alpha],
            _ => [samples[0], samples[1], samples[2], samples[3]],
        };
        let scale = self.scale();
        pixel::from_channels(channels.map(|channel| channel * scale))
    }

    /// The samples that stand for exactly this pixel, in as many of the four as the format has.
    /// A palette that has room gains the colour.
    fn samples_of(&mut self, pixel: Pixel) -> Option<[u16; 4]> {
        let scale = self.scale();
        let [red, green, blue, alpha] = pixel::channels(pixel).map(|channel| channel / scale);
        let samples = match self.colour {
            ColorType::Indexed => {
                let index = self.palette.iter().position(|&entry| entry == pixel);
                let index = index.unwrap_or(self.palette.len());
                if index > self.largest_sample().into() {
                    return None;
                }
                if index == self.palette.len() {
                    self.palette.push(pixel::from_rgba(pixel::to_rgba(pixel)));
                }
                [index as u16; 4]
            }
            ColorType::GrayscaleAlpha => [red, alpha, 0, 0],
            _ => [red, green, blue, alpha],
        };
        (self.pixel_of(&samples[..self.colour.samples()]) == pixel).then_some(samples)
    }

    fn encode(&self, picture: &Bitmap, packed: &[u8], compression: Compression) -> Vec<u8> {
        let (width, height) = picture.size();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(self.colour);
        encoder.set_depth(self.depth);
        encoder.set_compression(compression);
        let entries = Vec::from_iter(self.palette.iter().copied().map(pixel::to_rgba));
        if !entries.is_empty() {
            encoder.set_palette(Vec::from_iter(entries.iter().flat_map(|it| &it[..3]).copied()));
        }
        if let Some(last) = entries.iter().rposition(|entry| entry[3] != u8::MAX) {
            encoder.set_trns(Vec::from_iter(entries[..=last].iter().map(|entry| entry[3])));
        }
        if self.key.len() == self.colour.samples() {
            encoder.set_trns(Vec::from_iter(self.key.iter().flat_map(|it| it.to_be_bytes())));
        }
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(packed))
            .expect("the samples fill the size");
        file
    }
}

impl Samples {
    fn read(file: &[u8]) -> Result<Self> {
        let damaged = |error| anyhow!("not a readable PNG ({error})");
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().map_err(damaged)?;
        let info = reader.info();
        ensure!(!info.is_animated(), "saving an animated PNG would lose its frames");
        let (width, height) = (info.width as usize, info.height as usize);
        check_png_size(width, height).map_err(anyhow::Error::msg)?;
        let format = Format::of(file, info.color_type, info.bit_depth);
        let is_indexed = format.colour == ColorType::Indexed;
        ensure!(
            !is_indexed || !format.palette.is_empty(),
            "not a readable PNG (it has no palette)"
        );

        let mut packed = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut packed).map_err(damaged)?;
        let bits = format.depth as usize;
        let mut values = Vec::new();
        for row in packed.chunks(frame.line_size) {
            values.extend((0..width * format.colour.samples()).map(|index| match bits {
                16 => u16::from_be_bytes([row[2 * index], row[2 * index + 1]]),
                _ => {
                    let shift = 8 - bits - index * bits % 8;
                    u16::from(row[index * bits / 8] >> shift) & format.largest_sample()
                }
            }));
        }
        Ok(Self { format, width, height, values })
    }

    /// The picture in a format, if that can hold it. Where it has the pixel that `old` has, it gets
    /// the same samples, since a palette may list one colour twice.
    fn of(picture: &Bitmap, format: &Format, old: Option<&Self>) -> Option<Self> {
        let mut format = format.clone();
        let (width, height) = (picture.size().0 as usize, picture.size().1 as usize);
        let mut values = Vec::new();
        for (index, pixel) in picture.pixels().enumerate() {
            let (x, y) = (index % width, index / width);
            let before = old.filter(|old| x < old.width && y < old.height).map(|old| old.at(x, y));
            // An index past the palette's end would change its colour when the palette grows.
            let is_listed = |it: &&[u16]| {
                old.is_none_or(|old| {
                    old.format.palette.is_empty() || usize::from(it[0]) < old.format.palette.len()
                })
            };
            match before.filter(is_listed).filter(|before| format.pixel_of(before) == pixel) {
                Some(before) => values.extend(before),
                None => values.extend(&format.samples_of(pixel)?[..format.colour.samples()]),
            }
        }
        Some(Self { format, width, height, values })
    }

    fn at(&self, x: usize, y: usize) -> &[u16] {
        let count = self.format.colour.samples();
        &self.values[(y * self.width + x) * count..][..count]
    }

    fn packed(&self) -> Vec<u8> {
        let bits = self.format.depth as usize;
        if bits == 16 {
            return self.values.iter().flat_map(|value| value.to_be_bytes()).collect();
        }
        let byte_of = |values: &[u16]| {
            (1..).zip(values).map(|(place, &value)| (value as u8) << (8 - place * bits)).sum::<u8>()
        };
        let rows = self.values.chunks(self.width * self.format.colour.samples());
        rows.flat_map(|row| row.chunks(8 / bits).map(byte_of)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chips::picture::Rgba;
    use crate::platform::Area;

    const SIZE: (u32, u32) = (13, 5);

    fn noise(seed: u64) -> impl Iterator<Item = u8> {
        (0u64..).map(move |at| xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed) as u8)
    }

    /// Noise in every colour type and depth, with and without a tRNS chunk.
    fn every_format() -> Vec<Vec<u8>> {
        use BitDepth::*;
        let formats = [
            (ColorType::Grayscale, &[One, Two, Four, Eight, Sixteen][..]),
            (ColorType::Indexed, &[One, Two, Four, Eight]),
            (ColorType::GrayscaleAlpha, &[Eight, Sixteen]),
            (ColorType::Rgb, &[Eight, Sixteen]),
            (ColorType::Rgba, &[Eight, Sixteen]),
        ];
        let mut files = Vec::new();
        for (colour, depths) in formats {
            for (&depth, has_key) in depths.iter().flat_map(|it| [(it, false), (it, true)]) {
                let mut file = Vec::new();
                let mut encoder = png::Encoder::new(&mut file, SIZE.0, SIZE.1);
                encoder.set_color(colour);
                encoder.set_depth(depth);
                encoder.set_source_gamma(png::ScaledFloat::new(0.5));
                encoder.add_text_chunk("Title".into(), "noise".into()).unwrap();
                if colour == ColorType::Indexed {
                    // Each colour is listed many times.
                    let palette = noise(1).map(|byte| byte & 0x81).take(3 << depth as u8);
                    encoder.set_palette(Vec::from_iter(palette));
                }
                match colour {
                    ColorType::Indexed if has_key => encoder.set_trns(vec![0, 77]),
                    ColorType::Grayscale if has_key => encoder.set_trns(vec![0, 1]),
                    ColorType::Rgb if has_key => encoder.set_trns(vec![0, 1, 0, 2, 0, 3]),
                    _ => {}
                }
                let row = (SIZE.0 as usize * colour.samples() * depth as usize).div_ceil(8);
                let data = Vec::from_iter(noise(2).take(row * SIZE.1 as usize));
                encoder.write_header().unwrap().write_image_data(&data).unwrap();
                files.push(file);
            }
        }
        files
    }

    #[test]
    fn the_editor_and_the_game_read_the_same_pixels() {
        for file in every_format() {
            let in_editor = write_quickly(&read(&file).unwrap());
            assert_eq!(Rgba::from_png(&in_editor), Rgba::from_png(&file));
        }
    }

    #[test]
    fn a_colour_of_the_picture_changes_no_other_sample_and_keeps_the_notes() {
        for file in every_format() {
            let mut picture = read(&file).unwrap();
            picture.fill(Area::new(0, 0, 1, 1), picture.get((4, 4)));
            let saved = write(&picture, &file);
            let [old, new] = [&file, &saved].map(|file| Samples::read(file).unwrap());
            let count = old.format.colour.samples();
            assert_eq!(old.values[count..], new.values[count..]);
            let others = |file| {
                let others = chunks(file).filter(|chunk| chunk.name != b"IDAT");
                std::collections::BTreeSet::from_iter(others.map(|chunk| chunk.whole))
            };
            assert_eq!(others(&file), others(&saved));
        }
    }

    #[test]
    fn any_colour_can_be_added_to_any_format() {
        for file in every_format() {
            for colour in [pixel::CLEAR, pixel::from_levels([31, 9, 2]), [1, 2, 3, 4, 5, 6, 7, 8]] {
                let mut picture = read(&file).unwrap();
                picture.fill(Area::new(3, 1, 2, 2), colour);
                assert!(read(&write(&picture, &file)).unwrap() == picture);
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_survives_a_save() {
        for (seed, file) in (0..).zip(every_format()) {
            let mut random = noise(seed);
            for _ in 0..60 {
                let mut damaged = file.clone();
                let at = usize::from(random.next().unwrap()) % file.len();
                damaged[at] = random.next().unwrap();
                damaged.truncate(file.len() - usize::from(random.next().unwrap() / 200) * 9);
                if let Ok(picture) = read(&damaged) {
                    assert!(read(&write(&picture, &damaged)).unwrap() == picture);
                }
            }
        }
    }
}
