//! Which legacy encoding a file is in, when it does not say.
//!
//! A detector for web pages needs more text than two names, which is often all that a record has.
//! So it is overruled by an encoding under which more values end as ranks and results do, or
//! start as names do.

use chardetng::EncodingDetector;
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_8859_2, ISO_8859_4, ISO_8859_5, ISO_8859_13, KOI8_R,
    SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258,
};

use crate::frame::{Token, tokens};
use crate::names;
use crate::script::Letters;

const SAMPLE_BYTES: usize = 32 << 10;

/// With more foreign bytes than this, the detector knows better than a surname.
const FEW_BYTES: usize = 48;

const EAST_ASIAN: [&Encoding; 5] = [GBK, BIG5, SHIFT_JIS, EUC_KR, EUC_JP];

const OTHER_LATIN: [&Encoding; 7] =
    [ISO_8859_2, ISO_8859_4, ISO_8859_13, WINDOWS_1250, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258];

/// Ranks and results, as they end a value.
const ENDINGS: &[&str] =
    &["段]", "级]", "級]", "단]", "급]", "胜]", "勝]", "勝ち]", "승]", "目半]"];

// The first characters of common surnames.
const SIMPLIFIED: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁\
    蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金贾夏方邹熊白孟秦邱侯江尹薛雷龙黎史陶贺毛顾邵万钱\
    戴严孔常汤古柯时聂芮连辜檀柁芈党俞华朴童屠申";
const TRADITIONAL: &str = "王李張劉陳楊黃趙吳周徐孫馬朱胡郭何林羅高鄭梁謝宋唐許韓鄧馮曹彭曾蕭田董潘\
    袁蔡蔣余杜葉程魏蘇呂丁盧姚沈鍾姜崔陸范廖石金邱侯江賴洪莊簡施游詹古柯聶黑";
const KOREAN: &str = "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민\
    원변목나";
const JAPANESE: &str = "佐鈴高田伊渡山中小加吉松井木林斎清森池橋阿石前藤後近村遠青坂福太西岡三原大武依\
    趙張羽河結一芝本上仲呉宮梶橘安秀関";

/// From a little before the first foreign byte, since the detector weighs neighbours.
fn sample(bytes: &[u8]) -> &[u8] {
    let start = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16);
    &bytes[start..bytes.len().min(start + SAMPLE_BYTES)]
}

pub(crate) fn guess(bytes: &[u8]) -> &'static Encoding {
    let sample = sample(bytes);
    let mut detector = EncodingDetector::new();
    detector.feed(sample, sample.len() < SAMPLE_BYTES);

    let mut best = detector.guess(None, false);
    // With no CA the standard says Latin-1, so Latin text that can be that, is.
    if OTHER_LATIN.contains(&best) && !sample.iter().any(|byte| (0x80..0xA0).contains(byte)) {
        best = WINDOWS_1252;
    }
    // Hardly any Russian file is in ISO-8859-5, but a short Chinese name can pass for it.
    if best == ISO_8859_5 && !GBK.decode_without_bom_handling(sample).1 {
        best = GBK;
    }
    if (best == WINDOWS_1252 || OTHER_LATIN.contains(&best)) && is_garbled_latin(sample) {
        best = not_latin(sample);
    }
    let mut best_score = familiarity(bytes, best);
    for encoding in EAST_ASIAN.into_iter().chain([WINDOWS_1251, KOI8_R]) {
        let score = familiarity(bytes, encoding);
        if score > best_score {
            (best, best_score) = (encoding, score);
        }
    }
    best
}

/// Whether Latin-1 would give words with none but accented letters.
pub(crate) fn is_garbled_latin(bytes: &[u8]) -> bool {
    Letters::of(&WINDOWS_1252.decode_without_bom_handling(sample(bytes)).0).are_garbled()
}

/// Whether an encoding gives any name, rank or result.
pub(crate) fn is_familiar(bytes: &[u8], encoding: &'static Encoding) -> bool {
    familiarity(bytes, encoding) > 0
}

/// Small Cyrillic letters are from E0 up, where the two-byte encodings keep rare characters.
fn not_latin(sample: &[u8]) -> &'static Encoding {
    let from = |least: u8| sample.iter().filter(|&&byte| byte >= least).count();
    let is_cyrillic = from(0xE0) * 3 > from(0x80) * 2;
    let fits = |encoding: &&'static Encoding| !encoding.decode_without_bom_handling(sample).1;
    EAST_ASIAN.into_iter().find(fits).filter(|_| !is_cyrillic).unwrap_or(WINDOWS_1251)
}

fn familiarity(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let text = encoding.decode_without_bom_handling(sample(bytes)).0;
    let endings: usize = ENDINGS.iter().map(|ending| text.matches(ending).count()).sum();
    let is_short = bytes.iter().filter(|byte| !byte.is_ascii()).nth(FEW_BYTES).is_none();
    let players = if is_short { players(bytes, encoding) } else { 0 };
    (3 * endings + players).saturating_sub(2 * text.matches(char::REPLACEMENT_CHARACTER).count())
}

fn players(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let text = encoding.decode_without_bom_handling(bytes).0;
    let score = |(_, token)| match token {
        Token::Value { name, raw } if matches!(names::known(name), Some("PB" | "PW")) => {
            name_score(raw.trim_start(), encoding)
        }
        _ => 0,
    };
    tokens(&text).map(score).sum()
}

/// A capitalised word is seldom had by chance, so it counts for more than a surname.
fn name_score(name: &str, encoding: &'static Encoding) -> usize {
    let mut letters = name.chars().take_while(|letter| !letter.is_ascii());
    let Some(first) = letters.next() else { return 0 };
    let rest = letters.clone().count();
    if encoding.is_single_byte() {
        let is_word = rest >= 2 && first.is_uppercase() && letters.all(char::is_lowercase);
        return if is_word && first >= 'Ά' { 2 } else { 0 };
    }
    let surnames = [(GBK, SIMPLIFIED), (BIG5, TRADITIONAL), (EUC_KR, KOREAN)]
        .into_iter()
        .find_map(|(of, surnames)| (of == encoding).then_some(surnames))
        .unwrap_or(JAPANESE);
    // Chinese read as Korean mixes Hangul with Hanja.
    let is_hangul = |letter| ('가'..='힣').contains(&letter);
    let is_one_script = letters.all(|letter| is_hangul(letter) == is_hangul(first));
    usize::from(rest >= 1 && is_one_script && surnames.contains(first))
}
