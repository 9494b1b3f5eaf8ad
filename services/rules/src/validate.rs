use hoshi_proto::v1::{self, Reason, ValidateMoveRequest, ValidateMoveResponse};
use hoshi_proto::{Refusal, field, points};

use crate::position::Described;

pub(crate) fn validate_move(
    request: &ValidateMoveRequest,
) -> Result<ValidateMoveResponse, Refusal> {
    let next = field::required(request.next_move, "next_move")?.to_move("next_move")?;
    let mut position =
        Described::new(request.settings, request.setup.as_ref(), &request.moves)?.position;
    let outcome = position.play(next);
    Ok(ValidateMoveResponse {
        legal: outcome.is_ok(),
        reason: outcome.err().map_or(Reason::Unspecified, Reason::from).into(),
        captured: points(&outcome.unwrap_or_default()),
        board: Some(position.board().into()),
        to_move: v1::Color::number(position.to_move()),
    })
}
