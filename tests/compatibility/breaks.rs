//! The breaks that `breaks.txt` declares, each of which the changelog must tell of.

use std::cell::Cell;
use std::path::Path;

use serde_json::{Value as Json, json};

/// One declared difference from a release.
pub struct Break {
    what: &'static str,
    is_found: Cell<bool>,
}

/// Those of one gate and one release.
pub fn declared(release: &Path, gate: &str) -> Vec<Break> {
    let lines = lines().filter(|[version, of, ..]| release.ends_with(version) && *of == gate);
    lines.map(|[_, _, what, _]| Break { what, is_found: false.into() }).collect()
}

/// Fails on a break that is declared but is none, since it would hide a later one.
pub fn assert_all_found(breaks: &[Break]) {
    let idle: Vec<_> = breaks.iter().filter(|it| !it.is_found.get()).map(|it| it.what).collect();
    assert!(idle.is_empty(), "breaks.txt declares what does not differ: {idle:#?}");
}

impl Break {
    /// Whether it is about this line of `flags.txt`.
    pub fn excuses_flag(&self, line: &str) -> bool {
        self.is_found.update(|is_found| is_found || self.what == line);
        self.what == line
    }

    /// Takes the fields that it names out of a recorded message and today's, if it applies to them.
    pub fn excuse_fields(&self, rpc: &str, then: &mut Json, now: &mut Json) {
        let (call, rest) = self.what.split_once(": ").unwrap();
        let Some(holder) = call.strip_prefix(&format!("{rpc} ")) else { return };
        let (fields, conditions) = rest.split_once(" where ").unwrap_or((rest, ""));
        let holds = |condition: &str| match condition.split_once('=') {
            Some((field, value)) => now[holder][field] == value,
            None => !now[holder][condition].is_null(),
        };
        if conditions.split_whitespace().all(holds) {
            for path in fields.split(' ').map(|field| format!("{holder}.{field}")) {
                let differs = remove(then, &path) != remove(now, &path);
                self.is_found.update(|is_found| is_found || differs);
            }
        }
    }
}

/// Removes and returns the values at a path, which goes through every item of a list.
fn remove(json: &mut Json, path: &str) -> Vec<Json> {
    match (json, path.split_once('.')) {
        (Json::Array(items), _) => items.iter_mut().flat_map(|item| remove(item, path)).collect(),
        (Json::Object(fields), None) => fields.remove(path).into_iter().collect(),
        (Json::Object(fields), Some((field, rest))) => {
            fields.get_mut(field).map(|inner| remove(inner, rest)).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn lines() -> impl Iterator<Item = [&'static str; 4]> {
    let lines =
        include_str!("breaks.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    lines.map(|line| line.split(" | ").collect::<Vec<_>>().try_into().expect(line))
}

#[test]
fn the_changelog_has_an_upgrade_step_for_each_declared_break() {
    let changelog = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/CHANGELOG.md"));
    let changelog = changelog.unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    let sections = changelog.split("## ").filter(|section| section.starts_with("Upgrading"));
    let steps: String = sections.collect();
    for [_, gate, what, words] in lines() {
        assert!(["proto", "flag", "answer"].contains(&gate), "{what} has no gate {gate}");
        assert!(steps.contains(words), "no upgrade step says {words:?}, for {what}");
    }
}

#[test]
fn a_break_excuses_only_its_own_fields_where_its_conditions_hold() {
    let declared = Break { what: "Get game: moves.x where kind=NEW", is_found: false.into() };
    let game = |kind, x, y| json!({"game": {"kind": kind, "moves": [{"x": x, "y": y}]}});
    let agree = |rpc, mut then, mut now| {
        declared.excuse_fields(rpc, &mut then, &mut now);
        then == now
    };
    assert!(!agree("List", game("NEW", 1, 1), game("NEW", 2, 1)));
    assert!(!agree("Get", game("OLD", 1, 1), game("OLD", 2, 1)));
    assert!(!agree("Get", game("NEW", 1, 1), game("NEW", 1, 2)) && !declared.is_found.get());
    assert!(agree("Get", game("NEW", 1, 1), game("NEW", 2, 1)) && declared.is_found.get());
}
