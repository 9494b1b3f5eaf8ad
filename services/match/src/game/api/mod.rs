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
use hoshi_proto::v1::{self, Reason};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;
use sha2::{Digest, Sha256};

use self::view::View;
use super::domain::{Action, Command, Policy};
use super::watch::Rooms;
use super::{GameId, Games, Order, Record};
use crate::clock::Millis;
use crate::lobby::Lobby;

pub struct MatchApi {
    pub games: Arc<Games>,
    pub rooms: Arc<Rooms>,
    pub lobby: Arc<Lobby>,
    pub policy: Policy,
    pub default_move_time: Millis,
}

/// A player's write that a request id makes safe to repeat.
struct Write<'a> {
    caller: &'a Caller,
    rpc: &'static str,
    game_id: &'a str,
    request_id: &'a str,
    said: Option<&'a str>,
}

impl MatchApi {
    fn game_id(&self, text: &str) -> Result<GameId, Refusal> {
        if text.is_empty() {
            return Err(field::missing("game_id"));
        }
        Ok(self.games.store.game_id(text).ok_or(Reason::GameNotFound)?)
    }

    async fn read(&self, caller: &Caller, game_id: &str) -> Result<Arc<Record>, Refusal> {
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
        let request = match field::request_id(write.request_id)? {
            Some(request_id) => digest(&[player, write.rpc, request_id]) as u64,
            None => rand::random(),
        };
        let order = |record: &Record| {
            let command = Command::Player(seat(write.caller, record)?, action(record)?);
            Ok(Order { request: Some(request), said: write.said, ..command.into() })
        };
        Ok(self.games.execute(id, order).await?.record)
    }

    fn show(&self, record: &Record) -> Option<v1::Game> {
        Some(View::now(record, &self.games).game())
    }
}

impl<'a> Write<'a> {
    fn new(caller: &'a Caller, rpc: &'static str, game_id: &'a str, request_id: &'a str) -> Self {
        Self { caller, rpc, game_id, request_id, said: None }
    }
}

fn check_visible(caller: &Caller, record: &Record) -> Result<(), Refusal> {
    let insider = || Color::BOTH.into_iter().any(|color| caller.may_see(&record.players[color]));
    if record.game.terms.private && !insider() { Err(Reason::GameNotFound.into()) } else { Ok(()) }
}

fn seat(caller: &Caller, record: &Record) -> Result<Color, Refusal> {
    let player = caller.player()?;
    check_visible(caller, record)?;
    Ok(record.seat_of(player).ok_or(Reason::NotAPlayer)?)
}

/// Stored with games, so it must stay the same in every version.
fn digest(parts: &[&str]) -> u128 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}
