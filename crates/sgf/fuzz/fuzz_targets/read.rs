//! No bytes may cause a panic, and whatever is read must survive writing and reading again.
#![no_main]

use hoshi_go::Preset;
use hoshi_sgf::Record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(record) = Record::read(bytes) else { return };
    let _ = record.settings();
    if let Ok(replay) = record.replay(record.rules.unwrap_or(Preset::Club.rules())) {
        assert!(replay.illegal.is_none_or(|illegal| illegal.number <= record.moves().count()));
    }

    let mut again = Record::read(record.write().as_bytes()).expect("our own file is readable");
    again.warnings.clone_from(&record.warnings);
    if record.preset.is_some() {
        again.rules_name.clone_from(&record.rules_name);
    }
    assert_eq!(again, record);
});
