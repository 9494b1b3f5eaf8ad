use hoshi_proto::v1::rules_service_server::{RulesService, RulesServiceServer, SERVICE_NAME};
use hoshi_proto::v1::{
    ProposeDeadStonesRequest, ProposeDeadStonesResponse, ScorePositionRequest,
    ScorePositionResponse, ValidateMoveRequest, ValidateMoveResponse,
};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

use crate::pool::Pool;
use crate::{Config, dead_stones, score, validate};

type Answer<T> = Result<Response<T>, Status>;

/// `hoshi.v1.RulesService`.
pub struct Rules {
    pool: Pool,
}

impl Rules {
    pub const SERVICES: &[&str] = &[SERVICE_NAME];

    pub fn new(config: &Config) -> Self {
        Self { pool: Pool::new(config.threads(), config.rules_queue) }
    }

    pub fn add_to(self, routes: Routes) -> Routes {
        routes.add_service(RulesServiceServer::new(self))
    }
}

#[tonic::async_trait]
impl RulesService for Rules {
    async fn validate_move(
        &self,
        request: Request<ValidateMoveRequest>,
    ) -> Answer<ValidateMoveResponse> {
        Ok(Response::new(validate::validate_move(&request.into_inner())?))
    }

    async fn score_position(
        &self,
        request: Request<ScorePositionRequest>,
    ) -> Answer<ScorePositionResponse> {
        Ok(Response::new(score::score_position(&request.into_inner())?))
    }

    async fn propose_dead_stones(
        &self,
        request: Request<ProposeDeadStonesRequest>,
    ) -> Answer<ProposeDeadStonesResponse> {
        let request = request.into_inner();
        let work = move |cancelled: &dyn Fn() -> bool| dead_stones::propose(&request, cancelled);
        Ok(Response::new(self.pool.run(work).await??))
    }
}
