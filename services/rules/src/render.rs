//! `RenderBoard`.

use hoshi_go::{Score, ScoreError};
use hoshi_proto::v1::{Reason, RenderBoardRequest, RenderBoardResponse};
use hoshi_proto::{Refusal, field, point_set};

use crate::position::Described;
use crate::{Picture, estimate};

/// Draws the position. Only an estimate takes long enough to poll `cancelled`.
pub(crate) fn render_board(
    request: &RenderBoardRequest,
    cancelled: &dyn Fn() -> bool,
) -> Result<RenderBoardResponse, Refusal> {
    if request.show_estimate && request.show_territory {
        return Err(field::invalid("show_estimate", "cannot be combined with show_territory"));
    }
    let described = Described::new(request.settings, request.setup.as_ref(), &request.moves)?;
    let mut picture = Picture::of(&described.position);
    let board = picture.board;

    let dead = point_set(&request.dead, board.size(), "dead")?;
    if let Some(point) = (dead - board.occupied()).iter().next() {
        return Err(ScoreError::NoStone(point).into());
    }
    picture.dead = board.chains_at(&dead);
    if request.show_territory {
        let mut ending = described.ending();
        ending.dead = dead;
        picture.territory = Score::count(&ending, &described.settings)?.territory;
    }
    if let Some(point) = request.last_move {
        let point = point.to_point("last_move")?;
        if board.get(point).is_none() {
            return Err(Refusal::new(Reason::NoStone, "there is no stone at last_move"));
        }
        picture.last_move = Some(point);
    }
    if request.show_estimate {
        picture.ownership = estimate::of(&described, cancelled)?.ownership;
    }
    picture.coordinates = !request.without_coordinates;
    Ok(RenderBoardResponse { svg: picture.to_string() })
}
