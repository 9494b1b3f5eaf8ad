use hoshi_proto::v1::{self, Color};

use super::player::{message, sanction};
use crate::domain::sla::{Backlog, Report, Tally};
use crate::domain::{Docket, Mask};
use crate::evidence::point;
use crate::store::EventId;
use crate::stored::{Case, Event, Evidence};
use crate::time::{duration, timestamp};

/// A case in a list.
pub fn case(case: &Case) -> v1::ModerationCase {
    let round = case.round();
    v1::ModerationCase {
        id: case.id.clone(),
        category: case.category,
        state: case.state().into(),
        reporter_pseudonym: case.pseudonym.clone(),
        accused: case.accused.clone(),
        create_time: Some(timestamp(case.filed_ms())),
        open_time: Some(timestamp(round.open_ms)),
        due_time: Some(timestamp(round.due_ms)),
        urgency: round.urgency().into(),
        holder: case.holder().unwrap_or_default().to_owned(),
        claim_end_time: case.claim.as_ref().map(|claim| timestamp(claim.end_ms)),
        for_admin: case.is_for_admin(),
        declines_game_remedies: case.declines_game_remedies,
        appealed_sanction_id: case.appeal.iter().map(|appeal| &*appeal.sanction_id).collect(),
        messages: messages(case),
        ..v1::ModerationCase::default()
    }
}

pub fn whole_case(
    docket: &Docket,
    kept: &Evidence,
    upheld: &[Case],
    appeals: &[Case],
) -> v1::ModerationCase {
    let sanctions = |case: &Case| {
        let all = case.sanctions.iter();
        all.filter_map(|one| sanction(case, &one.id, appeals, docket.now)).collect()
    };
    let upheld_case = |case: &Case| v1::UpheldCase {
        case_id: case.id.clone(),
        category: case.category,
        resolve_time: case.upheld_ms().map(timestamp),
        sanctions: sanctions(case),
    };
    v1::ModerationCase {
        sanctions: sanctions(docket.complaint()),
        complaint_messages: docket.complaint.iter().flat_map(messages).collect(),
        evidence: Some(evidence(kept, &Mask::of(&docket.case))),
        upheld_cases: upheld.iter().map(upheld_case).collect(),
        ..case(&docket.case)
    }
}

pub fn event(id: EventId, event: &Event) -> v1::CaseEvent {
    v1::CaseEvent {
        id: id.to_string(),
        kind: event.kind,
        case_id: event.case_id.clone(),
        create_time: Some(timestamp(event.at_ms)),
        due_time: Some(timestamp(event.due_ms)),
        moderator: event.moderator.clone(),
        sanction_id: event.sanction_id.clone(),
        note: event.note.clone(),
    }
}

pub fn sla_report(report: Report, backlog: Backlog) -> v1::SlaReport {
    let period = |mut tally: Tally| v1::SlaPeriod {
        start_time: Some(timestamp(tally.period.start)),
        end_time: Some(timestamp(tally.period.end)),
        received: tally.received,
        answered_in_time: tally.in_time,
        breaches: tally.breaches,
        share_in_time: tally.share_in_time(),
        median: tally.percentile_ms(50).map(duration),
        p95: tally.percentile_ms(95).map(duration),
    };
    v1::SlaReport {
        total: Some(period(report.total)),
        parts: report.parts.into_iter().map(period).collect(),
        open: backlog.open,
        overdue: backlog.overdue,
        due_next_hour: backlog.due_next_hour,
        oldest_wait: backlog.oldest_wait_ms.map(duration),
    }
}

fn messages(case: &Case) -> Vec<v1::CaseMessage> {
    let mask = Mask::of(case);
    let mut shown: Vec<_> = case.messages.iter().map(message).collect();
    for said in shown.iter_mut().filter(|said| !said.from_moderator) {
        said.text = mask.apply(&said.text);
    }
    shown
}

fn evidence(kept: &Evidence, mask: &Mask<'_>) -> v1::Evidence {
    let color = |white| if white { Color::White } else { Color::Black }.into();
    let moves = kept.moves.iter().map(|played| v1::EvidenceMove {
        color: color(played.white),
        point: played.point.as_ref().map(point),
        captured: played.captured.iter().map(point).collect(),
    });
    let remarks = kept.remarks.iter().map(|remark| v1::Remark {
        by_accused: remark.by_accused,
        text: mask.apply(&remark.text),
        afterword: remark.is_afterword(),
        elapsed: Some(duration(remark.elapsed_ms)),
    });
    v1::Evidence {
        starting_board: Some(v1::Board { rows: kept.rows.clone() }),
        moves: moves.collect(),
        accused_color: color(kept.accused_is_white),
        result: kept.result.clone(),
        dead: kept.dead.iter().map(point).collect(),
        komi: kept.komi,
        handicap: kept.handicap,
        preset: kept.preset,
        rated: kept.rated,
        remarks: remarks.collect(),
    }
}
