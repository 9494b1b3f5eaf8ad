//! Compare, then write: a change to one shard that is made whole or not at all.

use std::sync::LazyLock;

use redis::{Script, ToRedisArgs};

use crate::client::Redis;
use crate::error::StoreError;
use crate::script::script;

static SWAP: LazyLock<Script> = LazyLock::new(|| script("", include_str!("swap.lua")));

/// Far longer than a script goes on being sent again.
const MARK_LIFE_MS: u32 = 30_000;

/// Writes that depend on what was read before. To be safe to run twice, they must either be
/// harmless to repeat or change something that is checked.
#[derive(Default)]
#[must_use]
pub struct Swap {
    checks: Vec<Call>,
    writes: Vec<Call>,
}

struct Call {
    command: &'static str,
    key: String,
    args: Vec<Vec<u8>>,
    expected: Vec<u8>,
}

impl Swap {
    /// A change that can be made only until `limit_ms` by Redis's time, which must be at most
    /// seconds away. A repeat finds `mark`, a key of its own, and reports success.
    pub fn once(mark: &str, limit_ms: i64) -> Self {
        let swap = Self::default().check("ONCE", mark, None::<u8>, limit_ms.to_string());
        swap.write("SET", mark, ("", "PX", MARK_LIFE_MS))
    }

    /// Requires a read to give `expected`. Empty stands for no value.
    pub fn check(
        mut self,
        command: &'static str,
        key: &str,
        args: impl ToRedisArgs,
        expected: impl AsRef<[u8]>,
    ) -> Self {
        let expected = expected.as_ref().to_vec();
        self.checks.push(Call {
            command,
            key: key.to_owned(),
            args: args.to_redis_args(),
            expected,
        });
        self
    }

    /// Requires a string key to hold `expected`.
    pub fn expect(self, key: &str, expected: impl AsRef<[u8]>) -> Self {
        self.check("GET", key, None::<u8>, expected)
    }

    /// Adds a write, which is one of the commands that `script.lua` lists. If its key is of the
    /// wrong type, the change fails with [`StoreError::Damaged`] and nothing is written.
    pub fn write(mut self, command: &'static str, key: &str, args: impl ToRedisArgs) -> Self {
        self.writes.push(Call {
            command,
            key: key.to_owned(),
            args: args.to_redis_args(),
            expected: Vec::new(),
        });
        self
    }

    /// Returns whether every check held, and so the writes were made.
    pub async fn run(self, redis: &Redis) -> Result<bool, StoreError> {
        let mut script = SWAP.arg(self.checks.len());
        for call in self.checks.iter().chain(&self.writes) {
            script
                .key(&call.key)
                .arg(call.command)
                .arg(&call.expected)
                .arg(call.args.len())
                .arg(&call.args);
        }
        redis.run(&script).await
    }
}
