//! A player's conditional moves.

use hoshi_proto::v1::{self, MoveLine, Reason, SetConditionalMovesRequest};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use super::MatchApi;
use crate::api::access::{GameAccess, seat};
use crate::game::Record;
use crate::game::domain::Lines;
use crate::shard::MAX_ATTEMPTS;

impl MatchApi {
    pub(super) async fn set_lines(
        &self,
        caller: &Caller,
        asked: &SetConditionalMovesRequest,
    ) -> Result<Vec<MoveLine>, Refusal> {
        let (number, most) =
            (field::ordinal(asked.move_number, "move_number")?, self.max_conditional_moves);
        if asked.lines.len() > most || asked.lines.iter().any(|line| line.moves.len() > most) {
            return Err(field::invalid(
                "lines",
                format_args!("has at most {most} lines of {most} moves"),
            ));
        }
        let moves =
            |line: &MoveLine| line.moves.iter().map(|it| it.to_move("lines.moves")).collect();
        let lines: Vec<Vec<_>> = asked.lines.iter().map(moves).collect::<Result<_, _>>()?;
        for _ in 0..MAX_ATTEMPTS {
            let record = self.access.read(caller, &asked.game_id).await?;
            let lines =
                Lines::new(&record.game, seat(caller, &record)?, number as usize, lines.clone())?;
            if self.access.games.logs.put_lines(&record, &lines).await? {
                return Ok(asked.lines.clone());
            }
        }
        Err(Reason::Contended.into())
    }
}

impl GameAccess {
    /// What is left of a player's own conditional moves in a game.
    pub(in crate::api) async fn lines(
        &self,
        record: &Record,
        player: &str,
    ) -> Result<Vec<MoveLine>, Refusal> {
        let lines = self.games.logs.lines(record.id).await?.lines;
        let own = lines.iter().filter(|lines| record.players[lines.by] == player);
        let rests = own.flat_map(|lines| lines.remaining(&record.game));
        Ok(rests
            .map(|rest| MoveLine { moves: rest.iter().map(|&it| v1::Move::from(it)).collect() })
            .collect())
    }
}
