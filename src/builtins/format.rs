//! FORMAT$, which is a small part of C's `printf`.

use super::Hardware;
use crate::basic::{Call, ErrorKind, Outcome, number, units};

/// The most that a width or a precision may be.
const WIDEST: usize = 1024;

/// What stands between `%` and its letter.
#[derive(Default)]
struct Field {
    aligns_left: bool,
    pads_with_zeros: bool,
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
}

pub fn format(_: &mut Hardware, call: &mut Call) -> Outcome {
    let mut rest = call.text(0)?;
    let (mut result, mut next, mut work) = (Vec::new(), 1, 32 + rest.len());
    while let Some(at) = rest.iter().position(|&unit| unit == u16::from(b'%')) {
        result.extend(&rest[..at]);
        rest = &rest[at + 1..];
        let field = Field::read(&mut rest)?;
        let letter = take_if(&mut rest, |_| true).map(|letter| letter.to_ascii_uppercase());
        let (sign, body) = match letter {
            Some(b'%') => {
                result.push(b'%'.into());
                continue;
            }
            Some(b'D' | b'X' | b'B' | b'F' | b'S') if next >= call.count() => {
                return Err(
                    ErrorKind::IllegalFunctionCall.because("there are more % fields than values")
                );
            }
            Some(b'D') => field.signed(call.int(next)?.to_string()),
            Some(b'F') => {
                field.signed(number::fixed(call.real(next)?, field.precision.unwrap_or(6)))
            }
            Some(b'X') => ("", units(&format!("{:X}", call.int(next)?))),
            Some(b'B') => ("", units(&format!("{:b}", call.int(next)?))),
            Some(b'S') => ("", call.text(next)?.to_vec()),
            _ => {
                return Err(ErrorKind::IllegalFunctionCall
                    .because("a % must be followed by D, X, B, F, S or %"));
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
    let digits = std::iter::from_fn(|| take_if(rest, u8::is_ascii_digit));
    let number = digits.fold(0usize, |number, digit| {
        number.saturating_mul(10).saturating_add((digit - b'0').into())
    });
    let too_wide =
        || ErrorKind::StringTooLong.because(format!("a width or precision may be up to {WIDEST}"));
    Some(number).filter(|&number| number <= WIDEST).ok_or_else(too_wide)
}

impl Field {
    fn read(rest: &mut &[u16]) -> Outcome<Field> {
        let mut field = Field::default();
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
        field.precision =
            take_if(rest, |&point| point == b'.').map(|_| take_number(rest)).transpose()?;
        Ok(field)
    }

    fn signed(&self, number: String) -> (&'static str, Vec<u16>) {
        number
            .strip_prefix('-')
            .map_or_else(|| (self.plus, units(&number)), |digits| ("-", units(digits)))
    }

    fn write(&self, sign: &str, body: &[u16], result: &mut Vec<u16>) {
        let padding = self.width.saturating_sub(sign.len() + body.len());
        let pad = |with: u8, is_here: bool| {
            std::iter::repeat_n(u16::from(with), if is_here { padding } else { 0 })
        };
        result.extend(pad(b' ', !self.aligns_left && !self.pads_with_zeros));
        result.extend(sign.encode_utf16());
        result.extend(pad(b'0', !self.aligns_left && self.pads_with_zeros));
        result.extend(body);
        result.extend(pad(b' ', self.aligns_left));
    }
}
