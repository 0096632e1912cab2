//! FORMAT$, which is a small part of C's `printf`.

use super::{Hardware, illegal};
use crate::basic::{Call, ErrorKind, Outcome, number, units};

/// The most that a width or a precision may be.
const WIDEST: usize = 1024;

/// What stands between `%` and its letter.
#[derive(Default)]
struct FormatSpec {
    aligns_left: bool,
    pads_with_zeros: bool,
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
}

pub fn format(_: &mut Hardware, call: &mut Call) -> Outcome {
    let mut rest = call.text(0)?;
    let mut result = Vec::new();
    let mut next = 1;
    let mut work = 32 + rest.len();
    while let Some(at) = rest.iter().position(|&unit| unit == u16::from(b'%')) {
        result.extend(&rest[..at]);
        rest = &rest[at + 1..];
        let field = FormatSpec::read(&mut rest)?;
        let letter = take_if(&mut rest, |_| true).map(|letter| letter.to_ascii_uppercase());
        let (sign, body) = match letter {
            Some(b'%') => {
                result.push(b'%'.into());
                continue;
            }
            Some(b'D' | b'X' | b'B' | b'F' | b'S') if next >= call.count() => {
                return Err(illegal("there are more % fields than values"));
            }
            Some(b'D') => field.signed(call.int(next)?.to_string()),
            Some(b'F') => {
                field.signed(number::fixed(call.real(next)?, field.precision.unwrap_or(6)))
            }
            Some(b'X') => ("", units(&format!("{:X}", call.int(next)?))),
            Some(b'B') => ("", units(&format!("{:b}", call.int(next)?))),
            Some(b'S') => ("", call.text(next)?.to_vec()),
            _ => {
                return Err(illegal("a % must be followed by D, X, B, F, S or %"));
            }
        };
        work += if letter == Some(b'F') { 200 + 64 * body.len() } else { 80 + body.len() / 4 };
        next += 1;
        field.write(sign, &body, &mut result);
        call.heap.check_room(2 * result.len())?;
    }
    result.extend(rest);
    call.charge(work);
    call.give_text(&result)
}

fn take_if(rest: &mut &[u16], test: impl Fn(&u8) -> bool) -> Option<u8> {
    let byte = u8::try_from(*rest.first()?).ok().filter(test)?;
    *rest = &rest[1..];
    Some(byte)
}

fn take_number(rest: &mut &[u16]) -> Outcome<usize> {
    let mut number = 0;
    while let Some(digit) = take_if(rest, u8::is_ascii_digit) {
        number = 10 * number + usize::from(digit - b'0');
        if number > WIDEST {
            let cause = format!("a width or precision may be up to {WIDEST}");
            return Err(ErrorKind::StringTooLong.because(cause));
        }
    }
    Ok(number)
}

impl FormatSpec {
    fn read(rest: &mut &[u16]) -> Outcome<FormatSpec> {
        let mut field = FormatSpec::default();
        while let Some(flag) = take_if(rest, |flag| b"-0+ ".contains(flag)) {
            match flag {
                b'-' => field.aligns_left = true,
                b'0' => field.pads_with_zeros = true,
                b'+' => field.plus = "+",
                _ if field.plus.is_empty() => field.plus = " ",
                _ => {}
            }
        }
        field.width = take_number(rest)?;
        if take_if(rest, |&point| point == b'.').is_some() {
            field.precision = Some(take_number(rest)?);
        }
        Ok(field)
    }

    fn signed(&self, number: String) -> (&'static str, Vec<u16>) {
        number
            .strip_prefix('-')
            .map_or_else(|| (self.plus, units(&number)), |digits| ("-", units(digits)))
    }

    fn write(&self, sign: &str, body: &[u16], result: &mut Vec<u16>) {
        let padding = self.width.saturating_sub(sign.len() + body.len());
        let (spaces_before, zeros, spaces_after) = match self {
            FormatSpec { aligns_left: true, .. } => (0, 0, padding),
            FormatSpec { pads_with_zeros: true, .. } => (0, padding, 0),
            _ => (padding, 0, 0),
        };
        result.resize(result.len() + spaces_before, b' '.into());
        result.extend(sign.encode_utf16());
        result.resize(result.len() + zeros, b'0'.into());
        result.extend(body);
        result.resize(result.len() + spaces_after, b' '.into());
    }
}
