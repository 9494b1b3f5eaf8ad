//! Goes through every key that fits a pattern. It is for background work, never for a call.

use std::sync::Arc;

use crate::client::Redis;
use crate::error::StoreError;
use crate::topology::Node;

/// About how many keys Redis looks at in one step.
const STEP: usize = 256;

/// A walk over the keys of every primary. A key that exists throughout comes at least once.
pub struct Scan {
    pattern: String,
    nodes: Vec<Arc<Node>>,
    cursor: u64,
}

impl Redis {
    /// Begins a walk over the keys that fit a pattern of `SCAN`.
    pub fn scan(&self, pattern: &str) -> Scan {
        Scan { pattern: pattern.to_owned(), nodes: self.topology.primaries(), cursor: 0 }
    }
}

impl Scan {
    /// The next few keys, which may be none, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<String>>, StoreError> {
        let Some(node) = self.nodes.last() else { return Ok(None) };
        let mut connection = node.commands.get(&node.address, None).await?.raw();
        let mut scan = redis::cmd("SCAN");
        scan.arg(self.cursor).arg("MATCH").arg(&self.pattern).arg("COUNT").arg(STEP);
        let (cursor, keys): (u64, Vec<Vec<u8>>) = scan.query_async(&mut connection).await?;
        self.cursor = cursor;
        if cursor == 0 {
            self.nodes.pop();
        }
        Ok(Some(keys.into_iter().filter_map(|key| String::from_utf8(key).ok()).collect()))
    }
}
