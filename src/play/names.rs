//! How players and colours are named on the screen.

use hoshi_go::Color;
use hoshi_proto::v1::{Player, PlayerCard};

use crate::client::pick;

/// The provisional rank of everybody who has declared none.
const STARTING_RANK: &str = "6k";

/// Names a player within a sentence. A card that says nothing about them is left out.
pub fn label(id: &str, card: &Option<PlayerCard>) -> String {
    let is_blank = |card: &PlayerCard| {
        card.display_name.is_empty() && card.provisional && card.rank_text == STARTING_RANK
    };
    match card {
        Some(card) if !is_blank(card) => of_card(card),
        _ if id.is_empty() => pick("a former player", "бывший игрок").to_owned(),
        _ => id.to_owned(),
    }
}

/// Such as `kuro [Ivan Petrov, 12k?]`. The id comes first, since it is what commands take and a
/// display name can be anybody's.
pub fn of_card(card: &PlayerCard) -> String {
    let rank = format!("{}{}", card.rank_text, if card.provisional { "?" } else { "" });
    let program = if card.program { pick("program", "программа") } else { "" };
    let mut parts = vec![card.display_name.as_str(), &rank, program];
    parts.retain(|part| !part.is_empty());
    format!("{} [{}]", card.player_id, parts.join(", "))
}

/// Names the owner of a profile as [`of_card`] does.
pub fn of_profile(player: &Player) -> String {
    let Player { id, display_name, rank_text, provisional, program, .. } = player.clone();
    of_card(&PlayerCard { player_id: id, display_name, rank_text, provisional, program })
}

/// Names a colour.
pub fn side(color: Color) -> &'static str {
    match color {
        Color::Black => pick("Black", "Чёрные"),
        Color::White => pick("White", "Белые"),
    }
}
