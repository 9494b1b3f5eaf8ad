//! What stones and komi are worth in ranks.

use hoshi_go::{Counting, Settings, SettingsBuilder, Size};

/// A move is worth twice a fair komi.
const POINTS_PER_STONE: f64 = 13.0;
/// Ranks that a stone is worth, by the board's lines. Other boards lie between, or at the ends.
const RANKS_PER_STONE: [(f64, f64); 3] = [(9.0, 6.0), (13.0, 3.0), (19.0, 1.0)];
/// Beyond this a game says nothing more about strength.
const MAX_HEAD_START: f64 = 20.0;
const MAX_STONES: i64 = 9;

/// By how many ranks the stones and komi favour Black, next to an even game under the same rules.
pub fn head_start(settings: &Settings) -> f64 {
    let ranks = points_ahead(settings) / POINTS_PER_STONE * ranks_per_stone(settings.size());
    ranks.clamp(-MAX_HEAD_START, MAX_HEAD_START)
}

/// The board and rules of `base`, made even for a Black who is `ranks` weaker: a stone for each
/// whole one of the difference, and komi for the rest.
pub fn suggest(base: &Settings, ranks: f64) -> Settings {
    let stones = ranks.clamp(0.0, MAX_HEAD_START) / ranks_per_stone(base.size());
    let plain: SettingsBuilder =
        Settings::builder().size(base.size()).preset(base.preset()).rules(base.rules());
    // The most stones that this board takes; one stone is no handicap.
    let most = (stones.round() as i64).min(MAX_STONES);
    let Some(placed) = (0..=most).rev().find_map(|handicap| plain.handicap(handicap).build().ok())
    else {
        return *base;
    };
    // Whole points, so that a komi which rules out a draw still does.
    let owed = (stones * POINTS_PER_STONE - points_ahead(&placed)).round();
    plain
        .handicap(placed.handicap().into())
        .komi(placed.komi().to_f64() - owed)
        .build()
        .unwrap_or(placed)
}

fn points_ahead(settings: &Settings) -> f64 {
    // The first stone is only the first move. Under area counting each further one also scores.
    let extra_stones = f64::from(settings.handicap().saturating_sub(1));
    let scores = if settings.rules().counting == Counting::Territory { 0.0 } else { 1.0 };
    let komi_waived = settings.preset().komi() - settings.komi() - settings.compensation();
    komi_waived.to_f64() + extra_stones * (POINTS_PER_STONE + scores)
}

fn ranks_per_stone(size: Size) -> f64 {
    let [small, middle, large] = RANKS_PER_STONE;
    let lines = (size.area() as f64).sqrt().clamp(small.0, large.0);
    let (low, high) = if lines < middle.0 { (small, middle) } else { (middle, large) };
    low.1 + (high.1 - low.1) * (lines - low.0) / (high.0 - low.0)
}

#[cfg(test)]
mod tests {
    use hoshi_go::Preset;

    use super::*;

    fn board(lines: i64, preset: Preset) -> Settings {
        Settings::builder().size(Size::new(lines, lines).unwrap()).preset(preset).build().unwrap()
    }

    #[test]
    fn a_stone_is_one_rank_on_19_lines_three_on_13_and_six_on_9() {
        let suggested = |lines, ranks| {
            let settings = suggest(&board(lines, Preset::Club), ranks);
            (settings.handicap(), settings.komi().to_f64())
        };
        assert_eq!(suggested(19, 0.0), (0, 7.5));
        assert_eq!(suggested(19, 0.54), (0, 0.5));
        assert_eq!(suggested(19, 3.54), (4, 3.5));
        assert_eq!(suggested(19, 4.0), (4, -2.5));
        assert_eq!(suggested(13, 6.0), (2, -4.5));
        assert_eq!(suggested(9, 12.0), (2, -4.5));
    }

    #[test]
    fn the_suggestion_makes_an_even_game_to_within_half_a_point() {
        for &preset in Preset::ALL {
            for lines in [2, 5, 8, 9, 13, 19, 25] {
                for tenths in 0..200 {
                    let (base, ranks) = (board(lines, preset), f64::from(tenths) / 10.0);
                    let half_a_point = ranks_per_stone(base.size()) / POINTS_PER_STONE / 2.0;
                    let miss = head_start(&suggest(&base, ranks)) - ranks;
                    assert!(
                        miss.abs() <= half_a_point + 1e-9,
                        "{preset:?}, {lines} lines, {ranks} ranks"
                    );
                }
            }
        }
    }
}
