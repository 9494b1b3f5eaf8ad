//! Writes in the audit log what moderators and admins did in the match service.

use hoshi_proto::Refusal;
use hoshi_proto::v1::StaffAction;

use super::{ATTEMPTS, Cases, contended};
use crate::match_client::MatchClient;
use crate::store::Record;
use crate::stored::{Collected, Event};
use crate::time;

/// The most batches that one collection takes. The next collection takes the rest.
const MOST_BATCHES: usize = 100;
/// How long an action may go unacknowledged, and still not be audited twice.
const MARK_LIFE_MS: i64 = 30 * time::DAY_MS;

impl Cases {
    /// Moves the match service's waiting actions into the audit log. An action is acknowledged only
    /// once it is stored, so this may be cut off at any point, and may run in several processes.
    pub(crate) async fn collect_staff_actions(&self, matches: &MatchClient) -> Result<(), Refusal> {
        let mut stored = Vec::new();
        for _ in 0..MOST_BATCHES {
            let actions = matches.staff_actions(std::mem::take(&mut stored)).await?;
            if actions.is_empty() {
                break;
            }
            for action in actions {
                self.audit_once(&action).await?;
                stored.push(action.ack_token);
            }
        }
        Ok(())
    }

    /// The entry and the mark that it exists are one write, so a repeat adds nothing.
    async fn audit_once(&self, action: &StaffAction) -> Result<(), Refusal> {
        let mark = Record::Collected(&action.id);
        let event = Event {
            kind: action.kind,
            at_ms: action.create_time.map_or(0, time::of_timestamp),
            moderator: action.moderator.clone(),
            game_id: action.game_id.clone(),
            player_hash: action.player_hash.clone(),
            unconfirmed: action.unconfirmed,
            ..Event::default()
        };
        for _ in 0..ATTEMPTS {
            let mut transaction = self.store.begin();
            if transaction.read::<Collected>(mark).await?.is_some() {
                return Ok(());
            }
            transaction.put_for(mark, &Collected {}, MARK_LIFE_MS);
            transaction.audit(&event);
            if transaction.commit().await? {
                self.metrics.audited(&event);
                return Ok(());
            }
        }
        Err(contended())
    }
}
