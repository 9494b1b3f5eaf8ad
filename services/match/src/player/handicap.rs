//! What stones and komi are worth in ranks.

use hoshi_go::{Counting, Preset, Settings, SettingsBuilder, Size};

/// A move is worth twice a fair komi.
const POINTS_PER_STONE: f64 = 13.0;
/// Ranks that a stone is worth, by the board's lines. Other boards lie between, or at the ends.
const RANKS_PER_STONE: [(f64, f64); 3] = [(9.0, 6.0), (13.0, 3.0), (19.0, 1.0)];
/// The most stones that a rated game may have.
pub const MAX_STONES: u8 = 9;
/// How many points a rated game's komi may be from the usual one.
pub const KOMI_RANGE: f64 = POINTS_PER_STONE;

/// By how many ranks the stones and komi favour Black, next to an even game under the same rules.
pub fn head_start(settings: &Settings) -> f64 {
    points_ahead(settings) / POINTS_PER_STONE * ranks_per_stone(settings.size())
}

/// The komi that a game with this board, these rules and these stones has if it sets none.
pub fn usual_komi(settings: &Settings) -> f64 {
    let usual = plain(settings).handicap(settings.handicap().into()).build();
    usual.unwrap_or(*settings).komi().to_f64()
}

/// The board and rules of `base`, made even for a Black who is `ranks` weaker: a stone for each
/// whole one of the difference, and komi for the rest, as far as a rated game allows. On 19x19 the
/// club has a komi of its own for each number of stones.
pub fn suggest(base: &Settings, ranks: f64) -> Settings {
    let stones = ranks.max(0.0) / ranks_per_stone(base.size());
    let size = (base.size().width(), base.size().height());
    let has_own_komi =
        |it: &Settings| it.handicap() > 0 && it.preset() == Preset::Club && size == (19, 19);
    let with_komi = |placed: Settings| {
        if has_own_komi(&placed) {
            return placed;
        }
        // Whole points, so that a komi which rules out a draw still does.
        let owed = (stones * POINTS_PER_STONE - points_ahead(&placed)).round();
        let komi = placed.komi().to_f64() - owed.clamp(-KOMI_RANGE, KOMI_RANGE);
        plain(base).handicap(placed.handicap().into()).komi(komi).build().unwrap_or(placed)
    };
    let at_most = |most: i64| {
        // One stone is no handicap, and a small board takes fewer than nine.
        let mut handicaps = (0..=most.min(MAX_STONES.into())).rev();
        handicaps.find_map(|it| plain(base).handicap(it).build().ok()).map_or(*base, with_komi)
    };
    let count = stones.round() as i64;
    let (nearest, next) = (at_most(count), at_most(count + 1));
    // Where komi cannot make up the rest, one more stone may come closer.
    let miss = |settings: &Settings| (points_ahead(settings) - stones * POINTS_PER_STONE).abs();
    let falls_short = !has_own_komi(&nearest) && miss(&nearest) > 0.5;
    if falls_short && miss(&next) < miss(&nearest) { next } else { nearest }
}

fn plain(settings: &Settings) -> SettingsBuilder {
    Settings::builder().size(settings.size()).preset(settings.preset()).rules(settings.rules())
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
        assert_eq!(suggested(19, 4.0), (4, 3.5));
        assert_eq!(suggested(19, 1.8), (2, 1.5));
        assert_eq!(suggested(19, 25.0), (9, 8.5));
        assert_eq!(suggested(13, 6.0), (2, -4.5));
        assert_eq!(suggested(9, 12.0), (2, -4.5));
    }

    #[test]
    fn the_suggestion_makes_an_even_game_as_far_as_a_rated_one_can() {
        for &preset in Preset::ALL {
            for lines in [2, 5, 8, 9, 13, 19, 25] {
                for tenths in 0..300 {
                    let (base, ranks) = (board(lines, preset), f64::from(tenths) / 10.0);
                    let (suggested, stone) = (suggest(&base, ranks), ranks_per_stone(base.size()));
                    let case = format!("{preset:?}, {lines} lines, {ranks} ranks");
                    let komi_offset = suggested.komi().to_f64() - usual_komi(&suggested);
                    assert!(komi_offset.abs() <= KOMI_RANGE, "{case}");
                    // The club's komi is fixed on 19x19, so there it goes by whole stones.
                    let points = if (preset, lines) == (Preset::Club, 19) { 13.0 } else { 0.5 };
                    let miss = (head_start(&suggested) - ranks).abs();
                    let is_in_reach = lines >= 9 && ranks <= 9.0 * stone;
                    assert!(!is_in_reach || miss <= points / 13.0 * stone + 1e-9, "{case}");
                }
            }
        }
    }
}
