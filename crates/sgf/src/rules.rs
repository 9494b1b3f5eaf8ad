//! Rules in a file: `RU` for every reader, and a private property that says them exactly.

use hoshi_go::{Compensation, Counting, Placement, Preset, Repetition, Rules};

/// Holds the preset, then each choice that differs from it: `HOSHI[club][suicide=yes]`.
pub(crate) const PROPERTY: &str = "HOSHI";

type Choice = (&'static str, fn(&mut Rules));

const CHOICES: &[Choice] = &[
    ("counting=area", |rules| rules.counting = Counting::Area),
    ("counting=area_as_it_stands", |rules| rules.counting = Counting::AreaAsItStands),
    ("counting=territory", |rules| rules.counting = Counting::Territory),
    ("repetition=simple_ko", |rules| rules.repetition = Repetition::SimpleKo),
    ("repetition=positional", |rules| rules.repetition = Repetition::Positional),
    ("repetition=situational", |rules| rules.repetition = Repetition::Situational),
    ("suicide=yes", |rules| rules.suicide = true),
    ("suicide=no", |rules| rules.suicide = false),
    ("seki_eyes=yes", |rules| rules.seki_eyes = true),
    ("seki_eyes=no", |rules| rules.seki_eyes = false),
    ("compensation=none", |rules| rules.compensation = Compensation::None),
    ("compensation=per_stone", |rules| rules.compensation = Compensation::PerStone),
    ("compensation=per_stone_after_first", |rules| {
        rules.compensation = Compensation::PerStoneAfterFirst;
    }),
    ("compensation=in_komi", |rules| rules.compensation = Compensation::InKomi),
    ("placement=fixed", |rules| rules.placement = Placement::Fixed),
    ("placement=free", |rules| rules.placement = Placement::Free),
];

/// The preset that a value of `RU` names.
pub(crate) fn preset_named(name: &str) -> Option<Preset> {
    let bare = name.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>();
    let bare = bare.to_lowercase();
    let endings = ["rules", "rule", "规则", "規則", "ルール", "룰", "式"];
    let bare = endings.iter().find_map(|ending| bare.strip_suffix(ending)).unwrap_or(&bare);
    Some(match bare {
        "japanese" | "japan" | "jp" | "jpn" | "日本" => Preset::Japanese,
        "korean" | "korea" | "kr" | "kor" | "한국" | "韩国" | "韓国" | "韓國" => {
            Preset::Korean
        }
        "chinese" | "china" | "cn" | "chn" | "zh" | "中国" | "中國" => Preset::Chinese,
        "aga" | "american" | "bga" | "british" | "french" => Preset::Aga,
        "nz" | "newzealand" => Preset::NewZealand,
        "tromptaylor" | "tt" => Preset::TrompTaylor,
        "club" => Preset::Club,
        "traditional" => Preset::Traditional,
        _ => return None,
    })
}

/// The value of `RU` under which other programs come nearest to our margin.
///
/// They take the handicap compensation from this name, so it decides among the area rules. Under
/// "Chinese" a club handicap game, whose komi holds the compensation, would get it twice.
pub(crate) fn public_name(preset: Preset, rules: Rules, handicap: u8) -> &'static str {
    match (rules.counting, rules.compensation) {
        (Counting::Territory, _) if preset == Preset::Korean => "Korean",
        (Counting::Territory, _) => "Japanese",
        (_, Compensation::PerStone) => "Chinese",
        (_, Compensation::PerStoneAfterFirst) => "AGA",
        (Counting::AreaAsItStands, _) => "Tromp-Taylor",
        _ if rules.repetition == Repetition::Situational => "NZ",
        _ if handicap == 0 && !rules.suicide => "Chinese",
        _ => "Tromp-Taylor",
    }
}

/// The values of the private property.
pub(crate) fn private_values(preset: Preset, rules: Rules) -> impl Iterator<Item = &'static str> {
    let holds = |choose: fn(&mut Rules), rules: Rules| {
        let mut chosen = rules;
        choose(&mut chosen);
        chosen == rules
    };
    let changed = CHOICES
        .iter()
        .filter(move |&&(_, choose)| holds(choose, rules) && !holds(choose, preset.rules()));
    [preset.name()].into_iter().chain(changed.map(|&(name, _)| name))
}

/// Reads the private property, unless it has a value that this version does not know.
pub(crate) fn from_private<'a>(
    mut values: impl Iterator<Item = &'a str>,
) -> Option<(Preset, Rules)> {
    let name = values.next()?;
    let preset = Preset::from_name(name)?;
    let mut rules = preset.rules();
    for value in values {
        let (_, choose) = CHOICES.iter().find(|&&(name, _)| name == value)?;
        choose(&mut rules);
    }
    Some((preset, rules))
}
