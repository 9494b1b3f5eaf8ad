//! What one more game does to a player's fair-play record. Nothing here does I/O.

use clap::value_parser;

use crate::clock::Millis;
use crate::stored::FairPlay;
use crate::stored::fair_play::Game;

/// The settings of fair play.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// How many of a player's latest live games fair play looks at
    #[arg(long, env = "HOSHI_FAIR_PLAY_GAMES", value_name = "N", default_value_t = 10, value_parser = value_parser!(u8).range(1..=100))]
    fair_play_games: u8,
    /// How many of those, aborted or abandoned, bring a warning and then penalties
    #[arg(long, env = "HOSHI_FAIR_PLAY_OFFENCES", value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..))]
    fair_play_offences: u8,
    /// The first fair-play penalty. Each further one is twice the last
    #[arg(long, env = "HOSHI_FIRST_PENALTY", value_name = "TIME", default_value = "10m", value_parser = Millis::at_least(0))]
    first_penalty: Millis,
    /// The longest fair-play penalty
    #[arg(long, env = "HOSHI_LONGEST_PENALTY", value_name = "TIME", default_value = "24h", value_parser = Millis::at_least(0))]
    longest_penalty: Millis,
}

impl Config {
    /// The record with one more game, unless it has had that. There is none while nothing counts against a player.
    pub(super) fn count(&self, tally: Option<FairPlay>, game: Game) -> Option<FairPlay> {
        let (mut tally, window) = (tally.unwrap_or_default(), usize::from(self.fair_play_games));
        let place = tally.games.partition_point(|other| other.end_time_ms <= game.end_time_ms);
        if tally.games.contains(&game) || (place == 0 && tally.games.len() >= window) {
            return Some(tally);
        }
        tally.games.insert(place, game);
        tally.games.drain(..tally.games.len().saturating_sub(window));

        let offences = tally.games.iter().filter(|it| it.offence).count();
        if offences < self.fair_play_offences.into() {
            tally.strikes = 0;
        } else if game.offence {
            if let Some(doublings) = tally.strikes.checked_sub(1) {
                let penalty = self.first_penalty.times(2_u32.saturating_pow(doublings));
                tally.end_time_ms = game.end_time_ms + penalty.min(self.longest_penalty).0;
            }
            tally.strikes += 1;
        }
        (offences > 0 || tally.end_time_ms > game.end_time_ms).then_some(tally)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLUB: Config = Config {
        fair_play_games: 10,
        fair_play_offences: 4,
        first_penalty: Millis::seconds(600),
        longest_penalty: Millis::hours(24),
    };

    /// The minutes of penalty after each game, of which `x` is an offence. They are two days apart.
    fn penalties(games: &str) -> (Vec<i64>, Option<FairPlay>) {
        let mut tally = None;
        let count = |(number, letter): (u32, char)| {
            let end_time_ms = Millis::hours(48).times(number).0;
            let game = Game { digest: number, end_time_ms, offence: letter == 'x' };
            tally = CLUB.count(CLUB.count(tally.take(), game), game);
            tally.as_ref().map_or(0, |it| (it.end_time_ms - end_time_ms).max(0) / 60_000)
        };
        ((1..).zip(games.chars()).map(count).collect(), tally)
    }

    #[test]
    fn the_fourth_offence_is_warned_of_and_penalties_then_double_up_to_a_day() {
        assert_eq!(
            penalties("xxxxxxxxxxxxxx").0[3..],
            [0, 10, 20, 40, 80, 160, 320, 640, 1280, 1440, 1440]
        );
    }

    #[test]
    fn only_the_last_ten_games_count() {
        assert!(penalties("x...x...x...x...x...x").0.iter().all(|&minutes| minutes == 0));
        assert_eq!(penalties("xxxxx..........").1, None);
    }
}
