use crate::{Compensation, HalfPoints, Placement, PointSet, Preset, Rules, Size, handicap};

const MAX_HANDICAP: u8 = 9;
const MAX_KOMI: f64 = 1000.0;

/// Everything that is agreed before a game, checked and with the defaults filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    size: Size,
    preset: Preset,
    rules: Rules,
    handicap: u8,
    komi: HalfPoints,
}

/// Settings as asked for. With nothing set: 19x19, [`Preset::Club`], no handicap.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct SettingsBuilder {
    size: Option<Size>,
    preset: Preset,
    rules: Option<Rules>,
    handicap: i64,
    komi: Option<f64>,
}

/// Why no game can have these settings.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// One stone is only the first move.
    #[error("a handicap of 1 is just the first move: use handicap 0 with komi 0.5")]
    HandicapOfOne,
    /// The handicap is negative, above nine, or would fill the board.
    #[error("a handicap is 2 to 9 stones and leaves a point empty; {0} does not")]
    HandicapOutOfRange(i64),
    /// The board has too few star points.
    #[error(
        "a {size} board has star points for {most} handicap stones, not {stones}: \
         use free placement, or komi"
    )]
    #[non_exhaustive]
    NoFixedLayout {
        /// The board.
        size: Size,
        /// The handicap asked for.
        stones: u8,
        /// The largest fixed handicap on that board.
        most: u8,
    },
    /// The komi is not a multiple of one half, or is beyond any board.
    #[error("komi is a multiple of 0.5 from -1000 to 1000, not {0}")]
    Komi(f64),
}

impl Settings {
    /// Starts from the defaults.
    pub fn builder() -> SettingsBuilder {
        SettingsBuilder::default()
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The preset that the rules started from.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Black's handicap stones: 0, or 2 to 9.
    pub fn handicap(&self) -> u8 {
        self.handicap
    }

    /// The points added to White's score.
    pub fn komi(&self) -> HalfPoints {
        self.komi
    }

    /// The points that White gets for the handicap, apart from the komi.
    pub fn compensation(&self) -> HalfPoints {
        HalfPoints::whole(usize::from(match self.rules.compensation {
            Compensation::None | Compensation::InKomi => 0,
            Compensation::PerStone => self.handicap,
            Compensation::PerStoneAfterFirst => self.handicap.saturating_sub(1),
        }))
    }

    /// The handicap stones that stand before the first move: none under free placement.
    pub fn fixed_stones(&self) -> PointSet {
        match self.rules.placement {
            Placement::Fixed => {
                handicap::fixed_layout(self.size, self.handicap).unwrap_or_default()
            }
            Placement::Free => PointSet::EMPTY,
        }
    }
}

impl SettingsBuilder {
    /// Sets the board's size.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets the preset, which gives the default rules and komi.
    pub fn preset(self, preset: Preset) -> Self {
        Self { preset, ..self }
    }

    /// Replaces the preset's rules, leaving its komi.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Sets the number of handicap stones.
    pub fn handicap(self, handicap: i64) -> Self {
        Self { handicap, ..self }
    }

    /// Sets the komi, in points.
    pub fn komi(self, komi: f64) -> Self {
        Self { komi: Some(komi), ..self }
    }

    /// Checks the settings and fills in the defaults.
    pub fn build(self) -> Result<Settings, SettingsError> {
        let size = self.size.unwrap_or(Size::STANDARD);
        let rules = self.rules.unwrap_or(self.preset.rules());
        let handicap = check_handicap(self.handicap, size, rules.placement)?;
        let komi = match self.komi {
            Some(komi) => HalfPoints::from_f64(komi)
                .filter(|_| komi.abs() <= MAX_KOMI)
                .ok_or(SettingsError::Komi(komi))?,
            None if handicap == 0 => self.preset.komi(),
            None if rules.compensation == Compensation::InKomi => {
                self.preset.handicap_komi() + HalfPoints::whole(usize::from(handicap - 1))
            }
            None => self.preset.handicap_komi(),
        };
        Ok(Settings { size, preset: self.preset, rules, handicap, komi })
    }
}

fn check_handicap(asked: i64, size: Size, placement: Placement) -> Result<u8, SettingsError> {
    let stones = match u8::try_from(asked) {
        Ok(0) => return Ok(0),
        Ok(1) => return Err(SettingsError::HandicapOfOne),
        Ok(stones @ 2..=MAX_HANDICAP) if usize::from(stones) < size.area() => stones,
        _ => return Err(SettingsError::HandicapOutOfRange(asked)),
    };
    let most = handicap::most_fixed_stones(size);
    if placement == Placement::Fixed && stones > most {
        return Err(SettingsError::NoFixedLayout { size, stones, most });
    }
    Ok(stones)
}
