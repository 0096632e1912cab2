//! `NAME.replay.png`: a replay's last frame, with sketches of its other checks in a chunk of their own.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use png::chunk::ChunkType;

use super::sketch::Sketch;
use crate::chips::picture::Picture;

/// By the case of its letters, PNG's rules make it private and let viewers ignore it.
const CHUNK: ChunkType = ChunkType(*b"egSk");
const MOST_CHUNK_BYTES: usize = 128 << 10;
pub const MOST_SKETCHES: usize = 512;
/// More than the most sketches take when they are inflated.
const MOST_INFLATED_BYTES: usize = 8 << 20;

#[derive(Clone, PartialEq)]
pub struct StoredPictures {
    pub last: Picture,
    sketches: Vec<Sketch>,
}

impl StoredPictures {
    /// Keeps as many of the sketches as fit, evenly spread.
    pub(super) fn new(last: Picture, mut sketches: Vec<Sketch>) -> StoredPictures {
        while compress(&sketches).len() > MOST_CHUNK_BYTES {
            sketches = every_other(sketches);
        }
        StoredPictures { last, sketches }
    }

    /// The sketch of the frame whose `check` line has this hash of its picture.
    pub fn sketch(&self, hash: u32) -> Option<&Sketch> {
        self.sketches.iter().find(|sketch| sketch.hash == hash)
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let write = |bytes: &mut Vec<u8>| {
            let mut encoder =
                png::Encoder::new(bytes, self.last.width as u32, self.last.height as u32);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.last.to_rgb())?;
            writer.write_chunk(CHUNK, &compress(&self.sketches))
        };
        write(&mut bytes).expect("the samples fill the size");
        bytes
    }

    /// Sketches only help a report, so a picture that lacks them or has them damaged is still good.
    pub fn from_png(bytes: &[u8]) -> Result<StoredPictures, String> {
        let last = Picture::from_png(bytes)?;
        let inflate = |chunk| decompress_to_vec_zlib_with_limit(chunk, MOST_INFLATED_BYTES).ok();
        let inflated = find_chunk(bytes).and_then(inflate).unwrap_or_default();
        let mut rest = &inflated[..];
        let sketches = std::iter::from_fn(|| Sketch::read(&mut rest)).collect();
        Ok(StoredPictures { last, sketches })
    }
}

pub(super) fn every_other(sketches: Vec<Sketch>) -> Vec<Sketch> {
    sketches.into_iter().skip(1).step_by(2).collect()
}

fn compress(sketches: &[Sketch]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for sketch in sketches {
        sketch.write(&mut bytes);
    }
    compress_to_vec_zlib(&bytes, 6)
}

/// The PNG decoder skips the chunks that it does not know. Each is a length, a type, data and a checksum.
fn find_chunk(png: &[u8]) -> Option<&[u8]> {
    const SIGNATURE: usize = 8;
    let mut rest = png.get(SIGNATURE..)?;
    loop {
        let length = u32::from_be_bytes(*rest.split_off(..4)?.first_chunk()?);
        let chunk_type = rest.split_off(..4)?;
        let data = rest.split_off(..length as usize)?;
        if chunk_type == CHUNK.0 {
            return Some(data);
        }
        rest = rest.get(4..)?;
    }
}
