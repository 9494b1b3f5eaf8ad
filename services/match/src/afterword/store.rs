use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_store::{StoreError, Swap};

use crate::club::Club;
use crate::feed::{Item, Kind};
use crate::game::{GameId, Record};
use crate::outbox::Errand;
use crate::stored::{self, Afterword};

impl Club {
    pub(super) async fn afterword(
        &self,
        id: GameId,
        author: Color,
    ) -> Result<Option<Afterword>, StoreError> {
        let mut read = redis::cmd("HGET");
        let bytes: Option<Vec<u8>> = self
            .redis()
            .query(read.arg(self.games.store.key(id, "notes")).arg(field(author)))
            .await?;
        bytes.map(|bytes| stored::unpack(&bytes)).transpose()
    }

    /// Does nothing if the author has left one already.
    pub(super) async fn add_afterword(
        &self,
        id: GameId,
        author: Color,
        afterword: &Afterword,
        ended_ms: i64,
    ) -> Result<(), StoreError> {
        let notes = self.games.store.key(id, "notes");
        let swap = Swap::default()
            .check("HGET", &notes, field(author), "")
            .write("HSET", &notes, (field(author), stored::pack(afterword)))
            .write(
                "ZADD",
                &self.key(id.shard(), "thanked"),
                (ended_ms, thanked_member(id, author)),
            );
        self.enqueue(swap, Errand::Afterword(id, author), 0).run(self.redis()).await.map(drop)
    }

    pub async fn erase_afterword(&self, record: &Record, author: Color) -> Result<(), Refusal> {
        let id = record.id;
        let Some(afterword) = self.afterword(id, author).await? else { return Ok(()) };
        let erased =
            Afterword { removed: true, phrase_id: String::new(), text: String::new(), ..afterword };
        let swap = Swap::default()
            .write(
                "HSET",
                &self.games.store.key(id, "notes"),
                (field(author), stored::pack(&erased)),
            )
            .write("ZREM", &self.key(id.shard(), "thanked"), thanked_member(id, author));
        self.enqueue(swap, Errand::Removal(id, author), 0).run(self.redis()).await?;
        Ok(self.revoke_authority(record, author).await?)
    }

    /// Brings the author's Authority and the recipient's feed in line with an afterword.
    pub async fn settle_afterword(&self, record: &Record, author: Color) -> Result<(), Refusal> {
        let Some(afterword) = self.afterword(record.id, author).await? else { return Ok(()) };
        if afterword.removed {
            return Ok(self.revoke_authority(record, author).await?);
        }
        if afterword.eligible {
            self.grant_authority(record, author, afterword.create_time_ms).await?;
        }
        let mut item = Item::new(Kind::Afterword, record.id, afterword.create_time_ms, 0);
        item.stored.seat = stored::seat(author.opponent());
        Ok(self
            .tell(&record.players[author.opponent()], &format!("afterword:{}", record.id), &[item])
            .await?)
    }
}

fn field(author: Color) -> String {
    format!("afterword {}", author.initial())
}

fn thanked_member(id: GameId, author: Color) -> String {
    format!("{id} {}", author.initial())
}
