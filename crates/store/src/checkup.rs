//! What the primaries' settings and memory mean for our data.

use std::collections::{BTreeSet, HashMap};

use futures_util::future::join_all;
use redis::{Cmd, FromRedisValue, InfoDict, RedisResult};

use crate::topology::Node;
use crate::{Redis, StoreError};

impl Redis {
    /// The share of `maxmemory` that the fullest primary uses, among those that have a limit and tell.
    pub async fn memory_share(&self) -> Option<f64> {
        let mut command = redis::cmd("INFO");
        command.arg("memory");
        let primaries = self.topology.primaries();
        let answers = join_all(primaries.iter().map(|node| ask(node, &command))).await;
        let share = |info: InfoDict| {
            let limit = info.get::<f64>("maxmemory").filter(|&limit| limit > 0.0)?;
            let exempt = info.get::<f64>("mem_not_counted_for_evict").unwrap_or(0.0);
            Some((info.get::<f64>("used_memory")? - exempt) / limit)
        };
        answers.into_iter().flatten().filter_map(share).reduce(f64::max)
    }

    /// Refuses a Redis that may throw keys away, and warns of one that may lose writes.
    pub(crate) async fn check_up(&self) -> Result<(), StoreError> {
        let mut warnings = BTreeSet::new();
        for node in self.topology.primaries() {
            let settings = settings(&node).await?;
            let setting = |name| settings.get(name).map(String::as_str);
            match setting("maxmemory-policy") {
                Some("noeviction") => {}
                Some(policy) => {
                    return Err(StoreError::Unsuitable(format!(
                        "Redis may evict games when it is full: its maxmemory-policy is \
                         {policy}, and must be noeviction"
                    )));
                }
                None => warnings.extend([
                    "Redis forbids CONFIG and INFO, so its maxmemory-policy could not be checked: \
                     it must be noeviction",
                ]),
            }
            warnings.extend(match (setting("appendonly"), setting("appendfsync")) {
                (Some("no"), _) => Some(
                    "Redis keeps no append-only file, so a restart loses all since its last \
                     snapshot: set appendonly yes",
                ),
                (_, Some("no")) => Some(
                    "Redis never syncs its append-only file, so a crash of its machine can lose \
                     much: set appendfsync everysec",
                ),
                (_, None) => Some(
                    "Redis forbids CONFIG, so its settings for durability could not be checked in \
                     full: it needs appendonly yes, and appendfsync everysec or always",
                ),
                _ => None,
            });
        }
        warnings.into_iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(())
    }
}

/// Managed services often forbid `CONFIG`, and `INFO` tells most of the same.
async fn settings(node: &Node) -> RedisResult<HashMap<String, String>> {
    let mut config = redis::cmd("CONFIG");
    config.arg(&["GET", "maxmemory-policy", "appendonly", "appendfsync"]);
    if let Some(settings) = if_allowed(ask(node, &config).await)? {
        return Ok(settings);
    }
    let info: Option<InfoDict> = if_allowed(ask(node, &redis::cmd("INFO")).await)?;
    let field = |name| info.as_ref()?.get::<String>(name);
    let appends = field("aof_enabled").map(|on| if on == "0" { "no" } else { "yes" }.to_owned());
    let known = [("maxmemory-policy", field("maxmemory_policy")), ("appendonly", appends)];
    Ok(known.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
}

fn if_allowed<T>(answer: RedisResult<T>) -> RedisResult<Option<T>> {
    match answer {
        Err(error) if matches!(error.code(), Some("ERR" | "NOPERM")) => Ok(None),
        answer => answer.map(Some),
    }
}

async fn ask<T: FromRedisValue>(node: &Node, command: &Cmd) -> RedisResult<T> {
    command.query_async(&mut node.commands.line(&node.address, None).await?.connection()).await
}
