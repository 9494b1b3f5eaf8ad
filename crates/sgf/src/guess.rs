//! Which legacy encoding a file is in, when it does not say.
//!
//! A detector for web pages needs more text than two names, which is often all that a record has.
//! So it is overruled by an encoding under which more values end as ranks and results do.

use chardetng::EncodingDetector;
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_8859_2, ISO_8859_4, ISO_8859_5, ISO_8859_13,
    SHIFT_JIS, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258,
};

const SAMPLE_BYTES: usize = 32 << 10;

const OTHER_LATIN: [&Encoding; 7] =
    [ISO_8859_2, ISO_8859_4, ISO_8859_13, WINDOWS_1250, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258];

/// Ranks and results, as they end a value.
const ENDINGS: &[&str] =
    &["段]", "级]", "級]", "단]", "급]", "胜]", "勝]", "勝ち]", "승]", "目半]"];

pub(crate) fn guess(bytes: &[u8]) -> &'static Encoding {
    // From a little before the first foreign byte, since the detector weighs neighbours.
    let start = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16);
    let end = bytes.len().min(start + SAMPLE_BYTES);
    let sample = &bytes[start..end];
    let mut detector = EncodingDetector::new();
    detector.feed(sample, end == bytes.len());

    let mut best = detector.guess(None, false);
    // With no CA the standard says Latin-1, so Latin text that can be that, is.
    if OTHER_LATIN.contains(&best) && !sample.iter().any(|byte| (0x80..0xA0).contains(byte)) {
        best = WINDOWS_1252;
    }
    // Hardly any Russian file is in ISO-8859-5, but a short Chinese name can pass for it.
    if best == ISO_8859_5 && !GBK.decode_without_bom_handling(sample).1 {
        best = GBK;
    }
    let mut best_score = familiarity(sample, best);
    for encoding in [GBK, BIG5, SHIFT_JIS, EUC_KR, EUC_JP] {
        let score = familiarity(sample, encoding);
        if score > best_score {
            (best, best_score) = (encoding, score);
        }
    }
    best
}

fn familiarity(sample: &[u8], encoding: &'static Encoding) -> usize {
    let text = encoding.decode_without_bom_handling(sample).0;
    let endings: usize = ENDINGS.iter().map(|ending| text.matches(ending).count()).sum();
    (2 * endings).saturating_sub(text.matches(char::REPLACEMENT_CHARACTER).count())
}
