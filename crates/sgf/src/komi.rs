//! Komi, which Chinese sources count in stones (two points each) and Fox in hundredths.

use hoshi_go::HalfPoints;

use crate::number::number;

const MOST_POINTS: f64 = 1000.0;

/// Which program wrote a file, as far as its komi depends on it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    /// Always writes points.
    Hoshi,
    Fox,
    Other,
}

/// The komi in points, and whether that took a change of unit.
pub(crate) fn read(text: &str, writer: Writer) -> Option<(HalfPoints, bool)> {
    let written = number(text).or_else(|| with_unit(text))?;
    let hundredths = (written.fract() == 0.0).then_some(written.abs() as u32);
    let points = match (writer, hundredths) {
        (Writer::Hoshi, _) => written,
        // These are no one's komi in points, so they are known after an editor has replaced AP.
        (_, Some(275 | 325 | 375)) | (Writer::Fox, Some(25 | 350)) => written / 50.0,
        (_, Some(450 | 550 | 650 | 700 | 750)) | (Writer::Fox, Some(50)) => written / 100.0,
        // It could be hundredths of either unit.
        (Writer::Fox, Some(100..)) => return None,
        _ if [2.25, 2.75, 3.25, 3.75].contains(&written.abs()) => written * 2.0,
        _ => written,
    };
    let komi = HalfPoints::from_f64(points).filter(|_| points.abs() <= MOST_POINTS)?;
    Some((komi, points != written))
}

/// Points spelt out: `6.5 points`, `6目半`, `6집반`.
fn with_unit(text: &str) -> Option<f64> {
    let without = |units: &[&str]| units.iter().find_map(|unit| number(text.strip_suffix(unit)?));
    let half_more = without(&["目半", "집반", "½"]).map(|whole| whole + 0.5_f64.copysign(whole));
    half_more.or_else(|| without(&["points", "pts", "目", "집"]))
}
