//! Numbers as text, in both directions.

use super::value::Value;

/// The unit at `at` as an upper-case ASCII byte; 0 past the end, and 255 for what is not ASCII.
pub(super) fn upper_at(text: &[u16], at: usize) -> u8 {
    text.get(at).map_or(0, |&unit| u8::try_from(unit).map_or(255, |byte| byte.to_ascii_uppercase()))
}

fn digits_from(text: &[u16], start: usize, radix: u32) -> impl Iterator<Item = u32> {
    (start..).map_while(move |at| char::from(upper_at(text, at)).to_digit(radix))
}

/// Reads the unsigned literal that starts `text`, and gives its length. The value is `None` if it passes 32 bits.
pub(super) fn scan(text: &[u16]) -> Option<(Option<Value>, usize)> {
    let byte = |at| upper_at(text, at);
    let end_of_digits = |start| start + digits_from(text, start, 10).count();
    let accumulate = |start, radix| {
        digits_from(text, start, radix)
            .try_fold(0u32, |sum, digit| sum.checked_mul(radix)?.checked_add(digit))
    };
    if byte(0) == b'&' {
        let radix = match byte(1) {
            b'H' => 16,
            b'B' => 2,
            _ => return None,
        };
        let count = digits_from(text, 2, radix).count();
        return (count > 0)
            .then(|| (accumulate(2, radix).map(|bits| Value::int(bits as i32)), 2 + count));
    }
    let whole = end_of_digits(0);
    let mut end = if byte(whole) == b'.' { end_of_digits(whole + 1) } else { whole };
    if end == 0 {
        return None;
    }
    // After a bare point, an E starts the next token: `5.E2` is `5.` and `E2`.
    if byte(end) == b'E' && byte(end - 1) != b'.' {
        let digits = end + 1 + usize::from(matches!(byte(end + 1), b'+' | b'-'));
        if byte(digits).is_ascii_digit() {
            end = end_of_digits(digits);
        }
    }
    let marked_real = byte(end) == b'#';
    let small = accumulate(0, 10).and_then(|sum| i32::try_from(sum).ok());
    let value = match small {
        Some(int) if end == whole && !marked_real => Value::int(int),
        _ => String::from_utf16_lossy(&text[..end]).parse().unwrap_or(0.0).into(),
    };
    Some((Some(value), end + usize::from(marked_real)))
}

/// The number that `text` spells from end to end, spaces aside, as VAL and INPUT read it.
pub fn parse(text: &[u16]) -> Option<Value> {
    let is_not_space = |unit: &u16| !matches!(unit, 9 | 10 | 13 | 32);
    let text = &text[text.iter().position(is_not_space)?..=text.iter().rposition(is_not_space)?];
    let sign = upper_at(text, 0);
    let digits = &text[usize::from(matches!(sign, b'+' | b'-'))..];
    let value = scan(digits).filter(|&(_, len)| len == digits.len())?.0?;
    Some(match sign {
        b'-' if value.is_int() => Value::int(value.raw_int().wrapping_neg()),
        b'-' if digits == super::units("2147483648") => Value::int(i32::MIN),
        b'-' => (-value.raw_real()).into(),
        _ => value,
    })
}

/// C's `%.*f`.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.is_nan() { "nan".into() } else { format!("{value:.decimals$}") }
}

fn without_trailing_zeros(mut text: String) -> String {
    if text.contains('.') {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    text
}

/// The number as an Integer, if it is one, or is a whole Real whose size is below `limit`.
fn whole_below(value: Value, limit: f64) -> Option<i32> {
    let int = value.to_int()?;
    (value.is_int() || Value::from(f64::from(int)) == value && value.raw_real().abs() < limit)
        .then_some(int)
}

/// A number as PRINT writes it: up to 8 decimals, never an exponent.
pub fn printed(value: Value) -> String {
    match whole_below(value, f64::INFINITY) {
        Some(int) => int.to_string(),
        None => without_trailing_zeros(fixed(value.raw_real(), 8)),
    }
}

/// A number as STR$ writes it, which for a Real is C's `%g`.
pub fn general(value: Value) -> String {
    if let Some(int) = whole_below(value, 1e6) {
        return int.to_string();
    }
    let real = value.raw_real();
    let scientific = format!("{real:.5e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return fixed(real, 0) };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..=5 => without_trailing_zeros(fixed(real, (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", without_trailing_zeros(mantissa.into())),
    }
}
