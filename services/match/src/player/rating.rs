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
const FIRST_DAN: i32 = 30;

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

    /// The rank as a number, on which 30 is 1 dan.
    pub fn rank(self) -> f64 {
        RANK_SCALE * (self.0.rating / RATING_AT_RANK_ZERO).ln()
    }

    /// From `30k` to `9d`.
    pub fn rank_text(self) -> String {
        match (self.rank().floor() as i32).clamp(0, FIRST_DAN + 8) {
            rank if rank < FIRST_DAN => format!("{}k", FIRST_DAN - rank),
            rank => format!("{}d", rank - FIRST_DAN + 1),
        }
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

/// Each player is rated against an opponent who is as strong as the stones and komi made them.
pub fn changes(
    ratings: ByColor<Rating>,
    settings: &Settings,
    winner: Option<Color>,
) -> ByColor<Change> {
    let black_ahead = head_start(settings);
    ByColor::from_fn(|color| {
        let lead = if color == Color::Black { black_ahead } else { -black_ahead };
        let mut opponent = ratings[color.opponent()].0;
        opponent.rating *= (-lead / RANK_SCALE).exp();
        let outcome = match winner {
            None => Outcomes::DRAW,
            Some(winner) if winner == color => Outcomes::WIN,
            Some(_) => Outcomes::LOSS,
        };
        ratings[color].change(&[(opponent, outcome)])
    })
}

fn whole(billionths: i64) -> f64 {
    billionths as f64 / BILLION
}

fn billionths(value: f64) -> i64 {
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
    fn rank_30_is_one_dan() {
        let text = |rating| Rating(rated(rating, 350.0)).rank_text();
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
                    && rating.0.rating < START.rating
                    && rating.0.deviation <= 350.0,
                "{rating:?}"
            );
        }
    }
}
