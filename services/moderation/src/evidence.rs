//! A game as the match service shows it, made into evidence.

use hoshi_go::{Color, Move, Point, Position};
use hoshi_proto::v1::{self, GetEvidenceResponse, Reason};
use hoshi_proto::{Refusal, field};

use crate::stored::{self, Evidence, Remark};
use crate::time;

/// The stored form of a point is `y * LINES + x`.
const LINES: u32 = 25;

/// A copy of a game that names no game, no player and no time of day.
pub fn copy(found: &GetEvidenceResponse, accused: &str) -> Result<Evidence, Refusal> {
    let game = field::required(found.game.as_ref(), "game")?;
    let settings = game.settings.unwrap_or_default().resolve()?;
    let mut position = Position::start(&settings);
    let rows = position.board().rows();
    let mut moves = Vec::new();
    for played in &game.moves {
        let point = played.point.map(|point| point.to_point("point")).transpose()?;
        let color = played.color().to_color().unwrap_or(position.to_move());
        let captured = position.play_as(color, point.map_or(Move::Pass, Move::Play));
        moves.push(stored::Move {
            white: color == Color::White,
            point: point.map(number),
            captured: captured.map_err(Reason::from)?.iter().map(number).collect(),
        });
    }

    let accused_is_white = game.white == accused;
    let since_start = |at: Option<prost_types::Timestamp>| {
        let [start_ms, at_ms] = [game.create_time, at].map(|at| at.map_or(0, time::of_timestamp));
        (at_ms - start_ms).max(0)
    };
    let chat = found.chat_messages.iter().map(|said| Remark {
        by_accused: (said.color() == v1::Color::White) == accused_is_white,
        number: said.number,
        text: said.text.clone(),
        elapsed_ms: since_start(said.create_time),
    });
    let afterwords = found.afterwords.iter().filter(|said| !said.removed).map(|said| Remark {
        by_accused: said.author == accused,
        number: 0,
        text: [said.phrase.as_str(), &said.text].join("\n").trim().to_owned(),
        elapsed_ms: since_start(said.create_time),
    });
    let score = game.result.as_ref().and_then(|result| result.score.as_ref());
    let dead = score.iter().flat_map(|score| &score.dead);
    Ok(Evidence {
        rows,
        moves,
        accused_is_white,
        result: game.result.as_ref().map(|result| result.text.clone()).unwrap_or_default(),
        dead: dead.filter_map(|point| point.to_point("dead").ok()).map(number).collect(),
        komi: (settings.komi() + settings.compensation()).to_f64(),
        handicap: settings.handicap().into(),
        preset: game.settings.and_then(|it| it.rules).unwrap_or_default().preset,
        rated: game.rated,
        remarks: chat.chain(afterwords).filter(|remark| !remark.text.is_empty()).collect(),
        sequence: game.sequence,
    })
}

/// Black's and White's display names, each empty if the player has none.
pub fn display_names(game: &v1::Game) -> [&str; 2] {
    [&game.black_player, &game.white_player]
        .map(|card| card.as_ref().map_or("", |it| &it.display_name))
}

/// A stored point as the API has it.
pub fn point(&number: &u32) -> v1::Point {
    v1::Point { x: Some((number % LINES) as i32), y: Some((number / LINES) as i32) }
}

fn number(point: Point) -> u32 {
    u32::from(point.y) * LINES + u32::from(point.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_chat(texts: &[&str]) -> Evidence {
        let said = |(number, &text): (i32, &&str)| v1::ChatMessage {
            number,
            text: text.into(),
            ..Default::default()
        };
        let chat_messages = (1..).zip(texts).map(said).collect();
        let found = GetEvidenceResponse {
            game: Some(v1::Game::default()),
            chat_messages,
            ..Default::default()
        };
        copy(&found, "shiro").unwrap()
    }

    #[test]
    fn a_removed_message_is_no_remark_and_stays_if_it_was_copied_before() {
        let mut kept = with_chat(&["", "Fool"]);
        kept.top_up(with_chat(&["", "", "", "Sorry"]));
        assert!(kept.remarks.iter().map(|remark| &remark.text).eq(["Fool", "Sorry"]));
    }
}
