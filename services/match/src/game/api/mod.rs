//! `hoshi.v1.MatchService`: protobuf in and out, and who may do what to which game.

mod chat;
mod create;
mod export;
mod play;
mod refusal;
mod service;
pub(crate) mod view;

use std::sync::Arc;

use hoshi_go::Color;
use hoshi_proto::v1::{self, RatingState, Reason};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use self::view::View;
use super::domain::{Action, Command};
use super::{GameId, Order, Record};
use crate::club::Club;
use crate::request;

/// A player's write that a request id makes safe to repeat.
struct Write<'a> {
    caller: &'a Caller,
    rpc: &'static str,
    game_id: &'a str,
    request_id: &'a str,
    said: Option<&'a str>,
}

impl Club {
    pub fn game_id(&self, text: &str) -> Result<GameId, Refusal> {
        if text.is_empty() {
            return Err(field::missing("game_id"));
        }
        Ok(self.games.store.game_id(text).ok_or(Reason::GameNotFound)?)
    }

    pub async fn read_game(&self, caller: &Caller, game_id: &str) -> Result<Arc<Record>, Refusal> {
        let tick = |record: &Record| check_visible(caller, record).map(|()| Command::Tick.into());
        Ok(self.games.execute(self.game_id(game_id)?, tick).await?.record)
    }

    async fn write(
        &self,
        write: Write<'_>,
        action: impl Fn(&Record) -> Result<Action, Refusal>,
    ) -> Result<Arc<Record>, Refusal> {
        let (id, player) = (self.game_id(write.game_id)?, write.caller.player()?);
        // A made-up id stands in for a missing one, since a commit whose answer was lost on the
        // way from Redis is decided again.
        let request = request::bits(player, write.rpc, write.request_id)? as u64;
        let order = |record: &Record| {
            let command = Command::Player(seat(write.caller, record)?, action(record)?);
            Ok(Order { request: Some(request), said: write.said, ..command.into() })
        };
        Ok(self.games.execute(id, order).await?.record)
    }

    pub fn show(&self, record: &Record) -> Option<v1::Game> {
        Some(View::now(record, &self.games).game())
    }

    /// Fills in a finished game's rating changes, which its log does not hold.
    pub async fn with_rating(&self, id: GameId, mut game: v1::Game) -> Result<v1::Game, Refusal> {
        if let Some(rating) =
            game.rating.as_mut().filter(|rating| rating.state() == RatingState::Pending)
            && let Some(changes) = self.rating_changes(id).await?
        {
            rating.set_state(RatingState::Rated);
            (rating.black, rating.white) = (Some(changes.black.into()), Some(changes.white.into()));
        }
        Ok(game)
    }
}

impl<'a> Write<'a> {
    fn new(caller: &'a Caller, rpc: &'static str, game_id: &'a str, request_id: &'a str) -> Self {
        Self { caller, rpc, game_id, request_id, said: None }
    }
}

pub fn is_visible(caller: &Caller, record: &Record) -> bool {
    let mut players = Color::BOTH.into_iter().map(|color| &record.players[color]);
    match record.game.terms.private {
        true => players.any(|player| caller.may_see(player)),
        false => players.any(|player| !caller.is_barred_from(player)),
    }
}

fn check_visible(caller: &Caller, record: &Record) -> Result<(), Refusal> {
    if is_visible(caller, record) { Ok(()) } else { Err(Reason::GameNotFound.into()) }
}

pub fn seat(caller: &Caller, record: &Record) -> Result<Color, Refusal> {
    let player = caller.player()?;
    check_visible(caller, record)?;
    Ok(record.seat_of(player).ok_or(Reason::NotAPlayer)?)
}
