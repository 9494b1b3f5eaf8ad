use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Swap};

use crate::club::Club;
use crate::game::domain::Terms;
use crate::game::{GameId, Record};
use crate::listing::{self, Listed};

/// An id that has had no game for this long is left from a creation that failed.
const CREATION_LIMIT_MS: i64 = 60_000;

impl Club {
    /// Refuses a new game if Redis is nearly full, or a player is suspended or has too many. Games
    /// that begin at the same moment can all pass, so the bound is not exact.
    pub async fn check_may_seat(&self, players: &ByColor<String>) -> Result<(), Refusal> {
        self.headroom.check()?;
        let limit = self.config.max_player_games as usize;
        for color in Color::BOTH {
            let player = &players[color];
            self.check_may_start(player).await?;
            let listed: usize = self
                .redis()
                .query(redis::cmd("ZCARD").arg(self.player_key("lobby", player)))
                .await?;
            // A full lobby may hold games that have just ended.
            if listed >= limit && self.unfinished_games(player).await?.len() >= limit {
                let message = format!("{color} has {limit} unfinished games, the most allowed");
                return Err(Refusal::new(Reason::TooManyGames, message));
            }
        }
        Ok(())
    }

    /// Begins a game, or returns the one that has this id.
    pub async fn start_game(
        &self,
        id: GameId,
        players: &ByColor<String>,
        terms: &Terms,
    ) -> Result<Arc<Record>, Refusal> {
        // The lobby comes first: an id with no game is passed over, but a game that is in no lobby
        // would be lost to its players.
        for color in Color::BOTH {
            let mut enter = redis::cmd("ZADD");
            enter
                .arg(self.player_key("lobby", &players[color]))
                .arg(self.now_ms(id.shard()))
                .arg(id.as_str());
            self.redis().query::<()>(&enter).await?;
        }
        self.games.create(id, players, terms).await
    }

    /// Moves a finished game from its players' lobbies to their histories.
    pub async fn shelve(&self, record: &Record) -> Result<(), StoreError> {
        let Some(time_ms) = record.ended_ms() else { return Ok(()) };
        for player in [&record.players.black, &record.players.white] {
            let listed = (0, Listed { time_ms, id: record.id }.to_string());
            let mut swap =
                Swap::default().write("ZADD", &self.player_key("history", player), &listed);
            // Others get a list of their own, since even a page token tells of a game.
            if !record.game.terms.private {
                swap = swap.write("ZADD", &self.player_key("public-history", player), &listed);
            }
            swap.write("ZREM", &self.player_key("lobby", player), record.id.as_str())
                .run(self.redis())
                .await?;
        }
        Ok(())
    }

    /// In no order.
    pub async fn unfinished_games(&self, player: &str) -> Result<Vec<Arc<Record>>, Refusal> {
        let mut all = redis::cmd("ZRANGE");
        all.arg(self.player_key("lobby", player)).arg(0).arg(-1).arg("WITHSCORES");
        let members: Vec<(String, i64)> = self.redis().query(&all).await?;
        let listed = members.into_iter().filter_map(|(id, time_ms)| {
            Some(Listed { time_ms, id: self.games.store.game_id(id)? })
        });
        listing::fetch(listed.collect(), |listed| self.if_unfinished(player, listed)).await
    }

    async fn if_unfinished(
        &self,
        player: &str,
        Listed { time_ms, id }: Listed,
    ) -> Result<Option<Arc<Record>>, Refusal> {
        let stale = match self.games.current(id).await {
            Ok(record) if record.ended.is_none() && record.seat_of(player).is_some() => {
                return Ok(Some(record));
            }
            Ok(_) => true,
            Err(refusal) if refusal.reason == Reason::GameNotFound => {
                self.now_ms(id.shard()) - time_ms > CREATION_LIMIT_MS
            }
            Err(refusal) => return Err(refusal),
        };
        if stale {
            self.redis()
                .query::<()>(
                    redis::cmd("ZREM").arg(self.player_key("lobby", player)).arg(id.as_str()),
                )
                .await?;
        }
        Ok(None)
    }
}
