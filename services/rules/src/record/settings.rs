//! The rules and settings to judge a file by.

use hoshi_go::{Compensation, HalfPoints, Preset, Repetition, Rules, Settings, SettingsError};
use hoshi_proto::v1::RecordInfo;
use hoshi_sgf::Record;

/// Gives a record the `chosen` rules, or leaves it its own. One that names none gets simple ko,
/// which every ruleset enforces.
pub fn choose_rules(record: &mut Record, chosen: Option<(Preset, Rules)>) -> Rules {
    let (preset, rules) = chosen.or(record.preset.zip(record.rules)).unwrap_or_else(|| {
        let mut rules = Preset::default().rules();
        rules.repetition = Repetition::SimpleKo;
        (Preset::default(), rules)
    });
    (record.preset, record.rules) = (Some(preset), Some(rules));
    rules
}

/// The settings to count a record by, even one with a handicap or komi that no game here may have,
/// and a warning for each thing that had to change.
pub fn counting_settings(record: &Record) -> Result<(Settings, Vec<String>), SettingsError> {
    let (mut record, mut changes) = (record.clone(), Vec::new());
    if let Some(komi) = record.komi
        && Settings::builder().komi(komi.to_f64()).build().is_err()
    {
        changes.push(format!("the komi of {komi} is beyond any board, and was ignored"));
        record.komi = None;
    }
    if let Err(SettingsError::HandicapOutOfRange(stones)) = record.settings() {
        let komi = komi_with_compensation(&record);
        changes.push(format!(
            "a handicap of {stones} is counted as an even game with the same margin: komi {komi}"
        ));
        (record.handicap, record.komi) = (0, Some(komi));
    }
    Ok((record.settings()?, changes))
}

/// Takes out the rules and komi that were only assumed, if reading would assume the same again.
pub(super) fn leave_out_assumed(record: &mut Record, info: &RecordInfo) {
    let stated = record.settings();
    let reads_the_same = |bare: &Record| {
        let mut read = bare.clone();
        choose_rules(&mut read, None);
        read.settings() == stated
    };
    if info.rules_assumed {
        let mut bare = record.clone();
        (bare.preset, bare.rules) = (None, None);
        bare.rules_name = Some(info.unknown_rules.clone()).filter(|name| !name.is_empty());
        if reads_the_same(&bare) {
            *record = bare;
        }
    }
    if info.komi_assumed {
        let komi = record.komi.take();
        if !reads_the_same(record) {
            record.komi = komi;
        }
    }
}

fn komi_with_compensation(record: &Record) -> HalfPoints {
    let preset = record.preset.unwrap_or_default();
    let points = match record.rules.unwrap_or(preset.rules()).compensation {
        Compensation::InKomi if record.komi.is_some() => 0,
        Compensation::InKomi | Compensation::PerStoneAfterFirst => record.handicap - 1,
        Compensation::PerStone => record.handicap,
        _ => 0,
    };
    record.komi.unwrap_or(preset.handicap_komi()) + HalfPoints::whole(points.into())
}
