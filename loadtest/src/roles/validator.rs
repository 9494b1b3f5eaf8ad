//! Callers of the rules service.

use anyhow::{Result, ensure};
use hoshi_proto::v1::{Settings, ValidateMoveRequest};

use crate::run::Service;
use crate::user::User;

/// Asks about a move of a game, or every fourth time about a point that has just been taken.
pub async fn validate(user: &mut User<'_>) -> Result<()> {
    let script = user.run.plan.scripts.pick(user.index);
    let count = 1 + (user.fraction(0) * (script.len() - 1) as f64) as usize;
    let legal = user.round % 4 != 3;
    let request = ValidateMoveRequest {
        settings: Some(Settings { board_size: Some(script.size().into()), ..Default::default() }),
        moves: (0..count).map(|count| script.next(count).into()).collect(),
        next_move: Some(script.next(if legal { count } else { count - 1 }).into()),
        setup: None,
    };
    let client = user.run.backend(Service::Rules, user.index)?;
    let Some(from) = user.turn().await else { return Ok(()) };
    let call = || async { client.rules().validate_move(request.clone()).await };
    let answer = user.call_from(from, "ValidateMove", call).await?;
    ensure!(answer.legal == legal, "the validator misjudged a move");
    ensure!(
        !legal || answer.board.is_some_and(|board| board.rows == script.rows_after(count + 1)),
        "the validator's board differs"
    );
    Ok(())
}
