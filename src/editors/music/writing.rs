//! Writes a part as MML for people to read: a bar to a line, each of which names its octave.

use std::collections::{BTreeMap, BTreeSet};

use super::names::NOTE_NAMES;
use super::part::{Mark, Part};
use super::{BAR, BEAT, Score};
use crate::chips::sound::TimedNote;

/// The usual lengths and those of triplets, in ticks, longest first.
const PLAIN_TICKS: [u32; 7] = [192, 96, 48, 24, 12, 6, 3];
const TRIPLET_TICKS: [u32; 7] = [64, 32, 16, 8, 4, 2, 1];
const SILENT_BARS_A_LINE: u32 = 8;

/// A note or rest that one length can name.
struct Piece {
    start: u32,
    ticks: u32,
    note: Option<TimedNote>,
}

/// What follows the channel's number. It ends in a command, or in a comment and its line end.
pub fn write(part: &Part) -> String {
    let pieces = pieces(part);
    let mut writer = Writer {
        text: String::new(),
        is_line_over: false,
        octave: None,
        velocity: 127,
        usual_ticks: commonest_ticks(&pieces),
    };
    let mut marks = part.marks.iter().peekable();
    let is_setting = |it: &&(u32, Mark)| matches!(it, (0, Mark::Set(..) | Mark::Command(_)));
    while let Some((_, mark)) = marks.next_if(is_setting) {
        writer.mark(mark);
    }
    if part.gate_eighths != 8 {
        writer.word(&format!("Q{}", part.gate_eighths));
    }
    writer.word(&format!("L{}", length_name(writer.usual_ticks)));
    writer.is_line_over = true;

    let is_silent_bar = |piece: &Piece| piece.note.is_none() && piece.ticks == BAR;
    let mut previous: Option<&Piece> = None;
    for piece in &pieces {
        let starts_bar = previous.is_none_or(|previous| previous.start / BAR < piece.start / BAR);
        let shares_line = previous.is_some_and(is_silent_bar)
            && is_silent_bar(piece)
            && !piece.start.is_multiple_of(SILENT_BARS_A_LINE * BAR);
        writer.is_line_over |= starts_bar && !shares_line;
        while let Some((_, mark)) = marks.next_if(|(tick, _)| *tick <= piece.start) {
            writer.mark(mark);
        }
        writer.piece(piece);
        previous = Some(piece);
    }
    for (_, mark) in marks {
        writer.mark(mark);
    }
    if part.loop_start().is_some() {
        writer.start_line();
        writer.text.push(']');
    }
    writer.text
}

/// Notes as one line of MML, starting with the first of them, for the clipboard.
pub fn notes_to_mml(notes: &[TimedNote]) -> String {
    let first = notes.first().map_or(0, |note| note.start);
    let notes: Vec<_> =
        notes.iter().map(|it| TimedNote { start: it.start - first, ..*it }).collect();
    let length = notes.last().map_or(0, |note| note.end());
    Vec::from_iter(write(&Part { notes, length, ..Part::default() }).split_whitespace()).join(" ")
}

/// The notes of the first channel that has any. Text that is not MML has none.
pub fn notes_from_mml(text: &str) -> Vec<TimedNote> {
    let channels = Score::read(text).map_or(Vec::new(), |score| score.channels);
    let mut notes = channels.iter().map(|channel| channel.notes());
    notes.find(|notes| !notes.is_empty()).unwrap_or_default().to_vec()
}

/// Cuts the part at each bar line, note and mark, and then into lengths that have names.
fn pieces(part: &Part) -> Vec<Piece> {
    let note_at = |tick: u32| {
        let next = part.notes.get(part.notes.partition_point(|note| note.end() <= tick));
        next.filter(|note| note.start <= tick).copied()
    };
    let mut cuts: BTreeSet<u32> = (0..part.length).step_by(BAR as usize).collect();
    if part.gate_eighths != 8 {
        // `Q` shortens only the last of tied notes, so a tie at a bar line would be heard.
        cuts.retain(|&cut| note_at(cut).is_none());
    }
    cuts.insert(part.length);
    cuts.extend(part.notes.iter().flat_map(|note| [note.start, note.end()]));
    cuts.extend(part.marks.iter().map(|&(tick, _)| tick));

    let mut pieces = Vec::new();
    let mut start = 0;
    for cut in cuts {
        let note = note_at(start);
        while start < cut {
            let ticks = first_length(start, cut - start);
            pieces.push(Piece { start, ticks, note });
            start += ticks;
        }
    }
    pieces
}

/// The first piece of some ticks. Where they need several, each starts on a beat of its own length.
fn first_length(start: u32, ticks: u32) -> u32 {
    let lengths = if ticks.is_multiple_of(3) { PLAIN_TICKS } else { TRIPLET_TICKS };
    if is_dotted(ticks) || lengths.contains(&ticks) {
        return ticks;
    }
    let mut fitting = lengths.into_iter().filter(|&length| length <= ticks);
    let on_its_beat = fitting.clone().find(|&length| start.is_multiple_of(length));
    on_its_beat.or(fitting.next()).unwrap_or(1)
}

fn is_dotted(ticks: u32) -> bool {
    ticks.is_multiple_of(3) && PLAIN_TICKS.contains(&(ticks / 3 * 2))
}

fn length_name(ticks: u32) -> String {
    if is_dotted(ticks) { format!("{}.", BAR / (ticks / 3 * 2)) } else { (BAR / ticks).to_string() }
}

/// The length for `L`: the one that most notes have, or most rests if there are no notes.
fn commonest_ticks(pieces: &[Piece]) -> u32 {
    let mut counts = BTreeMap::<u32, (usize, usize)>::new();
    for piece in pieces.iter().filter(|piece| !is_dotted(piece.ticks)) {
        let (notes, rests) = counts.entry(piece.ticks).or_default();
        *if piece.note.is_some() { notes } else { rests } += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(BEAT, |(ticks, _)| ticks)
}

struct Writer {
    text: String,
    /// Whether the next command starts a line.
    is_line_over: bool,
    /// None until the line has named one.
    octave: Option<i32>,
    velocity: u8,
    usual_ticks: u32,
}

impl Writer {
    fn piece(&mut self, piece: &Piece) {
        let is_usual = piece.ticks == self.usual_ticks;
        let length = if is_usual { String::new() } else { length_name(piece.ticks) };
        let Some(note) = piece.note else { return self.word(&format!("R{length}")) };
        if note.velocity != self.velocity {
            self.velocity = note.velocity;
            self.word(&format!("V{}", note.velocity));
        }
        let shift = self.go_to_octave(i32::from(note.key) / 12 - 1);
        let name = NOTE_NAMES[usize::from(note.key % 12)];
        let tie = if piece.start + piece.ticks < note.end() { "&" } else { "" };
        self.word(&format!("{shift}{name}{length}{tie}"));
    }

    /// Writes an `O` if one is needed, and gives the sign that must still precede the note.
    fn go_to_octave(&mut self, octave: i32) -> &'static str {
        let near = self.octave.filter(|from| from.abs_diff(octave) <= 1 && !self.is_line_over);
        // `O` cannot name the octaves of the lowest and the highest keys.
        let from = near.unwrap_or(octave.clamp(0, 8));
        if near.is_none() {
            self.word(&format!("O{from}"));
        }
        self.octave = Some(octave);
        match octave - from {
            0 => "",
            1 => "<",
            _ => ">",
        }
    }

    fn mark(&mut self, mark: &Mark) {
        match mark {
            Mark::Set(setting, value) => self.word(&format!("{}{value}", setting.command())),
            Mark::Command(command) => self.word(command),
            Mark::Comment { text, has_own_line } => {
                self.is_line_over = *has_own_line || self.text.ends_with('\n');
                self.word(text);
                self.text.push('\n');
                self.is_line_over = true;
            }
            Mark::LoopStart => {
                self.start_line();
                self.text.push('[');
                self.is_line_over = true;
            }
        }
    }

    fn word(&mut self, word: &str) {
        if std::mem::take(&mut self.is_line_over) {
            self.start_line();
            self.text.push(' ');
        }
        self.text.push(' ');
        self.text.push_str(word);
    }

    fn start_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.octave = None;
    }
}
