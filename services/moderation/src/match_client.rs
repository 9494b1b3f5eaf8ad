//! Calls to the match service.

use std::time::Duration;

use hoshi_client::{Client, Peers};
use hoshi_proto::Refusal;
use hoshi_proto::v1::audit_service_client::AuditServiceClient;
use hoshi_proto::v1::enforcement_service_client::EnforcementServiceClient;
use hoshi_proto::v1::{self, GetEvidenceResponse, Reason};
use hoshi_server::{Claims, Key, Role};
use tonic::{Request, Status};

use crate::domain::former;
use crate::stored::job::Task;
use crate::stored::{self, Case, Evidence};
use crate::{evidence, time};

const TOKEN_LIFE: Duration = Duration::from_secs(60);
/// How long a moderator waits for fresher evidence than what is kept.
const TOP_UP_LIMIT: Duration = Duration::from_secs(1);
/// Room for a game with the longest chat that can be allowed: 2,000 messages of 2,000 bytes.
const EVIDENCE_BYTES: usize = 8 << 20;

/// Calls the match service with a short-lived token of the role `service`.
pub struct MatchClient {
    pub peers: Peers,
    pub key: Key,
    pub timeout: Duration,
}

impl MatchClient {
    /// All that was played and said in a game.
    pub async fn game(&self, game_id: &str) -> Result<GetEvidenceResponse, Refusal> {
        let request = traced(v1::GetEvidenceRequest { game_id: game_id.to_owned() });
        let call = async { self.enforcement()?.get_evidence(request).await };
        match tokio::time::timeout(self.timeout, call).await {
            Ok(Ok(response)) => Ok(response.into_inner()),
            Ok(Err(status)) if is_gone(&status) => Err(Reason::GameNotFound.into()),
            Ok(Err(status)) => {
                tracing::warn!(cause = cause(&status), "the match service gave no evidence");
                Err(Reason::EvidenceUnavailable.into())
            }
            Err(_) => Err(Reason::EvidenceUnavailable.into()),
        }
    }

    /// A fresh copy of a case's game, if one can be had at once.
    pub async fn later_evidence(&self, case: &Case) -> Option<Evidence> {
        if !case.has_reporter() {
            return None;
        }
        let found = tokio::time::timeout(TOP_UP_LIMIT, self.game(&case.game_id)).await;
        let found = found.ok()?.ok()?;
        // With an empty seat it could not be told who said what.
        let game =
            found.game.as_ref().filter(|game| !game.black.is_empty() && !game.white.is_empty())?;
        let mut copy = evidence::copy(&found, &case.accused).ok()?;
        copy.replace_names(case, evidence::display_names(game));
        Some(copy)
    }

    /// Acknowledges the staff actions that have been stored, and returns the next that are waiting.
    pub async fn staff_actions(
        &self,
        ack_tokens: Vec<Vec<u8>>,
    ) -> Result<Vec<v1::StaffAction>, Refusal> {
        let request = traced(v1::CollectStaffActionsRequest { ack_tokens });
        let call = async {
            AuditServiceClient::new(self.client()?.transport()).collect_staff_actions(request).await
        };
        let failure = match tokio::time::timeout(self.timeout, call).await {
            Ok(Ok(response)) => return Ok(response.into_inner().actions),
            Ok(Err(status)) => cause(&status),
            Err(_) => "no answer in time".to_owned(),
        };
        Err(Refusal::new(Reason::EvidenceUnavailable, failure))
    }

    /// Has the match service carry out a job. The error is fit for a log.
    pub async fn enforce(&self, job_id: &str, task: Task) -> Result<(), String> {
        match self.call(job_id, task).await {
            Err(status) if !is_gone(&status) && !names_no_player(&status) => Err(cause(&status)),
            _ => Ok(()),
        }
    }

    async fn call(&self, job_id: &str, task: Task) -> Result<(), Status> {
        let mut enforcement = self.enforcement()?;
        match task {
            Task::Restrict(order) => {
                let restriction = if order.suspension {
                    v1::Restriction::Suspension
                } else {
                    v1::Restriction::Mute
                };
                let request = v1::RestrictRequest {
                    sanction_id: order.sanction_id,
                    player_hash: former::hash(&order.player).unwrap_or_default().to_owned(),
                    player_id: former::shown(&order.player),
                    restriction: restriction.into(),
                    end_time: Some(time::timestamp(order.end_ms)),
                    lifted: order.lifted,
                };
                enforcement.restrict(traced(request)).await.map(drop)
            }
            Task::RemoveAfterword(stored::RemoveAfterword { game_id, author }) => {
                let request = v1::RemoveAfterwordRequest { game_id, author };
                enforcement.remove_afterword(traced(request)).await.map(drop)
            }
            Task::Annul(game_id) => {
                let request = v1::AnnulGameRequest { game_id };
                self.client()?.matches().annul_game(traced(request)).await.map(drop)
            }
            Task::Notify(stored::Notify { player, kind, subject_id }) => {
                let request = v1::SendNoticeRequest {
                    player_id: player,
                    notice: Some(v1::Notice { kind, subject_id }),
                    request_id: job_id.to_owned(),
                };
                enforcement.send_notice(traced(request)).await.map(drop)
            }
            Task::Alert(_) => Err(Status::internal("an alert is for the webhook")),
        }
    }

    fn enforcement(&self) -> Result<EnforcementServiceClient<hoshi_client::Transport>, Status> {
        let client = EnforcementServiceClient::new(self.client()?.transport());
        Ok(client.max_decoding_message_size(EVIDENCE_BYTES))
    }

    fn client(&self) -> Result<Client, Status> {
        let token = self.key.sign(&Claims::new("moderation", Role::Service, TOKEN_LIFE));
        let client = token.ok().and_then(|token| Client::new(self.peers.clone(), &token).ok());
        client.ok_or_else(|| Status::internal("cannot sign a token"))
    }
}

fn traced<T>(message: T) -> Request<T> {
    let mut request = Request::new(message);
    hoshi_server::inject_trace_context(request.metadata_mut());
    request
}

fn is_gone(status: &Status) -> bool {
    Refusal::from_status(status).is_some_and(|refusal| refusal.reason == Reason::GameNotFound)
}

/// Whether a job is for an id that nobody can play under, such as a former player's, or one with a
/// space at its end, which an old game can hold. There is nobody to restrict or to tell.
fn names_no_player(status: &Status) -> bool {
    Refusal::from_status(status).is_some_and(|refusal| refusal.get("field") == Some("player_id"))
}

/// Never the status's message, which could name a player or a game.
fn cause(status: &Status) -> String {
    let reason = Refusal::from_status(status).map(|refusal| refusal.reason.wire_name().to_owned());
    reason.unwrap_or_else(|| format!("{:?}", status.code()))
}
