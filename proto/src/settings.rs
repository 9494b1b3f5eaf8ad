//! Conversions for `settings.proto`.

use hoshi_go::{
    Compensation, Counting, Placement, Preset, Repetition, Settings, SettingsError, Size,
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

impl v1::Settings {
    /// Checks the settings and fills in the defaults.
    pub fn resolve(self) -> Result<Settings, Refusal> {
        let asked = self.rules.unwrap_or_default();
        let preset = choice(PRESETS, asked.preset, "preset", Preset::default())?;
        let mut rules = preset.rules();
        rules.counting = choice(COUNTINGS, asked.counting, "counting", rules.counting)?;
        rules.repetition = choice(REPETITIONS, asked.repetition, "repetition", rules.repetition)?;
        rules.suicide = asked.suicide_allowed.unwrap_or(rules.suicide);
        rules.seki_eyes = asked.seki_eyes_count.unwrap_or(rules.seki_eyes);
        rules.compensation =
            choice(COMPENSATIONS, asked.compensation, "compensation", rules.compensation)?;
        rules.placement = choice(PLACEMENTS, asked.placement, "placement", rules.placement)?;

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
        let rules = settings.rules();
        Self {
            board_size: Some(settings.size().into()),
            rules: Some(v1::Rules {
                preset: number(PRESETS, settings.preset()),
                counting: number(COUNTINGS, rules.counting),
                repetition: number(REPETITIONS, rules.repetition),
                suicide_allowed: Some(rules.suicide),
                seki_eyes_count: Some(rules.seki_eyes),
                compensation: number(COMPENSATIONS, rules.compensation),
                placement: number(PLACEMENTS, rules.placement),
            }),
            handicap: settings.handicap().into(),
            komi: Some(settings.komi().to_f64()),
        }
    }
}

fn choice<E, T>(table: &[(E, T)], number: i32, name: &str, default: T) -> Result<T, Refusal>
where
    E: TryFrom<i32> + PartialEq,
    T: Copy,
{
    let asked: E = field::known(number, &format!("settings.rules.{name}"))?;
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
