//! Events to and from the entries of a log.

use hoshi_go::{ByColor, Color, HalfPoints, Move, Point, PointSet, Score, Tally};
use hoshi_store::StoreError;

use crate::clock::{Millis, Moment, Remaining};
use crate::game::domain::{Event, Forfeit, Loss, Outcome, Proposal, UndoRequest};
use crate::game::{Entry, Request, Stamp};
use crate::presence::{Absence, Cause, Link, PodId};
use crate::stored::entry::Kind;
use crate::stored::finished::Outcome as Ended;
use crate::stored::{self, Nothing, choice, color, place, seat};

const ROW: u32 = 25;
const LOSSES: &[Loss] = &[Loss::Resignation, Loss::Time, Loss::Abandonment];

pub(super) fn encode(entry: &Entry) -> stored::Entry {
    stored::Entry {
        at_ms: entry.stamp.at.0,
        outage_ms: entry.stamp.outage.0,
        paused_ms: entry.stamp.paused.0,
        pausing: entry.stamp.pausing,
        continued: entry.continued,
        request: entry.request.map(|request| request.id),
        request_digest: entry.request.and_then(|request| request.digest),
        kind: Some(encode_event(&entry.event)),
    }
}

pub(super) fn decode(entry: stored::Entry) -> Result<Entry, StoreError> {
    Ok(Entry {
        event: decode_event(entry.kind.ok_or(StoreError::TooNew("an event"))?)?,
        stamp: Stamp {
            at: Moment(entry.at_ms),
            outage: Millis(entry.outage_ms),
            paused: Millis(entry.paused_ms),
            pausing: entry.pausing,
        },
        continued: entry.continued,
        request: entry.request.map(|id| Request { id, digest: entry.request_digest }),
    })
}

fn encode_event(event: &Event) -> Kind {
    match *event {
        Event::Moved { played, ref captured, clock, lag_quota } => Kind::Moved(stored::Moved {
            point: match played {
                Move::Play(point) => Some(number(point)),
                Move::Pass => None,
            },
            captured: steps(captured),
            main_ms: clock.main.0,
            period_ms: clock.period.0,
            count: clock.count,
            lag_quota_ms: lag_quota.0,
        }),
        Event::ScoringBegan { ref dead } => {
            Kind::ScoringBegan(stored::Points { steps: steps(dead) })
        }
        Event::Proposed { ref proposal, adopted } => {
            Kind::Proposed(stored::Proposed { adopted, ..encode_proposal(proposal) })
        }
        Event::PassesJudged(ref proposal) => Kind::PassesJudged(encode_proposal(proposal)),
        Event::Marked { by, ref dead } => {
            Kind::Marked(stored::Marked { seat: seat(by), dead: steps(dead) })
        }
        Event::Accepted { by } => Kind::Accepted(seat(by)),
        Event::Resumed { by } => Kind::Resumed(seat(by)),
        Event::JudgingBegan { forfeit } => {
            Kind::JudgingBegan(forfeit.map(encode_forfeit).unwrap_or_default())
        }
        Event::Finished(ref outcome) => {
            Kind::Finished(stored::Finished { outcome: Some(encode_outcome(outcome)) })
        }
        Event::Linked { color, link, held } => {
            Kind::Linked(stored::Linked { seat: seat(color), pod: pod(link), held_ms: held.0 })
        }
        Event::Unlinked { color, link, broken } => Kind::Unlinked(stored::Unlinked {
            seat: seat(color),
            pod: pod(link),
            since_ms: broken.since.0,
            server_lost: broken.cause == Cause::ServerLost,
        }),
        Event::Reminded => Kind::Reminded(Nothing {}),
        Event::UndoRequested(UndoRequest { by, move_count }) => {
            Kind::UndoRequested(stored::UndoRequested {
                seat: seat(by),
                move_count: move_count as u32,
            })
        }
        Event::UndoDeclined => Kind::UndoDeclined(Nothing {}),
        Event::Undone { move_count } => Kind::Undone(move_count as u32),
        Event::Said { by } => Kind::Said(seat(by)),
        Event::MessageRemoved { number } => Kind::MessageRemoved(number),
        Event::PauseRequested { by } => Kind::PauseRequested(seat(by)),
        Event::PauseDeclined { by } => Kind::PauseDeclined(seat(by)),
        Event::Paused { by, until } => {
            Kind::Paused(stored::Until { seat: seat(by), at_ms: until.0 })
        }
        Event::Vacation { color, until } => {
            Kind::Vacation(stored::Until { seat: seat(color), at_ms: until.0 })
        }
    }
}

fn decode_event(kind: Kind) -> Result<Event, StoreError> {
    Ok(match kind {
        Kind::Created(_) => return Err(StoreError::Damaged("a log with two beginnings")),
        Kind::Moved(moved) => Event::Moved {
            played: moved.point.map_or(Move::Pass, |number| Move::Play(point(number))),
            captured: point_set(&moved.captured),
            clock: Remaining {
                main: Millis(moved.main_ms),
                period: Millis(moved.period_ms),
                count: moved.count,
            },
            lag_quota: Millis(moved.lag_quota_ms),
        },
        Kind::ScoringBegan(dead) => Event::ScoringBegan { dead: point_set(&dead.steps) },
        Kind::Proposed(proposed) => {
            Event::Proposed { proposal: decode_proposal(&proposed), adopted: proposed.adopted }
        }
        Kind::PassesJudged(proposed) => Event::PassesJudged(decode_proposal(&proposed)),
        Kind::Marked(marked) => {
            Event::Marked { by: color(marked.seat)?, dead: point_set(&marked.dead) }
        }
        Kind::Accepted(by) => Event::Accepted { by: color(by)? },
        Kind::Resumed(by) => Event::Resumed { by: color(by).ok() },
        Kind::JudgingBegan(forfeit) if forfeit.loser == seat(None) => {
            Event::JudgingBegan { forfeit: None }
        }
        Kind::JudgingBegan(forfeit) => {
            Event::JudgingBegan { forfeit: Some(decode_forfeit(forfeit)?) }
        }
        Kind::Finished(finished) => Event::Finished(decode_outcome(
            finished.outcome.ok_or(StoreError::TooNew("a result"))?,
        )?),
        Kind::Linked(linked) => Event::Linked {
            color: color(linked.seat)?,
            link: link(linked.pod),
            held: Millis(linked.held_ms),
        },
        Kind::Unlinked(unlinked) => Event::Unlinked {
            color: color(unlinked.seat)?,
            link: link(unlinked.pod),
            broken: Absence {
                since: Moment(unlinked.since_ms),
                cause: if unlinked.server_lost { Cause::ServerLost } else { Cause::Dropped },
            },
        },
        Kind::Reminded(_) => Event::Reminded,
        Kind::UndoRequested(asked) => Event::UndoRequested(UndoRequest {
            by: color(asked.seat)?,
            move_count: asked.move_count as usize,
        }),
        Kind::UndoDeclined(_) => Event::UndoDeclined,
        Kind::Undone(move_count) => Event::Undone { move_count: move_count as usize },
        Kind::Said(by) => Event::Said { by: color(by)? },
        Kind::MessageRemoved(number) => Event::MessageRemoved { number },
        Kind::PauseRequested(by) => Event::PauseRequested { by: color(by)? },
        Kind::PauseDeclined(by) => Event::PauseDeclined { by: color(by)? },
        Kind::Paused(it) => Event::Paused { by: color(it.seat)?, until: Moment(it.at_ms) },
        Kind::Vacation(it) => Event::Vacation { color: color(it.seat)?, until: Moment(it.at_ms) },
    })
}

/// A result as it is stored.
pub fn encode_outcome(outcome: &Outcome) -> Ended {
    match outcome {
        Outcome::Count(score) => {
            let side = |color| stored::count::Side {
                tally: lines(&mut { score.tally[color] }).map(|line| line.0).into(),
                territory: steps(&score.territory[color]),
                living: steps(&score.living[color]),
            };
            Ended::Count(stored::Count {
                black: Some(side(Color::Black)),
                white: Some(side(Color::White)),
                dead: steps(&score.dead),
                seki: steps(&score.seki),
            })
        }
        &Outcome::Forfeit(forfeit) => Ended::Forfeit(encode_forfeit(forfeit)),
        &Outcome::Abort(forfeit) => Ended::Abort(encode_forfeit(forfeit)),
        Outcome::NoResult => Ended::NoResult(Nothing {}),
        Outcome::Annulment => Ended::Annulment(Nothing {}),
    }
}

/// A stored result.
pub fn decode_outcome(ended: Ended) -> Result<Outcome, StoreError> {
    Ok(match ended {
        Ended::Count(count) => {
            let sides = ByColor {
                black: count.black.unwrap_or_default(),
                white: count.white.unwrap_or_default(),
            };
            let mut score = Score::default();
            (score.dead, score.seki) = (point_set(&count.dead), point_set(&count.seki));
            for color in Color::BOTH {
                score.territory[color] = point_set(&sides[color].territory);
                score.living[color] = point_set(&sides[color].living);
                for (line, &halves) in
                    lines(&mut score.tally[color]).into_iter().zip(&sides[color].tally)
                {
                    *line = HalfPoints(halves);
                }
            }
            Outcome::Count(Box::new(score))
        }
        Ended::Forfeit(forfeit) => Outcome::Forfeit(decode_forfeit(forfeit)?),
        Ended::Abort(forfeit) => Outcome::Abort(decode_forfeit(forfeit)?),
        Ended::NoResult(_) => Outcome::NoResult,
        Ended::Annulment(_) => Outcome::Annulment,
    })
}

/// A tally's lines in their stored order.
fn lines(tally: &mut Tally) -> [&mut HalfPoints; 8] {
    let Tally {
        stones,
        territory,
        shared,
        captures,
        dead_stones,
        proving_moves,
        komi,
        compensation,
        ..
    } = tally;
    [stones, territory, shared, captures, dead_stones, proving_moves, komi, compensation]
}

fn encode_proposal(proposal: &Proposal) -> stored::Proposed {
    stored::Proposed {
        dead: steps(&proposal.dead),
        unsettled: steps(&proposal.unsettled),
        sure_winner: seat(proposal.sure_winner),
        adopted: false,
        doubted: proposal.doubted,
    }
}

fn decode_proposal(proposed: &stored::Proposed) -> Box<Proposal> {
    Box::new(Proposal {
        dead: point_set(&proposed.dead),
        unsettled: point_set(&proposed.unsettled),
        sure_winner: color(proposed.sure_winner).ok(),
        doubted: proposed.doubted,
    })
}

fn encode_forfeit(forfeit: Forfeit) -> stored::Forfeit {
    stored::Forfeit { loser: seat(forfeit.loser), loss: place(LOSSES, forfeit.loss) }
}

fn decode_forfeit(forfeit: stored::Forfeit) -> Result<Forfeit, StoreError> {
    Ok(Forfeit { loser: color(forfeit.loser)?, loss: choice(LOSSES, forfeit.loss)? })
}

fn pod(link: Link) -> Option<u64> {
    match link {
        Link::Pod(PodId(pod)) => Some(pod),
        Link::Lease => None,
    }
}

fn link(pod: Option<u64>) -> Link {
    pod.map_or(Link::Lease, |pod| Link::Pod(PodId(pod)))
}

pub(super) fn number(point: Point) -> u32 {
    u32::from(point.y) * ROW + u32::from(point.x)
}

pub(super) fn point(number: u32) -> Point {
    Point::new((number % ROW) as u8, (number / ROW).try_into().unwrap_or(u8::MAX))
}

pub(super) fn steps(set: &PointSet) -> Vec<u32> {
    let mut last = 0;
    set.iter().map(|point| number(point) - std::mem::replace(&mut last, number(point))).collect()
}

pub(super) fn point_set(steps: &[u32]) -> PointSet {
    let mut number = 0_u32;
    let next = |&step| {
        number = number.saturating_add(step);
        point(number)
    };
    steps.iter().map(next).collect()
}
