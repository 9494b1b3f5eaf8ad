//! Bounds what two players can do to each other's ratings in a day, so that one cannot feed the other.

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Transaction};

use super::Players;
use crate::clock::Millis;
use crate::game::GameId;
use crate::request;
use crate::shard::MAX_ATTEMPTS;
use crate::stored::BILLION;

const DAY: Millis = Millis::hours(24);

impl Players {
    /// Counts a game among these two players' rated games of the last day. Returns false if they have
    /// had their share. A game that has been counted stays so.
    pub async fn count_rated_game(
        &self,
        id: GameId,
        players: &ByColor<String>,
    ) -> Result<bool, Refusal> {
        let key = self.rated_key(players);
        for _ in 0..MAX_ATTEMPTS {
            let now_ms = self.store.now_ms(id.shard());
            let mut all = redis::cmd("ZRANGE");
            let all: Vec<(String, i64)> =
                self.store.query(all.arg(&key).arg(0).arg(-1).arg("WITHSCORES")).await?;
            let (recent, old): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.1 >= now_ms - DAY.0);
            let is_counted = recent.iter().any(|(game, _)| game == id.as_str());
            if is_counted || recent.len() >= self.config.max_pair_rated_games as usize {
                return Ok(is_counted);
            }
            let mut transaction = self.store.begin();
            transaction.check("ZCOUNT", &key, (now_ms - DAY.0, "+inf"), recent.len().to_string());
            for (game, _) in old {
                transaction.write("ZREM", &key, game);
            }
            transaction.write("ZADD", &key, (now_ms, id.as_str())).write("PEXPIRE", &key, DAY.0);
            if transaction.commit().await? {
                return Ok(true);
            }
        }
        Err(Reason::Contended.into())
    }

    /// Gives back the place of a game that turned out to change no rating.
    pub(super) async fn uncount(
        &self,
        id: GameId,
        players: &ByColor<String>,
    ) -> Result<(), StoreError> {
        self.store.query(redis::cmd("ZREM").arg(self.rated_key(players)).arg(id.as_str())).await
    }

    /// What a player may still gain from this opponent today, in billionths.
    pub(super) async fn gain_left(
        &self,
        players: &ByColor<String>,
        color: Color,
    ) -> Result<i64, StoreError> {
        let gained: Option<i64> =
            self.store.query(redis::cmd("GET").arg(self.gained_key(players, color))).await?;
        let most = (f64::from(self.config.max_pair_rating_gain) * BILLION) as i64;
        Ok(most.saturating_sub(gained.unwrap_or(0)).max(0))
    }

    /// Has a transaction in a player's shard add a gain, or a loss, to the day's.
    pub(super) fn note_gain(
        &self,
        transaction: &mut Transaction<'_>,
        players: &ByColor<String>,
        color: Color,
        gain: i64,
    ) {
        let key = self.gained_key(players, color);
        transaction.write("INCRBY", &key, gain).write("PEXPIRE", &key, (DAY.0, "NX"));
    }

    fn rated_key(&self, ByColor { black, white }: &ByColor<String>) -> String {
        let kind = format!("rated:{:032x}", request::digest(&[black.max(white)]));
        self.store.player_key(&kind, black.min(white))
    }

    fn gained_key(&self, players: &ByColor<String>, color: Color) -> String {
        let kind = format!("gained:{:032x}", request::digest(&[&players[color.opponent()]]));
        self.store.player_key(&kind, &players[color])
    }
}
