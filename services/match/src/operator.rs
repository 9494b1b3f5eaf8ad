//! `hoshi.v1.OperatorService`.

use futures_util::future::try_join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::operator_service_server::OperatorService;
use hoshi_proto::v1::{
    PauseClocksRequest, PauseClocksResponse, ResumeClocksRequest, ResumeClocksResponse,
};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use crate::audit::Audited;
use crate::club::{Club, Handle};

impl Club {
    async fn set_pausing(&self, caller: &Caller, pausing: bool) -> Result<(), Refusal> {
        let store = &self.games.store;
        let all = try_join_all(store.shards.all().map(|shard| store.set_pausing(shard, pausing)));
        let audited = if pausing { Audited::PauseClocks } else { Audited::ResumeClocks };
        self.audit.record(caller, audited, async { Ok(all.await?) }).await?;
        tracing::warn!(
            by = caller.subject(),
            "all clocks {}",
            if pausing { "paused" } else { "resumed" }
        );
        Ok(())
    }
}

#[tonic::async_trait]
impl OperatorService for Handle {
    async fn pause_clocks(
        &self,
        request: Request<PauseClocksRequest>,
    ) -> Result<Response<PauseClocksResponse>, Status> {
        self.set_pausing(&Caller::of(request)?.0, true).await?;
        Ok(Response::new(PauseClocksResponse {}))
    }

    async fn resume_clocks(
        &self,
        request: Request<ResumeClocksRequest>,
    ) -> Result<Response<ResumeClocksResponse>, Status> {
        self.set_pausing(&Caller::of(request)?.0, false).await?;
        Ok(Response::new(ResumeClocksResponse {}))
    }
}
