//! Expands the ranges of `templates.txt`, whose head describes the format.

use super::ArtFile;

const COUNT: usize = 4096;
const FIRST_TWIN: usize = 2048;
const WALK: &str = "a b a c d e d e' a' b' a' c' f g f g' h h h' h'";
const MIRRORED: u16 = 9;
/// The attributes of a shown sprite in each quarter turn.
const TURNS: [u16; 4] = [1, 3, 5, 7];

/// U, V, width, height, home X, home Y, attribute.
type TemplateRow = [u16; 7];
type SheetRect = [u16; 4];

pub fn compile(file: &ArtFile) -> Result<Vec<TemplateRow>, String> {
    // Unused numbers show the first picture.
    let mut table = vec![[0, 0, 16, 16, 0, 0, 1]; FIRST_TWIN];
    table.resize(COUNT, [0, 0, 16, 16, 8, 15, 1]);
    let mut next_twin = FIRST_TWIN;
    for (line, text) in file.lines() {
        add_range(&mut table, &mut next_twin, text)
            .ok_or_else(|| file.error(line, "expected FIRST CELLS [: ORDER] [= HOMES]"))?;
    }
    Ok(table)
}

fn add_range(table: &mut [TemplateRow], next_twin: &mut usize, text: &str) -> Option<()> {
    let (text, homes) = text.split_once('=').unwrap_or((text, ""));
    let (text, order) = text.split_once(':').unwrap_or((text, ""));
    let (first, cells) = text.split_once(' ')?;
    let homes = repeats(homes)?;
    let mut homes = homes.iter().cycle();
    for (number, ([u, v, w, h], attribute)) in
        (first.parse().ok()?..).zip(frames(&parse_cells(cells)?, order.trim())?)
    {
        *table.get_mut(number)? = [u, v, w, h, 0, 0, attribute];
        let [x, y] = match homes.next() {
            None => continue,
            Some(("foot", _)) => [w / 2, h - 1],
            Some(("centre", _)) => [w / 2, h / 2],
            Some((point, _)) => numbers(point)?.try_into().ok()?,
        };
        let homed =
            if number < FIRST_TWIN { std::mem::replace(next_twin, *next_twin + 1) } else { number };
        *table.get_mut(homed)? = [u, v, w, h, x, y, attribute];
    }
    Some(())
}

/// Each word as often as its `*N` says, with the number of the copy.
fn repeats(text: &str) -> Option<Vec<(&str, u16)>> {
    let mut copies = Vec::new();
    for word in text.split_whitespace() {
        let (word, count) = word.split_once('*').unwrap_or((word, "1"));
        copies.extend((0..count.parse().ok()?).map(|copy| (word, copy)));
    }
    Some(copies)
}

fn numbers(word: &str) -> Option<Vec<u16>> {
    word.split([',', 'x']).map(|number| number.parse::<u16>().ok()).collect()
}

fn parse_cells(text: &str) -> Option<Vec<SheetRect>> {
    let cell = |(word, copy): (&str, u16)| match numbers(word)?[..] {
        [u, v] => Some([u + copy * 16, v, 16, 16]),
        [u, v, w, h] => Some([u + copy * w, v, w, h]),
        _ => None,
    };
    repeats(text)?.into_iter().map(cell).collect()
}

/// The cell and attribute of each number.
fn frames(cells: &[SheetRect], order: &str) -> Option<Vec<(SheetRect, u16)>> {
    let frame = |entry: &str| {
        let cell = *cells.get(usize::from(entry.as_bytes()[0].checked_sub(b'a')?))?;
        match entry.get(1..)? {
            "" => Some((cell, 1)),
            "'" => Some((cell, MIRRORED)),
            attribute => Some((cell, attribute.parse().ok()?)),
        }
    };
    match order {
        "" => Some(cells.iter().map(|&cell| (cell, 1)).collect()),
        "turns" => Some(cells.iter().flat_map(|&cell| TURNS.map(|turn| (cell, turn))).collect()),
        "walk" => frames(cells, WALK),
        _ => order.split_whitespace().map(frame).collect(),
    }
}
