//! A log's entries as the events of a game's stream.

use hoshi_go::{Color, PointSet};
use hoshi_proto::points;
use hoshi_proto::v1::game_event::{self, Kind};
use hoshi_proto::v1::watch_game_response::Update;
use hoshi_proto::v1::{self, WatchGameResponse};

use super::{View, proposal, undo_request};
use crate::game::domain::{Event, Stop};
use crate::game::{Entry, Record};

/// The message for the entry that `record` has just taken. It depends on nothing but the log and
/// the chat, so every pod sends the same one, at any time.
pub fn event_message(record: &Record, entry: &Entry, chat: &[String]) -> WatchGameResponse {
    let view = View { record, stamp: entry.stamp };
    let mut event = v1::GameEvent {
        sequence: record.game.sequence,
        phase: view.phase().into(),
        clock: Some(view.clock()),
        position_id: record.game.position_id,
        to_move: view.to_move(),
        kind: view.kind(&entry.event, chat),
    };
    // After a move that stops play the game is in play only until the next entry, which is of the
    // same commit. It is not shown as finished yet, since clients read the result from that event.
    if matches!(entry.event, Event::Moved { .. })
        && let Some(stop) = record.game.stop()
    {
        event.set_phase(if stop == Stop::Counting {
            v1::Phase::Scoring
        } else {
            v1::Phase::Judging
        });
        event.set_to_move(v1::Color::Unspecified);
        event.clock = Some(view.stopped_clock());
    }
    view.message(Update::Event(event))
}

impl View<'_> {
    /// The record's last move, which took the stones in `captured`.
    pub fn last_move(&self, captured: &PointSet) -> game_event::Moved {
        let position = &self.record.game.position;
        let last = position.moves().last();
        game_event::Moved {
            move_number: position.moves().len() as i32,
            color: v1::Color::number(last.map(|&(color, _)| color)),
            point: last.and_then(|&(_, played)| hoshi_proto::point_of(played)),
            captured: points(captured),
            ko: position.ko().map(v1::Point::from),
            captures: Some(position.captures().into()),
        }
    }

    /// The record's last chat message, with its text from `chat`.
    pub fn last_message(&self, by: Color, chat: &[String]) -> v1::ChatMessage {
        let number = self.record.game.message_count();
        v1::ChatMessage {
            number: number as i32,
            color: v1::Color::number(by),
            text: chat.get((number as usize).wrapping_sub(1)).cloned().unwrap_or_default(),
            create_time: Some(self.time_of(self.stamp)),
        }
    }

    fn kind(&self, event: &Event, chat: &[String]) -> Option<Kind> {
        let game = &self.record.game;
        Some(match event {
            Event::Moved { captured, .. } => Kind::Moved(self.last_move(captured)),
            Event::Proposed { proposal: late, .. } if game.scoring().is_none() => {
                Kind::Proposed(proposal(late))
            }
            Event::PassesJudged(view) => Kind::Proposed(proposal(view)),
            Event::ScoringBegan { .. }
            | Event::Proposed { .. }
            | Event::Marked { .. }
            | Event::Accepted { .. } => Kind::Scoring(self.scoring()?),
            &Event::Resumed { by } => Kind::Resumed(game_event::Resumed {
                color: v1::Color::number(by),
                resumptions: game.resumptions() as i32,
                final_play_out: game.is_final_play_out(),
            }),
            Event::JudgingBegan { .. } => Kind::Judging(game_event::Judging {}),
            Event::Finished(outcome) => Kind::Finished(self.result(outcome)),
            &Event::Linked { color, .. } | &Event::Unlinked { color, .. } => {
                Kind::PresenceChanged(game_event::PresenceChanged {
                    color: v1::Color::number(color),
                })
            }
            Event::Reminded => Kind::Reminded(game_event::Reminded {
                color: v1::Color::number(game.position.to_move()),
            }),
            &Event::UndoRequested(request) => Kind::UndoRequested(undo_request(request)),
            Event::UndoDeclined => Kind::UndoDeclined(game_event::UndoDeclined {}),
            Event::Undone { .. } => Kind::Undone(game_event::Undone {
                move_count: game.move_count() as i32,
                board: Some(game.position.board().into()),
                captures: Some(game.position.captures().into()),
                ko: game.position.ko().map(v1::Point::from),
            }),
            &Event::PauseRequested { by }
            | &Event::PauseDeclined { by }
            | &Event::Paused { by, .. } => {
                Kind::PauseChanged(game_event::PauseChanged { color: v1::Color::number(by) })
            }
            &Event::Vacation { color, .. } => Kind::VacationChanged(game_event::VacationChanged {
                color: v1::Color::number(color),
            }),
            &Event::MessageRemoved { number } => {
                Kind::ChatMessageRemoved(game_event::ChatMessageRemoved { number: number as i32 })
            }
            &Event::Said { by } => Kind::ChatMessage(self.last_message(by, chat)),
        })
    }
}
