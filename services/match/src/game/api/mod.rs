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
use xxhash_rust::xxh3::xxh3_64;

use self::view::View;
use super::domain::{Action, Command};
use super::{Executed, GameId, Order, Record, Request};
use crate::club::Club;
use crate::request;

/// A player's write that a request id makes safe to repeat.
struct Write<'a> {
    caller: &'a Caller,
    game_id: &'a str,
    request: Request,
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
    ) -> Result<Executed, Refusal> {
        let id = self.game_id(write.game_id)?;
        let order = |record: &Record| {
            let command = Command::Player(seat(write.caller, record)?, action(record)?);
            Ok(Order { request: Some(write.request), said: write.said, ..command.into() })
        };
        self.games.execute(id, order).await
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
    /// `message` is the whole request. Its id may stay in it, as only requests that share an id
    /// are ever compared.
    fn new(
        caller: &'a Caller,
        rpc: &'static str,
        game_id: &'a str,
        request_id: &str,
        message: &impl prost::Message,
    ) -> Result<Self, Refusal> {
        // A made-up id stands in for a missing one, since a commit whose answer was lost on the
        // way from Redis is decided again.
        let id = request::bits(caller.player()?, rpc, request_id)? as u64;
        let digest = (!request_id.is_empty()).then(|| xxh3_64(&message.encode_to_vec()));
        Ok(Self { caller, game_id, request: Request { id, digest }, said: None })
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
