//! The player's dealings with the moderators.

use hoshi_proto::v1::{self, CaseState, ComplaintCategory, SanctionKind, SanctionState};

use super::reply::{Outcome, Reply};
use crate::client::{Api, Game, call, request_id, text};

const USAGE: &str = "Write `complain GROUND WHAT HAPPENED`. The grounds are rudeness, stalling, \
    escaping, score-cheating, engine-use, sandbagging and other.";
const MOST_LISTED: i32 = 5;

pub async fn file(api: &Api, game: &Game, words: &str) -> Outcome {
    let (ground, text) = words.split_once(char::is_whitespace).ok_or(USAGE)?;
    let name = format!("COMPLAINT_CATEGORY_{}", ground.to_uppercase().replace('-', "_"));
    let request = v1::FileComplaintRequest {
        game_id: game.state.id.clone(),
        category: ComplaintCategory::from_str_name(&name).ok_or(USAGE)?.into(),
        text: text.trim().to_owned(),
        request_id: request_id(),
        ..Default::default()
    };
    call!(api, complaints.file_complaint, request)?;
    let accused = game.opponent_of(&api.me).unwrap_or_default();
    Ok(Reply::note(format!(
        "Your complaint about {accused} is filed. They are not shown it. `complaints` follows it."
    )))
}

pub async fn list(api: Api) -> Outcome {
    let complaints = latest_complaints(&api).await?;
    if complaints.is_empty() {
        return Ok(Reply::note("You have made no complaint."));
    }
    let describe = |complaint: v1::Complaint| {
        let state = match complaint.state() {
            CaseState::AwaitingReporter => "awaits your `reply TEXT`",
            CaseState::Resolved => "is answered",
            _ => "awaits a moderator",
        };
        let ground = ground(complaint.category());
        format!("Your complaint ({ground}) {state}. {}", complaint.answer.unwrap_or_default().text)
    };
    Ok(Reply::Notes(complaints.into_iter().rev().map(describe).collect()))
}

/// Adds to the complaint that a moderator has asked about, or else to the latest.
pub async fn reply(api: Api, text: String) -> Outcome {
    let complaints = latest_complaints(&api).await?;
    let asked =
        complaints.iter().find(|complaint| complaint.state() == CaseState::AwaitingReporter);
    let complaint = asked.or(complaints.first()).ok_or("You have made no complaint.")?;
    let request = v1::AddToComplaintRequest {
        complaint_id: complaint.id.clone(),
        text,
        request_id: request_id(),
        ..Default::default()
    };
    call!(api, complaints.add_to_complaint, request)?;
    Ok(Reply::note(format!("Added to your complaint ({}).", ground(complaint.category()))))
}

/// A warning that is shown here has been read.
pub async fn sanctions(api: Api) -> Outcome {
    let mut notes = Vec::new();
    for sanction in latest_sanctions(&api).await?.into_iter().rev() {
        let kind = text::word(sanction.kind().as_str_name(), "SANCTION_KIND_");
        let state = text::word(sanction.state().as_str_name(), "SANCTION_STATE_");
        notes.push(format!("Sanction ({kind}, {state}): {}", sanction.explanation));
        if (sanction.kind(), sanction.state()) == (SanctionKind::Warning, SanctionState::Active) {
            call!(
                api,
                sanctions.acknowledge_warning,
                v1::AcknowledgeWarningRequest { sanction_id: sanction.id }
            )?;
        }
        notes.extend(sanction.appeal.map(|appeal| match appeal.answer {
            Some(answer) => format!("The answer to your appeal: {}", answer.text),
            None => "Your appeal awaits a moderator.".to_owned(),
        }));
    }
    Ok(if notes.is_empty() { Reply::note("You have no sanction.") } else { Reply::Notes(notes) })
}

pub async fn appeal(api: Api, text: String) -> Outcome {
    let latest = latest_sanctions(&api).await?.into_iter().next();
    let sanction_id = latest.ok_or("You have no sanction.")?.id;
    call!(
        api,
        sanctions.appeal_sanction,
        v1::AppealSanctionRequest { sanction_id, text, request_id: request_id() }
    )?;
    Ok(Reply::note("Your appeal is filed. `sanctions` follows it."))
}

async fn latest_complaints(api: &Api) -> Result<Vec<v1::Complaint>, tonic::Status> {
    let request = v1::ListComplaintsRequest { page_size: MOST_LISTED, ..Default::default() };
    Ok(call!(api, complaints.list_complaints, request)?.complaints)
}

async fn latest_sanctions(api: &Api) -> Result<Vec<v1::Sanction>, tonic::Status> {
    let request = v1::ListSanctionsRequest { page_size: MOST_LISTED, ..Default::default() };
    Ok(call!(api, sanctions.list_sanctions, request)?.sanctions)
}

fn ground(category: ComplaintCategory) -> String {
    text::word(category.as_str_name(), "COMPLAINT_CATEGORY_")
}
