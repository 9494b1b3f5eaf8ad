//! Conditional moves: answers that are left for the opponent's next moves.

use hoshi_go::Move;
use hoshi_proto::v1::{self, MoveLine};

use super::point::point;
use super::reply::{Outcome, Problem, Reply};
use crate::client::{Api, Game, call, pick, tr, vertex};

/// Adds the line that these words give, or clears all for `clear`, and then shows the lines.
pub async fn command(api: &Api, game: &Game, words: &str) -> Outcome {
    let game_id = game.state.id.clone();
    let request = v1::GetConditionalMovesRequest { game_id: game_id.clone() };
    let mut lines = call!(api, matches.get_conditional_moves, request)?.lines;
    if !words.is_empty() {
        if words == "clear" {
            lines.clear();
        } else {
            let new = parse(words, game)?;
            lines.retain(|old| is_alternative(old, &new));
            lines.push(new);
        }
        let move_number = game.state.move_count + 1;
        let request = v1::SetConditionalMovesRequest { game_id, move_number, lines };
        lines = call!(api, matches.set_conditional_moves, request)?.lines;
    }
    if lines.is_empty() {
        return Ok(Reply::note(pick(
            "You have no conditional moves.",
            "У вас нет условных ходов.",
        )));
    }
    Ok(Reply::Notes(lines.iter().map(|line| describe(line, game)).collect()))
}

fn parse(words: &str, game: &Game) -> Result<MoveLine, Problem> {
    let usage = pick(
        "Give the opponent's move and your answer, in pairs: `if D4 E5`, or `if D4 E5 C3 pass`.",
        "Укажите парами ход соперника и свой ответ: `if D4 E5` или `if D4 E5 C3 pass`.",
    );
    let read = |word| match word {
        "pass" => Ok(v1::Move::from(Move::Pass)),
        _ if vertex::looks_like_one(word) => point(word, game).map(|it| Move::Play(it).into()),
        _ => Err(usage.into()),
    };
    let moves = words.split_whitespace().map(read).collect::<Result<Vec<_>, Problem>>()?;
    if moves.len() % 2 == 1 { Err(usage.into()) } else { Ok(MoveLine { moves }) }
}

/// Whether two lines part at a move of the opponent's. Otherwise the newer replaces the older.
fn is_alternative(old: &MoveLine, new: &MoveLine) -> bool {
    old.moves.iter().zip(&new.moves).position(|(a, b)| a != b).is_some_and(|place| place % 2 == 0)
}

fn describe(line: &MoveLine, game: &Game) -> String {
    let name = |played: &v1::Move| {
        vertex::name(played.to_move("move").unwrap_or(Move::Pass), game.board.size())
    };
    let pair = |[theirs, own]: &[v1::Move; 2]| {
        tr!("If {}, then {}.", "Если {}, то {}.", name(theirs), name(own))
    };
    line.moves.as_chunks().0.iter().map(pair).collect::<Vec<_>>().join(" ")
}
