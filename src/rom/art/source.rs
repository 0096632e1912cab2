//! Splits an art file into pieces and their steps.

use super::SHEET_SIDE;
use super::image::IntPair;
use super::words::Words;

const TILE: i32 = 16;

pub struct ArtFile {
    /// Relative to `src/rom`, such as `sprites/food.art`.
    pub path: String,
    pub text: String,
}

impl ArtFile {
    pub(super) fn stem(&self) -> &str {
        self.path.trim_end_matches(".art")
    }

    pub(super) fn folder(&self) -> &str {
        self.path.split_once('/').map_or("", |(folder, _)| folder)
    }

    pub(super) fn error(&self, line: usize, message: &str) -> String {
        format!("src/rom/{}:{line}: {message}", self.path)
    }

    /// Numbered lines, less comments and blank ones.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let code = self.text.lines().map(|line| line.split('#').next().unwrap_or(line).trim_end());
        (1..).zip(code).filter(|(_, line)| !line.is_empty())
    }
}

#[derive(Clone)]
pub struct Piece<'a> {
    pub file: &'a ArtFile,
    pub line: usize,
    pub name: &'a str,
    pub size: IntPair,
    pub place: Option<IntPair>,
    pub steps: Vec<ArtStep<'a>>,
}

#[derive(Clone)]
pub struct ArtStep<'a> {
    pub line: usize,
    pub text: &'a str,
    pub rows: Vec<&'a str>,
}

pub fn parse(file: &ArtFile) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (line, text) in file.lines() {
        let mut parts = text.split(';').map(str::trim);
        if !text.starts_with([' ', '\t', '|']) {
            let head = parts.next().unwrap_or_default();
            pieces.push(header(file, line, head).map_err(|message| file.error(line, &message))?);
        }
        let unnamed = || file.error(line, "a piece's name must come first");
        let steps = &mut pieces.last_mut().ok_or_else(unnamed)?.steps;
        for text in parts {
            let Some(rows) = text.strip_prefix('|') else {
                steps.push(ArtStep { line, text, rows: Vec::new() });
                continue;
            };
            let rows = rows.split('|').map(str::trim);
            match steps.last_mut() {
                Some(step) if Words::new(step.text).take("grid") => step.rows.extend(rows),
                _ => steps.push(ArtStep { line, text: "grid", rows: rows.collect() }),
            }
        }
    }
    Ok(pieces)
}

/// `NAME [WxH] [at U,V | tile N]`
fn header<'a>(file: &'a ArtFile, line: usize, text: &'a str) -> Result<Piece<'a>, String> {
    let mut words = Words::new(text);
    let name = words.word("a piece's name")?;
    let size = if words.at_number() { words.size()? } else { (TILE, TILE) };
    let place = if words.take("at") {
        Some(words.point()?)
    } else if words.take("tile") {
        let tile = words.number()?;
        let columns = SHEET_SIDE / TILE;
        Some((tile % columns * TILE, tile / columns * TILE))
    } else {
        None
    };
    if !words.is_empty() {
        return Err("expected `NAME [WxH] [at U,V | tile N]`; steps are indented".into());
    }
    Ok(Piece { file, line, name, size, place, steps: Vec::new() })
}
