use hoshi_go::Score;
use hoshi_proto::v1::{self, ScorePositionRequest, ScorePositionResponse};
use hoshi_proto::{Refusal, point_set};

use crate::position::Described;

pub(crate) fn score_position(
    request: &ScorePositionRequest,
) -> Result<ScorePositionResponse, Refusal> {
    let described = Described::new(request.settings, request.setup.as_ref(), &request.moves)?;
    let size = described.settings.size();
    let mut ending = described.ending();
    ending.dead = point_set(&request.dead, size, "dead")?;
    let score = Score::count(&ending, &described.settings)?;
    Ok(ScorePositionResponse { score: Some(v1::Score::new(&score, size)) })
}
