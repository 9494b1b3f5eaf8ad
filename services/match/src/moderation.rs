//! Calls to the moderation service, for its part of a player's export and deletion.

use std::time::Duration;

use hoshi_client::{Client, Peers};
use hoshi_proto::Refusal;
use hoshi_proto::v1::erasure_service_client::ErasureServiceClient;
use hoshi_proto::v1::{self, Reason};
use hoshi_server::{Claims, Key, Role};
use tonic::{Response, Status};

const CALL_LIMIT: Duration = Duration::from_secs(20);
const TOKEN_LIFE: Duration = Duration::from_secs(60);

/// Calls the moderation service with short-lived tokens.
pub struct Moderation {
    pub peers: Peers,
    pub key: Key,
}

impl Moderation {
    /// Has it erase some more of a player. Returns whether nothing is left.
    pub async fn erase(&self, player_hash: &str, club_hash: String) -> Result<bool, Refusal> {
        let mut erasure = ErasureServiceClient::new(self.client(Role::Service)?.transport());
        let request = v1::ErasePlayerRequest { player_hash: player_hash.into(), club_hash };
        Ok(answer(erasure.erase_player(request)).await?.done)
    }

    /// A page of a player's complaints, as they would get it themselves.
    pub async fn complaints(
        &self,
        player: &str,
        page_token: String,
    ) -> Result<v1::ListComplaintsResponse, Refusal> {
        let mut complaints = self.client(Role::Backend)?.acting_for(player).complaints();
        answer(complaints.list_complaints(v1::ListComplaintsRequest { page_size: 200, page_token }))
            .await
    }

    /// The same for the rest of a complaint that is too long for one reply.
    pub async fn rest_of(
        &self,
        player: &str,
        part: &v1::Complaint,
    ) -> Result<v1::Complaint, Refusal> {
        let mut complaints = self.client(Role::Backend)?.acting_for(player).complaints();
        let (complaint_id, page_token) = (part.id.clone(), part.next_page_token.clone());
        let rest =
            answer(complaints.get_complaint(v1::GetComplaintRequest { complaint_id, page_token }));
        Ok(rest.await?.complaint.unwrap_or_default())
    }

    /// The same for the sanctions on them.
    pub async fn sanctions(
        &self,
        player: &str,
        page_token: String,
    ) -> Result<v1::ListSanctionsResponse, Refusal> {
        let mut sanctions = self.client(Role::Backend)?.acting_for(player).sanctions();
        answer(sanctions.list_sanctions(v1::ListSanctionsRequest { page_size: 200, page_token }))
            .await
    }

    fn client(&self, role: Role) -> Result<Client, Refusal> {
        let token = self.key.sign(&Claims::new("match", role, TOKEN_LIFE)).ok();
        Ok(token
            .and_then(|token| Client::new(self.peers.clone(), &token).ok())
            .ok_or(Reason::Internal)?)
    }
}

async fn answer<T>(call: impl Future<Output = Result<Response<T>, Status>>) -> Result<T, Refusal> {
    let cause = match tokio::time::timeout(CALL_LIMIT, call).await {
        Ok(Ok(response)) => return Ok(response.into_inner()),
        Ok(Err(status)) => {
            Refusal::from_status(&status).map_or(status.code().to_string(), |it| it.message)
        }
        Err(_) => "no answer in time".to_owned(),
    };
    Err(Refusal::new(Reason::ModerationUnavailable, format!("the moderation service: {cause}")))
}
