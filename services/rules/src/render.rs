use hoshi_go::{Score, ScoreError};
use hoshi_proto::v1::{Reason, RenderBoardRequest, RenderBoardResponse};
use hoshi_proto::{Refusal, point_set};

use crate::Picture;
use crate::position::Described;

pub(crate) fn render_board(request: &RenderBoardRequest) -> Result<RenderBoardResponse, Refusal> {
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
    picture.coordinates = !request.without_coordinates;
    Ok(RenderBoardResponse { svg: picture.to_string() })
}
