//! `hoshi.v1.ErasureService`, which the match service calls.

use hoshi_proto::field;
use hoshi_proto::v1::erasure_service_server::ErasureService;
use hoshi_proto::v1::{ErasePlayerRequest, ErasePlayerResponse};
use tonic::{Request, Response};

use super::{Api, Reply, request};

#[tonic::async_trait]
impl ErasureService for Api {
    async fn erase_player(
        &self,
        request: Request<ErasePlayerRequest>,
    ) -> Reply<ErasePlayerResponse> {
        let asked = request.into_inner();
        let hash = request::id(&asked.player_hash, "player_hash")?;
        if asked.club_hash != self.cases.store.archive.keyed_hash("") {
            return Err(
                field::invalid("club_hash", "give both services the same --archive-url").into()
            );
        }
        Ok(Response::new(ErasePlayerResponse { done: self.cases.erase_player(hash).await? }))
    }
}
