//! Recognises files of other programs, so that an error can say what a file really is.

const AS_PNG: &str = "save it as a PNG";
const AS_WAV: &str = "save it as a WAV";
const UNPACK: &str = "unpack it first";
const AS_TEXT: &str = "save it as plain text, or as CSV for a table";

/// Each format's mark with its offset, what it is, and what to do about it.
const FORMATS: &[(usize, &[u8], &str, &str)] = &[
    (0, b"\xFF\xD8\xFF", "a JPEG picture", AS_PNG),
    (0, b"GIF87a", "a GIF picture", AS_PNG),
    (0, b"GIF89a", "a GIF picture", AS_PNG),
    (8, b"WEBP", "a WebP picture", AS_PNG),
    (0, b"II*\0", "a TIFF picture", AS_PNG),
    (0, b"MM\0*", "a TIFF picture", AS_PNG),
    (4, b"ftyphei", "a HEIC picture", AS_PNG),
    (4, b"ftypavif", "an AVIF picture", AS_PNG),
    (0, b"8BPS", "a Photoshop document", AS_PNG),
    (0, b"gimp xcf", "a GIMP document", AS_PNG),
    (4, b"\xE0\xA5", "an Aseprite document", AS_PNG),
    (0, b"<svg", "an SVG drawing", AS_PNG),
    (0, b"ID3", "an MP3 sound", AS_WAV),
    (0, b"\xFF\xFB", "an MP3 sound", AS_WAV),
    (0, b"OggS", "an Ogg sound", AS_WAV),
    (0, b"fLaC", "a FLAC sound", AS_WAV),
    (8, b"AIFF", "an AIFF sound", AS_WAV),
    (4, b"ftypM4A", "an M4A sound", AS_WAV),
    (0, b"PK\x03\x04\x14\0\x06\0", "an Office document", AS_TEXT),
    (0, b"\xD0\xCF\x11\xE0", "an Office document", AS_TEXT),
    (0, b"%PDF-", "a PDF document", AS_TEXT),
    (0, b"PK\x03\x04", "a zip", UNPACK),
    (0, b"7z\xBC\xAF", "a 7z archive", UNPACK),
    (0, b"Rar!", "a RAR archive", UNPACK),
    (0, b"\x1F\x8B", "a gzip archive", UNPACK),
    (0, b"\xFD7zXZ", "an xz archive", UNPACK),
    (0, b"<!DOCTYPE html", "a web page", "download the file itself"),
    (0, b"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"),
];

/// Such as `this is a JPEG picture: save it as a PNG`, for bytes that could not be read.
pub fn explain(bytes: &[u8]) -> Option<String> {
    let has =
        |offset: usize, mark: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    // Two letters alone may well start a text, so the header's reserved zeros are required too.
    if has(0, b"BM") && has(6, &[0; 4]) {
        return Some(format!("this is a BMP picture: {AS_PNG}"));
    }
    let (_, _, what, advice) = FORMATS.iter().find(|(offset, mark, ..)| has(*offset, mark))?;
    Some(format!("this is {what}: {advice}"))
}
