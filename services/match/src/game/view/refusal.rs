//! The domain's refusals as the API gives them.

use hoshi_proto::v1::Reason;
use hoshi_proto::{Refusal, field};

use crate::game::domain::Refused;

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Self {
        match refused {
            Refused::Illegal(illegal) => Self::new(illegal.into(), illegal),
            Refused::NotYourTurn => Reason::NotYourTurn.into(),
            Refused::WrongMoveNumber { expected } => {
                Self::new(Reason::WrongMoveNumber, format!("the next move is number {expected}"))
                    .with("expected", expected)
            }
            Refused::StalePosition => Reason::StalePosition.into(),
            Refused::UndoneMove { position_id } => Self::new(
                Reason::StalePosition,
                format!("this move was undone: to play it again, set position_id to {position_id}"),
            )
            .with("position_id", position_id),
            Refused::WrongPhase => Reason::WrongPhase.into(),
            Refused::GameOver => Reason::GameOver.into(),
            Refused::OutOfTime => Reason::OutOfTime.into(),
            Refused::StaleRevision { expected } => {
                Self::new(Reason::StaleRevision, format!("the marks are at revision {expected}"))
                    .with("expected", expected)
            }
            Refused::NoStone(point) => {
                Self::new(Reason::NoStone, format!("there is no stone at {point}"))
            }
            Refused::MarkedBothWays(point) => {
                field::invalid("alive", format!("names the chain at {point}, as dead does"))
            }
            Refused::UnconditionallyAlive(point) => Self::new(
                Reason::UnconditionallyAlive,
                format!("the chain at {point} cannot be captured"),
            ),
            Refused::DeadStonesStanding(stones) => {
                let named: Vec<_> =
                    stones.iter().map(|point| format!("{},{}", point.x, point.y)).collect();
                let message =
                    "passing leaves dead stones to count as alive: capture them, or set confirm";
                Self::new(Reason::DeadStonesStanding, message).with("stones", named.join(" "))
            }
            Refused::UndoInRatedGame => {
                Self::new(Reason::UndoNotAllowed, "a rated game allows no undo")
            }
            Refused::UndoOutOfRange => Self::new(
                Reason::UndoNotAllowed,
                "an undo keeps fewer moves than there are, and all those before a counting",
            ),
            Refused::NoUndoRequest => Reason::NoUndoRequest.into(),
            Refused::NoPauseRequest => Reason::NoPauseRequest.into(),
            Refused::NotCorrespondence => Reason::NotCorrespondence.into(),
            Refused::NotWaiting => Reason::NotWaiting.into(),
            Refused::BadLine { index, why } => field::invalid(&format!("lines[{index}]"), why),
            Refused::IllegalInLine { index, place, illegal } => {
                Self::new(illegal.into(), format!("lines[{index}].moves[{place}]: {illegal}"))
            }
            Refused::LimitReached { what, limit } => {
                Self::new(Reason::GameLimitReached, format!("a player has at most {limit} {what}"))
                    .with("limit", limit)
            }
            Refused::RequestIdReused => Reason::RequestIdReused.into(),
            Refused::Inconsistent => {
                tracing::error!("a command's events did not fit their game");
                Reason::Internal.into()
            }
        }
    }
}
