//! A SPANIM or BGANIM as it is written, and the changes to the text that edit its keys.

use std::ops::Range;

use ropey::Rope;

use super::arguments::{Argument, WrittenCall, calls_in_line};
use crate::chips::animation::{Channel, MAX_KEYS};

/// New text for some places.
pub type Replacement = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct WrittenAnimation {
    /// The statement, whose first argument is the sprite or the layer.
    pub call: WrittenCall,
    pub channel: Channel,
    pub is_relative: bool,
    /// Each is a time, and then one value or two. There is at least one.
    pub keys: Vec<Vec<Argument>>,
    pub loops: Option<Argument>,
    /// The DATA statements that hold the count and the keys, if the statement names a label.
    data: Vec<WrittenCall>,
}

/// The SPANIM or BGANIM in a place's line: the last that starts before the place, or else the first.
pub fn animation_call_at(text: &Rope, place: usize) -> Option<WrittenCall> {
    let calls = calls_in_line(text, text.try_char_to_line(place).ok()?, &["SPANIM", "BGANIM"]);
    calls.iter().rfind(|call| call.start <= place).or(calls.first()).cloned()
}

impl WrittenAnimation {
    /// The error is a sentence that says why the keys cannot be shown.
    pub fn read(text: &Rope, call: WrittenCall) -> Result<Self, String> {
        let [_, target, rest @ ..] = &call.arguments[..] else {
            return Err("A target such as \"XY\" comes next, and then the keys.".into());
        };
        let (channel, is_relative) = match target.string() {
            Some(name) => Channel::from_target_name(name),
            None if target.base.is_none() => Channel::from_target_number(target.offset as i32),
            None => None,
        }
        .ok_or("The target must be written out, as \"XY\", \"I+\" or \"R\" are.")?;
        let width = 1 + channel.items();
        let label = rest.first().map(|first| first.string().unwrap_or(&first.text));
        let (data, numbers, loops) = match label.filter(|label| label.starts_with('@')) {
            Some(label) => {
                let (data, numbers) = read_data(text, label, width)?;
                (data, numbers, rest.get(1))
            }
            None if rest.len() < width || rest.len() % width > 1 => {
                let values = if width == 2 { "a value" } else { "two values" };
                return Err(format!(
                    "Each key is a time and {values}, written here or in DATA after a label. Keys in an array cannot be shown."
                ));
            }
            None => (Vec::new(), rest.to_vec(), rest.last().filter(|_| rest.len() % width == 1)),
        };
        let keys = Vec::from_iter(numbers.chunks_exact(width).map(<[Argument]>::to_vec));
        if keys.len() > MAX_KEYS {
            return Err(format!("An animation can have at most {MAX_KEYS} keys."));
        }
        Ok(Self { channel, is_relative, keys, loops: loops.cloned(), data, call })
    }

    pub fn is_of_sprite(&self) -> bool {
        self.call.name == "SPANIM"
    }

    pub fn repeats_for_ever(&self) -> bool {
        self.loops.as_ref().is_some_and(|loops| loops.text == "0")
    }

    pub fn toggle_repeating(&self) -> Vec<Replacement> {
        let arguments = &self.call.arguments;
        match &self.loops {
            Some(loops) if self.repeats_for_ever() => vec![removal(&self.call, loops, loops)],
            Some(loops) => vec![(loops.places.clone(), "0".into())],
            None => vec![insertion_after(&arguments[arguments.len() - 1], "0")],
        }
    }

    /// Adds a key after this one, with its time and with its values changed by so much.
    pub fn add_key(&self, index: usize, by: [f64; 2]) -> Vec<Replacement> {
        let key = &self.keys[index];
        let texts = key.iter().zip([0.0, by[0], by[1]]).map(|(argument, by)| argument.shifted(by));
        let added = insertion_after(&key[key.len() - 1], &Vec::from_iter(texts).join(","));
        self.recount(1.0).into_iter().chain([added]).collect()
    }

    pub fn remove_key(&self, index: usize) -> Vec<Replacement> {
        let mut replacements = Vec::from_iter(self.recount(-1.0));
        // In DATA, a key may run on from one statement to the next.
        for call in self.data.iter().chain([&self.call]) {
            let is_in_call =
                |it: &&Argument| call.arguments.iter().any(|own| own.places == it.places);
            let held = Vec::from_iter(self.keys[index].iter().filter(is_in_call));
            if let Some((first, last)) = held.first().zip(held.last()) {
                replacements.push(removal(call, first, last));
            }
        }
        replacements
    }

    fn recount(&self, by: f64) -> Option<Replacement> {
        let count = &self.data.first()?.arguments[0];
        Some((count.places.clone(), count.shifted(by)))
    }
}

fn insertion_after(argument: &Argument, text: &str) -> Replacement {
    (argument.places.end..argument.places.end, format!(",{text}"))
}

/// Takes a run of arguments out with one comma, or the whole statement if they are all that it has.
fn removal(call: &WrittenCall, first: &Argument, last: &Argument) -> Replacement {
    let before = call.arguments.iter().rfind(|it| it.places.start < first.places.start);
    let after = call.arguments.iter().find(|it| it.places.start > last.places.start);
    let places = match (before, after) {
        (Some(before), _) => before.places.end..last.places.end,
        (None, Some(after)) => first.places.start..after.places.start,
        (None, None) => call.start..last.places.end,
    };
    (places, String::new())
}

/// The DATA statements after a label, and the numbers that follow the count of keys in them.
fn read_data(
    text: &Rope,
    label: &str,
    width: usize,
) -> Result<(Vec<WrittenCall>, Vec<Argument>), String> {
    let is_in_name =
        |character: &char| character.is_ascii_alphanumeric() || "@_".contains(*character);
    let starts_with_label = |line: ropey::RopeSlice| {
        let name = line.chars().skip_while(|it| it.is_whitespace()).take_while(is_in_name);
        name.map(|it| it.to_ascii_uppercase()).eq(label.chars().map(|it| it.to_ascii_uppercase()))
    };
    let first_line = text.lines().position(starts_with_label);
    let first_line = first_line.ok_or(format!("No line of this file starts with {label:.40}."))?;
    let mut data = Vec::new();
    let mut items: Vec<Argument> = Vec::new();
    for line in first_line..text.len_lines() {
        for call in calls_in_line(text, line, &["DATA"]) {
            if !call.arguments.is_empty() {
                items.extend(call.arguments.iter().cloned());
                data.push(call);
            }
        }
        let Some((count, numbers)) = items.split_first() else { continue };
        if count.base.is_some() || !(1.0..=MAX_KEYS as f64).contains(&count.offset) {
            break;
        }
        if let Some(numbers) = numbers.get(..count.offset as usize * width) {
            return Ok((data, numbers.to_vec()));
        }
    }
    Err(format!("The DATA at {label:.40} must be a count from 1 to {MAX_KEYS}, and so many keys."))
}

/// Joins replacements that do not overlap into one, which reaches from the first to the last.
pub fn joined(text: &Rope, mut replacements: Vec<Replacement>) -> Replacement {
    replacements.sort_by_key(|(places, _)| places.start);
    let start = replacements.first().map_or(0, |(places, _)| places.start);
    let mut end = start;
    let mut joined = String::new();
    for (places, new) in replacements {
        joined.extend(text.slice(end..places.start).chunks());
        joined += &new;
        end = places.end;
    }
    (start..end, joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &Rope) -> Result<WrittenAnimation, String> {
        WrittenAnimation::read(text, animation_call_at(text, 0).unwrap())
    }

    fn edited(text: &str, edit: impl Fn(&WrittenAnimation) -> Vec<Replacement>) -> String {
        let mut text = Rope::from_str(text);
        let (places, new) = joined(&text, edit(&read(&text).unwrap()));
        text.remove(places.clone());
        text.insert(places.start, &new);
        text.into()
    }

    #[test]
    fn keys_in_the_statement_come_and_go() {
        let text = "SPANIM S,\"xy+\",-10,X,0, 5,1,2,3 'hop";
        assert_eq!(edited(text, |it| it.remove_key(0)), "SPANIM S,\"xy+\", 5,1,2,3 'hop");
        assert_eq!(
            edited(text, |it| it.add_key(0, [8.0, 0.0])),
            "SPANIM S,\"xy+\",-10,X,0,-10,X+8,0, 5,1,2,3 'hop"
        );
        assert_eq!(edited("BGANIM 0,4,1,2", |it| it.toggle_repeating()), "BGANIM 0,4,1,2,0");
        assert_eq!(edited("BGANIM 0,4,1,2,0", |it| it.toggle_repeating()), "BGANIM 0,4,1,2");
    }

    #[test]
    fn keys_in_data_keep_their_count() {
        let text = "SPANIM 0,\"I\",@W,0\n@WALK:DATA 9\n@w\nDATA 3,8\nDATA 500,8,501\nDATA 8,502";
        let data = |text: String| text.split_once("@w\n").unwrap().1.to_owned();
        assert_eq!(data(edited(text, |it| it.remove_key(0))), "DATA 2\nDATA 8,501\nDATA 8,502");
        assert_eq!(data(edited(text, |it| it.remove_key(2))), "DATA 2,8\nDATA 500,8,501\n");
        assert_eq!(
            data(edited(text, |it| it.add_key(2, [1.0, 0.0]))),
            "DATA 4,8\nDATA 500,8,501\nDATA 8,502,8,503"
        );
    }

    #[test]
    fn what_cannot_be_shown_is_explained() {
        for (text, words) in [
            ("SPANIM 0", "target"),
            ("SPANIM 0,T$,1,2", "written out"),
            ("SPANIM 0,\"XY\",KEYS,0", "array"),
            ("SPANIM 0,\"XY\",\"@A\"", "No line"),
            ("SPANIM 0,\"XY\",@A\n@A:DATA 2,1,2,3", "so many keys"),
        ] {
            assert!(read(&Rope::from_str(text)).unwrap_err().contains(words), "{text}");
        }
    }
}
