//! Keeps one player from burying another in challenges. Challenges that are made at the same
//! moment can all pass, so the bounds are not exact.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::Swap;

use super::domain::{Challenge, State};
use crate::clock::Millis;
use crate::club::Club;
use crate::listing::{self, Listed};
use crate::request;

const HOUR: Millis = Millis::hours(1);

impl Club {
    /// Refuses a new challenge, or counts it towards the hour's limit.
    pub(super) async fn admit_challenge(&self, new: &Challenge) -> Result<(), Refusal> {
        let config = &self.config;
        for list in self.lists_of(new) {
            let pending = self.pending_in(&list).await?;
            below(
                pending.len(),
                config.max_player_challenges,
                "pending challenges sent, or received",
            )?;
            let same_pair = |other: &&Challenge| {
                !new.to_anyone
                    && other.challenger == new.challenger
                    && other.opponent == new.opponent
            };
            below(
                pending.iter().filter(same_pair).count(),
                config.max_pair_challenges,
                "pending challenges to one player",
            )?;
        }
        let Some(opponent) = &new.opponent else { return Ok(()) };
        let key = self.player_key(
            &format!("challenged:{:032x}", request::digest(&[opponent])),
            &new.challenger,
        );
        let sent: Option<usize> = self.redis().query(redis::cmd("GET").arg(&key)).await?;
        below(
            sent.unwrap_or(0),
            config.max_pair_challenges_per_hour,
            "challenges to one player in an hour",
        )?;
        Swap::default()
            .write("INCRBY", &key, 1)
            .write("PEXPIRE", &key, (HOUR.0, "NX"))
            .run(self.redis())
            .await?;
        Ok(())
    }

    /// It also clears out what a slow pod has put back after the challenge closed.
    async fn pending_in(&self, list: &str) -> Result<Vec<Challenge>, Refusal> {
        let members: Vec<String> =
            self.redis().query(redis::cmd("ZRANGE").arg(list).arg(0).arg(-1)).await?;
        let read = |listed: Listed| async move {
            let challenge = self.challenge(listed.id).await?.map(|held| held.challenge);
            let pending = challenge.filter(|challenge| {
                challenge.state_at(self.now_ms(listed.id.shard())) == State::Pending
            });
            if pending.is_none() {
                self.redis()
                    .query::<()>(redis::cmd("ZREM").arg(list).arg(listed.to_string()))
                    .await?;
            }
            Ok(pending)
        };
        listing::fetch(members.iter().filter_map(|member| Listed::parse(member)).collect(), read)
            .await
    }
}

fn below(count: usize, limit: u32, what: &str) -> Result<(), Refusal> {
    if count < limit as usize {
        return Ok(());
    }
    Err(Refusal::new(Reason::TooManyChallenges, format!("a player has at most {limit} {what}")))
}
