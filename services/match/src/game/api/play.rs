use hoshi_proto::v1::{PlayMoveRequest, PlayMoveResponse, Reason};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use super::seat;
use super::view::View;
use crate::clock;
use crate::club::Club;
use crate::game::domain::{Action, Command, Event, Play};
use crate::game::{Record, Stamp};

impl Club {
    pub(super) async fn play(
        &self,
        caller: &Caller,
        request: &PlayMoveRequest,
    ) -> Result<PlayMoveResponse, Refusal> {
        let id = self.game_id(&request.game_id)?;
        let play = Play {
            number: field::ordinal(request.move_number, "move_number")? as usize,
            played: field::required(request.next_move, "next_move")?.to_move("next_move")?,
            position_id: request.position_id,
            lag: clock::api::lag(request.lag)?,
            confirm: request.confirm,
        };
        let order =
            |record: &Record| Ok(Command::Player(seat(caller, record)?, Action::Play(play)).into());
        let executed = self.games.execute(id, order).await?;

        let record = &executed.record;
        match executed.events.iter().find(|event| matches!(event, Event::Moved { .. })) {
            Some(moved) => {
                let stamp = Stamp { at: record.game.now, ..record.stamp(executed.reading) };
                Ok(answer(&View { record, stamp }, moved))
            }
            None => self.first_answer(record, play.number).await,
        }
    }

    /// Rebuilds the answer that a move had, from the log up to the end of its commit.
    async fn first_answer(
        &self,
        latest: &Record,
        number: usize,
    ) -> Result<PlayMoveResponse, Refusal> {
        let sequence = latest.game.notes.get(number - 1).ok_or(Reason::Internal)?.sequence;
        let log = self.games.log(latest.id).await?;
        let (mut record, rest) = log.start()?;
        let mut moved = None;
        for element in rest {
            let entry = record.extend(element)?;
            if record.game.sequence == sequence {
                moved = Some(entry.event);
            }
            if let Some(moved) = moved.as_ref().filter(|_| !entry.continued) {
                return Ok(answer(&View { record: &record, stamp: entry.stamp }, moved));
            }
        }
        // The log has been rewound since it was read.
        Err(Reason::Contended.into())
    }
}

fn answer(view: &View<'_>, moved: &Event) -> PlayMoveResponse {
    PlayMoveResponse {
        moved: match moved {
            Event::Moved { captured, .. } => Some(view.last_move(captured)),
            _ => None,
        },
        phase: view.phase().into(),
        clock: Some(view.clock()),
        position_id: view.record.game.position_id,
    }
}
