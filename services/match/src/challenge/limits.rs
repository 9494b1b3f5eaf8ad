//! Keeps one player from burying another in challenges. Challenges that are made at the same
//! moment can all pass, so the bounds are not exact.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::Challenges;
use super::domain::Challenge;
use crate::clock::Millis;
use crate::request;

const HOUR: Millis = Millis::hours(1);

impl Challenges {
    /// Refuses a new challenge, or counts it towards the hour's limit.
    pub(super) async fn admit(&self, new: &Challenge) -> Result<(), Refusal> {
        let config = &self.config;
        for list in self.lists_of(new) {
            let pending = self.pending_in(&list).await?;
            let what = "pending challenges sent, or received";
            below(pending.len(), config.max_player_challenges, what)?;
            let same_pair = pending.iter().filter(|other| {
                !new.to_anyone
                    && other.challenger == new.challenger
                    && other.opponent == new.opponent
            });
            below(
                same_pair.count(),
                config.max_pair_challenges,
                "pending challenges to one player",
            )?;
        }
        let Some(opponent) = &new.opponent else { return Ok(()) };
        let kind = format!("challenged:{:032x}", request::digest(&[opponent]));
        let key = self.store.player_key(&kind, &new.challenger);
        let sent: Option<usize> = self.store.query(redis::cmd("GET").arg(&key)).await?;
        let what = "challenges to one player in an hour";
        below(sent.unwrap_or(0), config.max_pair_challenges_per_hour, what)?;
        let mut transaction = self.store.begin();
        transaction
            .write("INCRBY", &key, 1)
            .write("PEXPIRE", &key, (HOUR.0, "NX"))
            .commit()
            .await?;
        Ok(())
    }
}

fn below(count: usize, limit: u32, what: &str) -> Result<(), Refusal> {
    if count < limit as usize {
        return Ok(());
    }
    Err(Refusal::new(Reason::TooManyChallenges, format!("a player has at most {limit} {what}")))
}
