//! Slots: dealing them out, and moving one.

use std::time::Duration;

use super::{Node, RedisServer};
use crate::harness::eventually;

const SLOTS: usize = 16384;
const ALL: u32 = 1_000_000;
const KEYS_AT_ONCE: usize = 50;

impl RedisServer {
    pub(super) async fn form_cluster(&self) {
        let count = self.setup.layout.primaries();
        let (primaries, replicas) = self.nodes.split_at(count);
        for (index, node) in primaries.iter().enumerate() {
            let (first, last) = (SLOTS * index / count, SLOTS * (index + 1) / count - 1);
            node.query::<()>(("CLUSTER", "SET-CONFIG-EPOCH", index + 1)).await;
            node.query::<()>(("CLUSTER", "ADDSLOTSRANGE", first, last)).await;
        }
        // Every pair meets, since gossip would take seconds.
        for (index, node) in self.nodes.iter().enumerate() {
            for other in &self.nodes[..index] {
                node.query::<()>(&["CLUSTER", "MEET", "127.0.0.1", &other.port, &other.bus_port])
                    .await;
            }
        }
        for (replica, primary) in replicas.iter().zip(primaries.iter().cycle()) {
            let follow = ["CLUSTER", "REPLICATE", &primary.id().await];
            eventually("nodes to meet", async || replica.try_query::<()>(&follow).await.ok()).await;
        }
    }

    /// Whether every node knows all the slots and all the others' roles, and suspects none.
    pub(super) async fn cluster_agrees(&self) -> bool {
        let replicas = self.nodes.len() - self.setup.layout.primaries();
        for node in &self.nodes {
            let info: String = node.query(&["CLUSTER", "INFO"]).await;
            let others: String = node.query(&["CLUSTER", "NODES"]).await;
            let serving = info.contains("cluster_state:ok")
                && info.contains(&format!("cluster_slots_ok:{SLOTS}"));
            if !serving || others.contains("fail") || others.matches("slave").count() != replicas {
                return false;
            }
        }
        true
    }

    /// Moves a key's slot to the next primary, in the steps that `redis-cli --cluster` takes. It
    /// rests `half_way`, with the games on one side and their shard's own keys on the other.
    pub async fn move_slot(&self, key: &str, half_way: Duration) {
        let (source, primaries) = (self.owner(key).await, self.primaries().await);
        let target = *primaries.iter().find(|&&index| index > source).unwrap_or(&primaries[0]);
        let (from, to) = (&self.nodes[source], &self.nodes[target]);
        let slot: u16 = from.query(&["CLUSTER", "KEYSLOT", key]).await;
        let set_slot = |state, id| ("CLUSTER", "SETSLOT", slot, state, id);

        to.query::<()>(set_slot("IMPORTING", from.id().await)).await;
        from.query::<()>(set_slot("MIGRATING", to.id().await)).await;
        let keys =
            async || from.query::<Vec<String>>(("CLUSTER", "GETKEYSINSLOT", slot, ALL)).await;
        let migrate = async |keys: Vec<String>| {
            for keys in keys.chunks(KEYS_AT_ONCE) {
                let words = ("MIGRATE", "127.0.0.1", &to.port, "", 0, 60_000, "KEYS", keys);
                from.query::<()>(words).await;
            }
        };
        migrate(keys().await.into_iter().filter(|key| key.contains(":game:")).collect()).await;
        tokio::time::sleep(half_way).await;
        while let left @ [_, ..] = &keys().await[..] {
            migrate(left.to_vec()).await;
        }
        for index in [target, source].into_iter().chain(primaries) {
            self.nodes[index].query::<()>(set_slot("NODE", to.id().await)).await;
        }
    }
}

impl Node {
    async fn id(&self) -> String {
        self.query(&["CLUSTER", "MYID"]).await
    }
}
