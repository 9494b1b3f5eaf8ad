//! All of a game's keys at once, for moving the game or for taking a player out of it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use hoshi_go::{ByColor, Color};
use hoshi_proto::{Refusal, former};
use hoshi_store::{StoreError, Transaction};
use redis::Script;

use super::log::{Element, Log};
use super::{Logs, packed};
use crate::game::GameId;
use crate::game::domain::Event;

static WHOLE: LazyLock<Script> =
    LazyLock::new(|| hoshi_store::script("no-writes", include_str!("whole.lua")));

/// The last parts of the names of a game's keys.
const PARTS: [&str; 5] = ["log", "players", "chat", "notes", "summary"];

/// A game as Redis held it at one moment.
pub(super) struct Whole<'a> {
    pub read_ms: i64,
    pub log: Log,
    pub chat: Vec<String>,
    pub notes: BTreeMap<String, Vec<u8>>,
    /// It fails if any of that has changed.
    pub transaction: Transaction<'a>,
}

impl Logs {
    /// `None` if the game is not in Redis.
    pub(super) async fn whole(&self, id: GameId) -> Result<Option<Whole<'_>>, StoreError> {
        let keys = PARTS.map(|part| id.key(&self.store, part));
        let (read_ms, log, players, chat, notes): (
            _,
            Vec<Element>,
            Vec<String>,
            _,
            BTreeMap<_, _>,
        ) = self.store.redis.run(&WHOLE.key(&keys[..4])).await?;
        let Some(last) = log.last() else { return Ok(None) };
        let [black, white] =
            players.try_into().map_err(|_| StoreError::Damaged("a game's players"))?;

        // The chat changes only with the log or the players.
        let ([log_key, players_key, _, notes_key, _], mut transaction) =
            (&keys, self.store.begin());
        transaction.check("LINDEX", log_key, -1, last);
        transaction.check("LINDEX", players_key, 0, &black).check("LINDEX", players_key, 1, &white);
        transaction.check("HLEN", notes_key, None::<u8>, notes.len().to_string());
        for (name, value) in &notes {
            transaction.check("HGET", notes_key, name, value);
        }
        let log =
            Log { id, players: ByColor { black, white }.into(), elements: packed::unpack(log)? };
        Ok(Some(Whole { read_ms, log, chat, notes, transaction }))
    }

    /// Has a transaction delete a game's keys, with every feature's notes on it.
    pub fn delete(&self, transaction: &mut Transaction<'_>, id: GameId) {
        for part in PARTS {
            transaction.even_if_full().delete(&id.key(&self.store, part));
        }
    }

    /// Empties a player's seat in a finished game, erases what they said in its chat, and takes their
    /// id and name out of what their opponent said. Returns false if the game changed meanwhile.
    pub async fn remove_player(
        &self,
        id: GameId,
        player: &str,
        name: &str,
    ) -> Result<bool, Refusal> {
        self.reopen(id).await?;
        let Some(Whole { log, chat, mut transaction, .. }) = self.whole(id).await? else {
            return Ok(false);
        };
        let Some(seat) = Color::BOTH.into_iter().find(|&it| log.players[it] == player) else {
            return Ok(true);
        };
        let speakers = log.read(|log| {
            let mut speakers = Vec::new();
            log.replay_commits(|_, _, events| {
                let speaker =
                    |event: &Event| if let Event::Said { by } = event { Some(*by) } else { None };
                speakers.extend(events.iter().filter_map(speaker));
            })?;
            Ok(speakers)
        });
        for (index, (text, by)) in chat.iter().zip(speakers.await?).enumerate() {
            let kept =
                if by == seat { String::new() } else { former::redact(text, &[player, name]) };
            transaction.write("LSET", &id.key(&self.store, "chat"), (index, kept));
        }
        transaction.write(
            "LSET",
            &id.key(&self.store, "players"),
            (u8::from(seat == Color::White), ""),
        );
        // The next reader makes it again.
        Ok(transaction.delete(&id.key(&self.store, "summary")).commit().await?)
    }
}
