//! `hoshi.v1.OperatorService`.

use std::sync::Arc;

use futures_util::future::try_join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::operator_service_server::OperatorService;
use hoshi_proto::v1::*;
use hoshi_server::Caller;
use tonic::{Request, Response};

use super::Reply;
use crate::audit::{Audit, Audited};
use crate::shard::Store;

/// Serves `OperatorService`.
pub struct OperatorApi {
    pub store: Arc<Store>,
    pub audit: Audit,
}

#[tonic::async_trait]
impl OperatorService for OperatorApi {
    async fn pause_clocks(
        &self,
        request: Request<PauseClocksRequest>,
    ) -> Reply<PauseClocksResponse> {
        self.set_pausing(&Caller::of(request)?.0, true).await?;
        Ok(Response::new(PauseClocksResponse {}))
    }

    async fn resume_clocks(
        &self,
        request: Request<ResumeClocksRequest>,
    ) -> Reply<ResumeClocksResponse> {
        self.set_pausing(&Caller::of(request)?.0, false).await?;
        Ok(Response::new(ResumeClocksResponse {}))
    }
}

impl OperatorApi {
    async fn set_pausing(&self, caller: &Caller, pausing: bool) -> Result<(), Refusal> {
        let store = &self.store;
        let all = try_join_all(store.shards.all().map(|shard| store.set_pausing(shard, pausing)));
        let audited = if pausing { Audited::PauseClocks } else { Audited::ResumeClocks };
        self.audit.record(caller, audited, async { Ok(all.await?) }).await?;
        let state = if pausing { "paused" } else { "resumed" };
        tracing::warn!(by = caller.subject(), "all clocks {state}");
        Ok(())
    }
}
