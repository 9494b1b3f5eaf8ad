use crate::HalfPoints;

/// A ruleset: independent choices. Start from a [`Preset`] and change any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// What scores.
    pub counting: Counting,
    /// Which earlier positions a move may not bring back.
    pub repetition: Repetition,
    /// Whether a move may take off its own chain of two stones or more.
    pub suicide: bool,
    /// Whether the eyes of groups in seki are territory. Area counting always counts them.
    pub seki_eyes: bool,
    /// What White gets for Black's handicap stones.
    pub compensation: Compensation,
    /// Where handicap stones go.
    pub placement: Placement,
}

/// What scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counting {
    /// Living stones and the points that only they surround.
    Area,
    /// Area, with every stone on the board alive.
    AreaAsItStands,
    /// Surrounded points, captured stones and dead stones.
    Territory,
}

/// Which earlier positions a move may not bring back. All three forbid retaking a ko at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repetition {
    /// None but the ko. See [`Position::is_endless_cycle`](crate::Position::is_endless_cycle).
    SimpleKo,
    /// Any earlier position.
    Positional,
    /// Any earlier position that had the same player to move.
    Situational,
}

/// What White gets for N handicap stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compensation {
    /// Nothing.
    None,
    /// N points.
    PerStone,
    /// N-1 points.
    PerStoneAfterFirst,
    /// N-1 points as part of the default komi, so that a chosen komi replaces them.
    InKomi,
}

/// Where handicap stones go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Placement {
    /// On the star points, in the order of the Go Text Protocol.
    Fixed,
    /// Where Black likes, as the first moves of the game.
    Free,
}

/// A common ruleset with its komi.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// Area counting and positional superko, with handicap compensation inside the komi.
    #[default]
    Club,
    /// Territory counting, in which eyes in seki count, and positional superko.
    Traditional,
    /// Area counting, positional superko and free placement.
    Chinese,
    /// Territory counting and simple ko.
    Japanese,
    /// The same choices as [`Preset::Japanese`].
    Korean,
    /// The American Go Association's: area counting and situational superko.
    Aga,
    /// Area counting, situational superko and suicide.
    NewZealand,
    /// The board is counted as it stands; positional superko and suicide.
    TrompTaylor,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] = &[
        Self::Club,
        Self::Traditional,
        Self::Chinese,
        Self::Japanese,
        Self::Korean,
        Self::Aga,
        Self::NewZealand,
        Self::TrompTaylor,
    ];

    /// The preset with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| preset.name() == name)
    }

    /// A name in lower case, such as `new_zealand`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Club => "club",
            Self::Traditional => "traditional",
            Self::Chinese => "chinese",
            Self::Japanese => "japanese",
            Self::Korean => "korean",
            Self::Aga => "aga",
            Self::NewZealand => "new_zealand",
            Self::TrompTaylor => "tromp_taylor",
        }
    }

    /// The choices that the preset makes.
    pub const fn rules(self) -> Rules {
        let plain = Rules {
            counting: Counting::Area,
            repetition: Repetition::Positional,
            suicide: false,
            seki_eyes: true,
            compensation: Compensation::None,
            placement: Placement::Fixed,
        };
        match self {
            Self::Club => Rules { compensation: Compensation::InKomi, ..plain },
            Self::Traditional => Rules { counting: Counting::Territory, ..plain },
            Self::Chinese => {
                Rules { compensation: Compensation::PerStone, placement: Placement::Free, ..plain }
            }
            Self::Japanese | Self::Korean => Rules {
                counting: Counting::Territory,
                repetition: Repetition::SimpleKo,
                seki_eyes: false,
                ..plain
            },
            Self::Aga => Rules {
                repetition: Repetition::Situational,
                compensation: Compensation::PerStoneAfterFirst,
                ..plain
            },
            Self::NewZealand => Rules {
                repetition: Repetition::Situational,
                suicide: true,
                placement: Placement::Free,
                ..plain
            },
            Self::TrompTaylor => Rules {
                counting: Counting::AreaAsItStands,
                suicide: true,
                placement: Placement::Free,
                ..plain
            },
        }
    }

    /// The komi of an even game.
    pub const fn komi(self) -> HalfPoints {
        HalfPoints(match self {
            Self::Club | Self::Chinese | Self::Aga | Self::TrompTaylor => 15,
            Self::NewZealand => 14,
            Self::Japanese | Self::Korean => 13,
            Self::Traditional => 11,
        })
    }

    /// The komi of a handicap game, before any compensation.
    pub const fn handicap_komi(self) -> HalfPoints {
        match self {
            Self::NewZealand => HalfPoints::ZERO,
            _ => HalfPoints(1),
        }
    }
}
