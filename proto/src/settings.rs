//! Conversions for `settings.proto`.

use hoshi_go::{
    Compensation, Counting, Placement, Preset, Repetition, Rules, Settings, SettingsError, Size,
};

use crate::v1::{self, Reason};
use crate::{Refusal, field};

const PRESETS: &[(v1::RulesPreset, Preset)] = &[
    (v1::RulesPreset::Club, Preset::Club),
    (v1::RulesPreset::Traditional, Preset::Traditional),
    (v1::RulesPreset::Chinese, Preset::Chinese),
    (v1::RulesPreset::Japanese, Preset::Japanese),
    (v1::RulesPreset::Korean, Preset::Korean),
    (v1::RulesPreset::Aga, Preset::Aga),
    (v1::RulesPreset::NewZealand, Preset::NewZealand),
    (v1::RulesPreset::TrompTaylor, Preset::TrompTaylor),
];
const COUNTINGS: &[(v1::Counting, Counting)] = &[
    (v1::Counting::Area, Counting::Area),
    (v1::Counting::AreaAsItStands, Counting::AreaAsItStands),
    (v1::Counting::Territory, Counting::Territory),
];
const REPETITIONS: &[(v1::Repetition, Repetition)] = &[
    (v1::Repetition::SimpleKo, Repetition::SimpleKo),
    (v1::Repetition::Positional, Repetition::Positional),
    (v1::Repetition::Situational, Repetition::Situational),
];
const COMPENSATIONS: &[(v1::Compensation, Compensation)] = &[
    (v1::Compensation::None, Compensation::None),
    (v1::Compensation::PerStone, Compensation::PerStone),
    (v1::Compensation::PerStoneAfterFirst, Compensation::PerStoneAfterFirst),
    (v1::Compensation::InKomi, Compensation::InKomi),
];
const PLACEMENTS: &[(v1::Placement, Placement)] =
    &[(v1::Placement::Fixed, Placement::Fixed), (v1::Placement::Free, Placement::Free)];

impl v1::Rules {
    /// With every field set.
    pub fn new(preset: Preset, rules: Rules) -> Self {
        Self {
            preset: number(PRESETS, preset),
            counting: number(COUNTINGS, rules.counting),
            repetition: number(REPETITIONS, rules.repetition),
            suicide_allowed: Some(rules.suicide),
            seki_eyes_count: Some(rules.seki_eyes),
            compensation: number(COMPENSATIONS, rules.compensation),
            placement: number(PLACEMENTS, rules.placement),
        }
    }

    /// The preset, and its rules with the choices that are set. `field` is where they were found.
    pub fn resolve(self, field: &str) -> Result<(Preset, Rules), Refusal> {
        let preset = choice(PRESETS, self.preset, [field, "preset"], Preset::default())?;
        let mut rules = preset.rules();
        rules.counting = choice(COUNTINGS, self.counting, [field, "counting"], rules.counting)?;
        rules.repetition =
            choice(REPETITIONS, self.repetition, [field, "repetition"], rules.repetition)?;
        rules.suicide = self.suicide_allowed.unwrap_or(rules.suicide);
        rules.seki_eyes = self.seki_eyes_count.unwrap_or(rules.seki_eyes);
        rules.compensation =
            choice(COMPENSATIONS, self.compensation, [field, "compensation"], rules.compensation)?;
        rules.placement =
            choice(PLACEMENTS, self.placement, [field, "placement"], rules.placement)?;
        Ok((preset, rules))
    }
}

impl v1::Settings {
    /// Checks the settings and fills in the defaults.
    pub fn resolve(self) -> Result<Settings, Refusal> {
        let (preset, rules) = self.rules.unwrap_or_default().resolve("settings.rules")?;
        let size = self.board_size.map_or(Ok(Size::STANDARD), v1::BoardSize::to_size)?;
        let mut builder = Settings::builder()
            .size(size)
            .preset(preset)
            .rules(rules)
            .handicap(self.handicap.into());
        if let Some(komi) = self.komi {
            builder = builder.komi(komi);
        }
        builder.build().map_err(|error| match error {
            SettingsError::Komi(_) => Refusal::new(Reason::InvalidKomi, error),
            _ => Refusal::new(Reason::InvalidHandicap, error),
        })
    }
}

impl From<&Settings> for v1::Settings {
    fn from(settings: &Settings) -> Self {
        Self {
            board_size: Some(settings.size().into()),
            rules: Some(v1::Rules::new(settings.preset(), settings.rules())),
            handicap: settings.handicap().into(),
            komi: Some(settings.komi().to_f64()),
        }
    }
}

fn choice<E, T>(table: &[(E, T)], number: i32, path: [&str; 2], default: T) -> Result<T, Refusal>
where
    E: TryFrom<i32> + PartialEq,
    T: Copy,
{
    let asked: E = field::known(number, &path.join("."))?;
    Ok(table.iter().find(|(wire, _)| *wire == asked).map_or(default, |&(_, value)| value))
}

fn number<E: Copy + Into<i32>, T: PartialEq>(table: &[(E, T)], value: T) -> i32 {
    table.iter().find(|(_, ours)| *ours == value).map_or(0, |&(wire, _)| wire.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolved_settings_resolve_to_themselves() {
        for &preset in Preset::ALL {
            for handicap in [0, 2, 9] {
                let settings =
                    Settings::builder().preset(preset).handicap(handicap).build().unwrap();
                assert_eq!(v1::Settings::from(&settings).resolve(), Ok(settings));
            }
        }
    }
}
