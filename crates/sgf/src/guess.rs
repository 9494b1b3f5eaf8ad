//! Which legacy encoding a file is in, when it does not say.

use chardetng::EncodingDetector;
use encoding_rs::Encoding;

const SAMPLE_BYTES: usize = 32 << 10;

pub(crate) fn guess(bytes: &[u8]) -> &'static Encoding {
    let start = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16);
    let end = bytes.len().min(start + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new();
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, false)
}
