//! Glicko-2, with each game as a rating period of its own.
//!
//! A profile is the sum of its games' changes, so they add up in any order and can be taken back
//! exactly. For that the deviation is kept as `(350 / deviation)²`, in which evidence is a sum.

use hoshi_go::{ByColor, Color, Settings};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use super::handicap::head_start;
use crate::stored::{BILLION, RatingChange as Change};

const START: Glicko2Rating = Glicko2Rating { rating: 1500.0, deviation: 350.0, volatility: 0.06 };
const TAU: f64 = 0.5;
/// Ranks are a logarithm, so a rating must stay above zero.
const LOWEST_RATING: f64 = 100.0;
const RANK_SCALE: f64 = 23.15;
const RATING_AT_RANK_ZERO: f64 = 525.0;
const FIRST_DAN: u32 = 30;
/// Rating points to one of the units in which Glicko-2 gives volatility.
const GLICKO_SCALE: f64 = 173.7178;
const DECLARED_DEVIATION: f64 = 250.0;
/// For so many first games, pairing takes a newcomer to have moved this much further from their declared rank.
const PLACEMENT_GAMES: i32 = 10;
const PLACEMENT_LEAD: f64 = 0.5;
/// Beyond this head start, in ranks, a game says nothing more about strength.
const MAX_HEAD_START: f64 = 20.0;
/// A win by a player who was this many ranks ahead counts in full at the first, and not at all from
/// the second. Glicko-2 alone pays well for it while the loser's rating is unsure.
const CERTAIN_WIN: [f64; 2] = [6.0, 9.0];

/// A player's strength, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating(pub Glicko2Rating);

impl Rating {
    /// A new player's rating after changes that add up to `sum`.
    pub fn after(sum: Change) -> Self {
        Self(Glicko2Rating {
            rating: (START.rating + whole(sum.rating)).max(LOWEST_RATING),
            deviation: START.deviation / (1.0 + whole(sum.certainty)).max(1.0).sqrt(),
            volatility: (START.volatility + whole(sum.volatility)).max(0.001),
        })
    }

    /// The rating of a newcomer who says that they have this whole rank.
    pub fn declared(rank: u32) -> Self {
        Self::new(Self::of_rank(rank), DECLARED_DEVIATION)
    }

    /// The rating in the middle of a whole rank.
    pub fn of_rank(rank: u32) -> f64 {
        RATING_AT_RANK_ZERO * ((f64::from(rank) + 0.5) / RANK_SCALE).exp()
    }

    /// A rating that comes from elsewhere, as it will be read back.
    pub fn new(rating: f64, deviation: f64) -> Self {
        Self::after(Self(Glicko2Rating { rating, deviation, ..START }).sum())
    }

    /// The changes that make this of a new player's rating.
    pub fn sum(self) -> Change {
        Change {
            before: 0,
            rating: billionths(self.0.rating - START.rating),
            certainty: billionths((START.deviation / self.0.deviation).powi(2) - 1.0),
            volatility: billionths(self.0.volatility - START.volatility),
        }
    }

    /// The rating after so many rating periods with no game.
    pub fn rested(self, periods: i64) -> Self {
        let growth = self.0.volatility * GLICKO_SCALE * (periods.max(0) as f64).sqrt();
        Self(Glicko2Rating {
            deviation: self.0.deviation.hypot(growth).min(START.deviation),
            ..self.0
        })
    }

    /// The rank as a number, on which 30 is 1 dan.
    pub fn rank(self) -> f64 {
        RANK_SCALE * (self.0.rating / RATING_AT_RANK_ZERO).ln()
    }

    /// The rank by which pairing goes. A rating lags behind a newcomer who has misjudged themselves, so
    /// this runs ahead of it, which cuts a first run of losses or wins short.
    pub fn seek_rank(self, declared: Option<u32>, rated_games: i32) -> f64 {
        let start = declared.filter(|_| rated_games < PLACEMENT_GAMES).map(Self::declared);
        self.rank() + start.map_or(0.0, |start| PLACEMENT_LEAD * (self.rank() - start.rank()))
    }

    /// The rank without its fraction, from 0 for 30 kyu to 38 for 9 dan.
    pub fn whole_rank(self) -> u32 {
        (self.rank() as u32).min(FIRST_DAN + 8)
    }

    /// The change from one rating period.
    fn change(self, games: &[(Glicko2Rating, Outcomes)]) -> Change {
        let after = glicko2_rating_period(
            &self.0,
            games,
            &Glicko2Config { tau: TAU, ..Glicko2Config::new() },
        );
        let certainty = |rating: Glicko2Rating| (START.deviation / rating.deviation).powi(2);
        Change {
            before: billionths(self.0.rating),
            rating: billionths(after.rating.max(LOWEST_RATING) - self.0.rating),
            certainty: billionths(certainty(after) - certainty(self.0)),
            volatility: billionths(after.volatility - self.0.volatility),
        }
    }
}

/// A whole rank as players write it, from `30k` to `9d`.
pub fn rank_text(rank: u32) -> String {
    match rank.checked_sub(FIRST_DAN) {
        None => format!("{}k", FIRST_DAN - rank),
        Some(above) => format!("{}d", above + 1),
    }
}

/// Reads a rank such as `20k`, `20 kyu` or `1 Dan`.
pub fn parse_rank(text: &str) -> Option<u32> {
    let text = text.replace(' ', "").to_lowercase().replace("kyu", "k").replace("dan", "d");
    (0..=FIRST_DAN + 8).find(|&rank| rank_text(rank) == text)
}

/// Each player is rated against an opponent who is as strong as the stones and komi made them.
pub fn changes(
    ratings: ByColor<Rating>,
    settings: &Settings,
    winner: Option<Color>,
) -> ByColor<Change> {
    let black_ahead = head_start(settings).clamp(-MAX_HEAD_START, MAX_HEAD_START);
    let head_starts = ByColor { black: black_ahead, white: -black_ahead };
    let weight = winner.map_or(1.0, |winner| {
        let ahead =
            ratings[winner].rank() - ratings[winner.opponent()].rank() + head_starts[winner];
        ((CERTAIN_WIN[1] - ahead) / (CERTAIN_WIN[1] - CERTAIN_WIN[0])).clamp(0.0, 1.0)
    });
    let weighed = |amount: i64| (amount as f64 * weight) as i64;
    ByColor::from_fn(|color| {
        let mut opponent = ratings[color.opponent()].0;
        opponent.rating *= (-head_starts[color] / RANK_SCALE).exp();
        let outcome = match winner {
            None => Outcomes::DRAW,
            Some(winner) if winner == color => Outcomes::WIN,
            Some(_) => Outcomes::LOSS,
        };
        let Change { before, rating, certainty, volatility } =
            ratings[color].change(&[(opponent, outcome)]);
        let [rating, certainty, volatility] = [rating, certainty, volatility].map(weighed);
        Change { before, rating, certainty, volatility }
    })
}

fn whole(billionths: i64) -> f64 {
    billionths as f64 / BILLION
}

pub(super) fn billionths(value: f64) -> i64 {
    (value * BILLION).round() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(rating: f64, deviation: f64) -> Glicko2Rating {
        Glicko2Rating { rating, deviation, ..START }
    }

    #[test]
    fn the_example_in_glickmans_paper_is_reproduced() {
        let so_far = Change {
            certainty: billionths((350.0_f64 / 200.0).powi(2) - 1.0),
            ..Change::default()
        };
        let change = Rating::after(so_far).change(&[
            (rated(1400.0, 30.0), Outcomes::WIN),
            (rated(1550.0, 100.0), Outcomes::LOSS),
            (rated(1700.0, 300.0), Outcomes::LOSS),
        ]);
        let Rating(after) =
            Rating::after(Change { certainty: so_far.certainty + change.certainty, ..change });

        // The paper rounds each step to four places, which moves its rating by 0.01.
        assert!((after.rating - 1464.06).abs() < 0.01, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.005, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn a_declared_rank_reads_back_and_rest_widens_its_deviation_up_to_a_newcomer_s() {
        for text in ["25k", "6k", "1k", "1d"] {
            assert_eq!(rank_text(Rating::declared(parse_rank(text).unwrap()).whole_rank()), text);
        }
        let deviation = |periods| Rating::new(1500.0, 60.0).rested(periods).0.deviation.round();
        assert_eq!([0, 1, 203, 100_000].map(deviation), [60.0, 61.0, 160.0, 350.0]);
    }

    #[test]
    fn rank_30_is_one_dan() {
        let text = |rating| rank_text(Rating(rated(rating, 350.0)).whole_rank());
        assert_eq!(
            [100.0, 1500.0, 1918.0, 1919.0, 9000.0].map(text),
            ["30k", "6k", "1k", "1d", "9d"]
        );
    }

    #[test]
    fn a_win_with_stones_earns_less_and_a_win_against_them_more() {
        let gain = |handicap, winner| {
            let settings = Settings::builder().handicap(handicap).build().unwrap();
            changes(ByColor::from_fn(|_| Rating(START)), &settings, Some(winner))[winner].rating
        };
        assert_eq!(gain(0, Color::Black), gain(0, Color::White));
        assert!(0 < gain(4, Color::Black) && gain(4, Color::Black) < gain(0, Color::Black));
        assert!(gain(4, Color::White) > gain(0, Color::White));
    }

    #[test]
    fn a_win_that_was_all_but_certain_gains_all_but_nothing() {
        let gain = |handicap, black| {
            let settings = Settings::builder().handicap(handicap).build().unwrap();
            let ratings = ByColor { black: Rating(rated(black, 350.0)), white: Rating(START) };
            whole(changes(ratings, &settings, Some(Color::Black)).black.rating).round()
        };
        assert_eq!([gain(0, 1500.0), gain(9, 1500.0), gain(0, 2250.0)], [162.0, 9.0, 0.0]);
    }

    #[test]
    fn an_absurd_komi_or_a_long_losing_run_leaves_ratings_finite() {
        for komi in [-1000.0, 7.5, 1000.0] {
            let settings = Settings::builder().komi(komi).build().unwrap();
            let mut sum = Change::default();
            for _ in 0..300 {
                let ratings = ByColor { black: Rating::after(sum), white: Rating(START) };
                let change = changes(ratings, &settings, Some(Color::White)).black;
                sum.rating += change.rating;
                sum.certainty += change.certainty;
                sum.volatility += change.volatility;
            }
            let rating = Rating::after(sum);
            assert!(
                rating.rank().is_finite()
                    // With 1,000 points of komi White's win was certain, and tells nothing.
                    && (rating.0.rating < START.rating) == (komi < 1000.0)
                    && rating.0.deviation <= 350.0,
                "{rating:?}"
            );
        }
    }
}
