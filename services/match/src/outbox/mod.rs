//! Whatever must cross from one shard to another.
//!
//! An errand is put in its shard's outbox by the same script that makes it necessary. It names
//! only a record. Whoever takes it brings the other shards in line with that record as it then is,
//! in steps that are each safe to repeat, and strikes the errand off last.

mod errand;
mod game;

use hoshi_proto::Refusal;
use hoshi_store::Swap;
use tracing::Instrument;

pub use self::errand::Errand;
use crate::club::Club;

impl Club {
    pub async fn run_errand(&self, errand: Errand) -> Result<(), Refusal> {
        let span = tracing::info_span!("errand", otel.kind = "consumer");
        if hoshi_server::exports_traces() {
            let key = errand.trace_key(self.games.store.shards);
            let cause: Option<String> = self.redis().query(redis::cmd("GETDEL").arg(key)).await?;
            cause.inspect(|parent| hoshi_server::continue_trace(&span, parent));
        }
        self.settle(errand).instrument(span).await
    }

    async fn settle(&self, errand: Errand) -> Result<(), Refusal> {
        match errand {
            Errand::Game(id) => self.settle_game(id).await,
            Errand::Compaction(id) => self.compact_game(id).await,
            Errand::Afterword(id, color) | Errand::Removal(id, color) => {
                // The news of the game's end comes before its afterword.
                self.settle_game(id).await?;
                self.settle_afterword(&*self.games.current(id).await?, color).await?;
                self.strike_off(Swap::default(), errand).run(self.redis()).await?;
                Ok(())
            }
            Errand::Challenge(id) => self.settle_challenge(id).await.map(drop),
            Errand::Pairing(id) => self.settle_pairing(id).await,
        }
    }

    /// Adds an errand, due from `due_ms`, to a change in its shard.
    pub fn enqueue(&self, mut swap: Swap, errand: Errand, due_ms: i64) -> Swap {
        if let Some(parent) = hoshi_server::traceparent() {
            let key = errand.trace_key(self.games.store.shards);
            swap = swap.write("SET", &key, (parent, "PX", Errand::TRACE_LIFE.0));
        }
        swap.write("ZADD", self.games.store.outbox(errand.shard()), (due_ms, errand.to_string()))
    }

    pub fn strike_off(&self, swap: Swap, errand: Errand) -> Swap {
        swap.write("ZREM", self.games.store.outbox(errand.shard()), errand.to_string())
    }
}
