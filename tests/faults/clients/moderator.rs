//! Complaints, and the moderators who decide them.

use std::time::Duration;

use hoshi_client::Client;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Clients;
use crate::faults::history::Fact;

const LOOK_EVERY: Duration = Duration::from_millis(400);

impl Clients {
    pub(super) async fn complain(&self, game_id: String, player: &str, text: String) {
        let request = FileComplaintRequest {
            game_id,
            category: ComplaintCategory::Rudeness.into(),
            text: text.clone(),
            request_id: text.clone(),
            ..Default::default()
        };
        let file = async |me: Client| me.complaints().file_complaint(request.clone()).await;
        let me = self.at_moderation(player, Role::Player);
        let _ = me.call("FileComplaint", file, |_| Some(Fact::Complaint { text })).await;
    }

    /// Decides cases until there is none after `closing`.
    pub async fn moderate(&self, name: &str, closing: &CancellationToken) {
        let me = self.at_moderation(name, Role::Moderator);
        for turn in 0_u32.. {
            let is_last = closing.is_cancelled();
            let request = ClaimNextCaseRequest { request_id: turn.to_string() };
            let claim = async |me: Client| me.moderation().claim_next_case(request.clone()).await;
            let claimed = me.ask("ClaimNextCase", claim).await;
            let Some(case) = claimed.ok().and_then(|answer| answer.moderation_case) else {
                if is_last {
                    return;
                }
                sleep(LOOK_EVERY).await;
                continue;
            };

            let (text, upheld) = (format!("Verdict {turn} of {name}"), self.chance(0.5));
            let warning = SanctionOrder { kind: SanctionKind::Warning.into(), duration: None };
            let request = ResolveCaseRequest {
                case_id: case.id.clone(),
                verdict: if upheld { Verdict::Upheld } else { Verdict::Dismissed }.into(),
                answer: Some(ModeratorAnswer { text: text.clone(), ..Default::default() }),
                sanctions: upheld.then_some(warning).into_iter().collect(),
                request_id: turn.to_string(),
                ..Default::default()
            };
            let resolve = async |me: Client| me.moderation().resolve_case(request.clone()).await;
            let fact = Fact::Verdict { case: case.id, text };
            let _ = me.call("ResolveCase", resolve, |_| Some(fact)).await;
        }
    }
}
