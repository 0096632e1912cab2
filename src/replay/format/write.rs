//! Writing a replay, afresh or into the text of an older one.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use super::words::{name, quote};
use super::{Action, CLOCK, Cue, Directive, Replay, Setting, VERSION, saved};
use crate::basic::{CR, LF};
use crate::chips::input::BUTTONS;
use crate::machine::Budgets;

/// The text of `old`, with the directives for which `is_stale` holds replaced by `fresh`, which is
/// in order. Every other line, every comment and every line that stays the same keeps its bytes.
pub fn rewrite(old: &Replay, is_stale: impl Fn(&Directive) -> bool, fresh: &[Directive]) -> String {
    let successors = successors(old, &is_stale, fresh);
    let mut is_placed = vec![false; fresh.len()];
    for &index in successors.iter().flatten() {
        is_placed[index] = true;
    }
    let unplaced = fresh.iter().zip(is_placed).filter(|(_, placed)| !placed);
    let mut unplaced = unplaced.map(|(directive, _)| directive).peekable();

    let first_line = old.lines.first().map_or("", |line| &line.text);
    let line_end = ["\r\n", "\r"].into_iter().find(|end| first_line.ends_with(end)).unwrap_or("\n");
    let mut text = String::from(if old.byte_order_mark { "\u{feff}" } else { "" });
    let mut has_cue = !old.lines.is_empty();
    // Comments belong to the line below them, so new lines go above.
    let mut comments = String::new();
    let mut insert_before = |text: &mut String, place: SortKey| {
        while let Some(directive) = unplaced.next_if(|new| new.place() < place) {
            let starts_cues = !has_cue && matches!(directive, Directive::Cue(_));
            has_cue |= starts_cues;
            if starts_cues || !(text.is_empty() || text.ends_with(['\n', '\r'])) {
                text.push_str(line_end);
            }
            text.push_str(&format!("{directive}{line_end}"));
        }
    };
    for (line, successor) in old.lines.iter().zip(successors) {
        let Some(directive) = &line.directive else {
            comments.push_str(&line.text);
            continue;
        };
        insert_before(&mut text, directive.place());
        text.extend(comments.drain(..));
        let comment = &line.text[line.directive_length..];
        match successor.map(|index| &fresh[index]) {
            Some(new) if new != directive => text.push_str(&format!("{new}{comment}")),
            None if is_stale(directive) => text.push_str(comment.trim_start()),
            _ => text.push_str(&line.text),
        }
    }
    insert_before(&mut text, (u64::MAX, u8::MAX));
    text + &comments
}

/// For each old line, the index of the fresh directive that takes it over.
fn successors(
    old: &Replay,
    is_stale: impl Fn(&Directive) -> bool,
    fresh: &[Directive],
) -> Vec<Option<usize>> {
    let key = |directive: &Directive| match directive {
        Directive::Cue(cue) => (cue.first, cue.action.keyword().to_owned()),
        other => (0, other.unique_key().unwrap_or_default()),
    };
    let mut waiting = BTreeMap::<_, VecDeque<usize>>::new();
    for (index, directive) in fresh.iter().enumerate() {
        waiting.entry(key(directive)).or_default().push_back(index);
    }
    let stale = old.lines.iter().map(|line| line.directive.as_ref().filter(|old| is_stale(old)));
    let mut successors = Vec::new();
    for directive in stale {
        let candidates = directive.and_then(|directive| waiting.get_mut(&key(directive)));
        successors.push(candidates.and_then(VecDeque::pop_front));
    }
    successors
}

/// A frame, and a rank among the lines of that frame.
type SortKey = (u64, u8);

impl Directive {
    /// Where the recorder puts such a line.
    pub fn place(&self) -> SortKey {
        match self {
            Self::Format(_) => (0, 0),
            Self::Setting(_) => (0, 1),
            Self::Cue(Cue { first, action, .. }) => match action {
                _ if action.is_input() => (*first, 2),
                Action::Do(_) => (*first, 3),
                Action::Check { .. } => (*first, 5),
                Action::End => (*first, 6),
                _ => (*first, 4),
            },
        }
    }

    /// What this directive sets, if a replay may set that only once.
    pub(super) fn unique_key(&self) -> Option<String> {
        match self {
            Self::Setting(Setting::Saved(name, _)) => Some(format!("saved {name}")),
            Self::Setting(Setting::Read { path, .. }) => Some(format!("read {path}")),
            Self::Setting(Setting::Slot(slot, _)) => Some(format!("slot {slot}")),
            Self::Setting(setting) => Some(setting.keyword().to_owned()),
            Self::Cue(Cue { action: Action::End, .. }) => Some("end".to_owned()),
            _ => None,
        }
    }
}

impl Setting {
    fn keyword(&self) -> &'static str {
        self.into()
    }
}

impl Action {
    fn keyword(&self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for Directive {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Format(Budgets::Version1) => write!(out, "egao-replay 1"),
            Self::Format(Budgets::Current) => write!(out, "egao-replay {VERSION}"),
            Self::Setting(setting) => write!(out, "{setting}"),
            Self::Cue(Cue { first, last, action }) if first == last => {
                write!(out, "{first} {action}")
            }
            Self::Cue(Cue { first, last, action }) => write!(out, "{first}..{last} {action}"),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ", self.keyword())?;
        match self {
            Self::Cart(file) | Self::Entry(file) => out.write_str(&name(file)),
            Self::Slot(slot, file) => write!(out, "{slot} {}", name(file)),
            Self::Seed(seed) => write!(out, "{seed}"),
            Self::Clock(clock) => write!(out, "{}", clock.format(CLOCK)),
            Self::Speed(speed) => write!(out, "{speed}"),
            Self::AskDialogs(ask) => out.write_str(if *ask { "ask" } else { "yes" }),
            Self::Checks(on) => out.write_str(if *on { "on" } else { "off" }),
            Self::Recorded { version, cart } => write!(out, "egao={version} cart={cart:08x}"),
            Self::Read { path, hash } => {
                write!(out, "{} hash={hash:08x}", quote(path.encode_utf16()))
            }
            Self::Saved(name, file) => out.write_str(&saved::write(name, file.as_ref())),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.keyword())?;
        match self {
            Self::Buttons(held) => (BUTTONS.iter().filter(|(_, bit)| held & bit != 0))
                .try_for_each(|(name, _)| write!(out, " {name}")),
            Self::Stick(x, y) | Self::StickEx(x, y) => write!(out, " {x} {y}"),
            Self::Touch(Some((x, y))) => write!(out, " {x} {y}"),
            Self::Touch(None) | Self::End => Ok(()),
            Self::Type(typed) => {
                let units = typed.iter().map(|&unit| if unit == CR { LF } else { unit });
                write!(out, " {}", quote(units))
            }
            Self::ExpectText(text) => write!(out, " {}", quote(text.encode_utf16())),
            Self::Do(basic)
            | Self::Expect(basic)
            | Self::ExpectEver(basic)
            | Self::ExpectAlways(basic) => {
                // A string that the line's end closes would lose its trailing spaces.
                let open_string = basic.matches('"').count() % 2 == 1;
                write!(out, " {basic}{}", if open_string { "\"" } else { "" })
            }
            Self::Check { hashes, png } => {
                write!(out, " picture={:08x} notes={:08x}", hashes.picture, hashes.notes)?;
                out.write_str(if *png { " png" } else { "" })
            }
        }
    }
}
