//! Reads the values of properties that are numbers.

/// Reads a decimal number, with a point or a comma, in ASCII or full-width characters.
pub(crate) fn number(text: &str) -> Option<f64> {
    let plain = |character| match character {
        '0'..='9' | '.' | '+' | '-' => Some(character),
        ',' | '．' | '，' => Some('.'),
        '−' | '－' => Some('-'),
        '０'..='９' => char::from_digit(u32::from(character) - u32::from('０'), 10),
        _ => None,
    };
    let digits: String = text.trim().chars().map(plain).collect::<Option<_>>()?;
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Reads a whole number, also when it is written as `19.0`.
pub(crate) fn integer(text: &str) -> Option<i64> {
    number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}
