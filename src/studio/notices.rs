//! Lines that tell what has just happened, and the cards that they are drawn on.

use super::editor::Spot;
use super::ui::{Area, Painter, Targets, theme, wrap};

const MOST_SHOWN: usize = 4;
const WIDEST: i32 = 96;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

impl Tone {
    pub fn colour(self) -> u32 {
        match self {
            Self::Plain => theme::BUILTIN,
            Self::Good => theme::GOOD,
            Self::Warning => theme::WARNING,
            Self::Bad => theme::ERROR,
        }
    }
}

/// A notice replaces the last one on its topic, unless that is `Other`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// How the running game stands to its files. Bad news of it stays until it is out of date.
    Edit,
    Hint,
    Other,
}

#[derive(Clone, Debug)]
pub struct Notice {
    pub topic: Topic,
    pub tone: Tone,
    pub text: String,
    /// The place that a click on it opens.
    pub spot: Option<Spot>,
}

impl Notice {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { topic: Topic::Other, tone, text: text.into(), spot: None }
    }

    pub fn hint(text: impl Into<String>) -> Self {
        Self { topic: Topic::Hint, ..Self::new(Tone::Plain, text) }
    }

    pub fn of_edit(tone: Tone, text: impl Into<String>, spot: Option<Spot>) -> Self {
        Self { topic: Topic::Edit, spot, ..Self::new(tone, text) }
    }

    /// In frames: long enough to read.
    fn lifetime(&self) -> u32 {
        let reading = 120 + 4 * self.text.len().min(200) as u32;
        match (self.topic, self.tone) {
            (Topic::Edit, Tone::Bad) => u32::MAX,
            (_, Tone::Bad | Tone::Warning) => 2 * reading,
            _ => reading,
        }
    }
}

#[derive(Default)]
pub struct Notices {
    /// Each with the frames that it has left.
    shown: Vec<(Notice, u32)>,
    targets: Targets<usize>,
}

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.shown.retain(|(old, _)| {
            old.text != notice.text && (old.topic != notice.topic || old.topic == Topic::Other)
        });
        if self.shown.len() == MOST_SHOWN {
            self.shown.remove(0);
        }
        let lifetime = notice.lifetime();
        self.shown.push((notice, lifetime));
    }

    pub fn remove(&mut self, topic: Topic) {
        self.shown.retain(|(notice, _)| notice.topic != topic);
    }

    /// Returns whether any has gone.
    pub fn tick(&mut self) -> bool {
        let before = self.shown.len();
        self.shown.retain_mut(|(_, left)| {
            *left -= 1;
            *left > 0
        });
        self.shown.len() < before
    }

    /// Takes away the notice at a point.
    pub fn take_at(&mut self, point: super::event::Point) -> Option<Notice> {
        let index = self.targets.at(point).filter(|&index| index < self.shown.len())?;
        Some(self.shown.remove(index).0)
    }

    /// From the bottom of the area upwards, newest lowest. The room used is taken off it.
    pub fn draw(&mut self, painter: &mut Painter, area: &mut Area) {
        self.targets.clear();
        for (index, (notice, _)) in self.shown.iter().enumerate().rev() {
            let lines = wrap(&notice.text, card_columns(painter, *area));
            let lines = &lines[..lines.len().min(12)];
            let width = lines.iter().map(|line| painter.text_width(line)).max().unwrap_or(0);
            let mut room = card(painter, area, (width, lines.len()), notice.tone);
            self.targets.add(room.inset(-painter.column, -painter.column / 2), index);
            for line in lines {
                painter.label(&mut room.cut_top(painter.line), line, theme::TEXT);
            }
        }
    }
}

/// How many columns of text a card in this area can hold.
pub fn card_columns(painter: &Painter, area: Area) -> usize {
    (area.width / painter.column - 5).clamp(1, WIDEST) as usize
}

/// Takes a card for so many pixels and lines of text off the area's bottom, and returns its inside.
pub fn card(
    painter: &mut Painter,
    area: &mut Area,
    (width, lines): (i32, usize),
    tone: Tone,
) -> Area {
    let gap = painter.column;
    area.cut_bottom(gap * 3 / 4);
    let row = area.cut_bottom(lines as i32 * painter.line + gap * 3 / 2);
    let mut card = Area { x: row.x + gap, width: width + 3 * gap, ..row };
    painter.card(card, theme::EDGE);
    painter.plate(card.cut_left(gap / 2), tone.colour());
    card.inset(gap, gap * 3 / 4)
}
