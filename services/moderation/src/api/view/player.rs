use hoshi_proto::{Language, v1};

use crate::domain::words;
use crate::stored::{Case, Message};
use crate::time::timestamp;

/// For the reporter. It tells nothing of sanctions, claims or appeals.
pub fn complaint(case: &Case) -> v1::Complaint {
    v1::Complaint {
        id: case.id.clone(),
        game_id: case.game_id.clone(),
        category: case.category,
        state: case.state().into(),
        create_time: Some(timestamp(case.filed_ms())),
        due_time: Some(timestamp(case.round().due_ms)),
        answer: case.latest_answer().map(message),
        messages: case.messages.iter().map(message).collect(),
        declines_game_remedies: case.declines_game_remedies,
    }
}

/// For the accused. Of the complaint it has only the category.
pub fn sanction(complaint: &Case, id: &str, appeals: &[Case], now: i64) -> Option<v1::Sanction> {
    let sanction = complaint.sanction(id)?;
    let category = complaint.category.try_into().unwrap_or_default();
    let appeal = appeals.iter().find(|appeal| appeal.id == sanction.appeal_id);
    Some(v1::Sanction {
        id: sanction.id.clone(),
        kind: sanction.kind,
        category: complaint.category,
        explanation: words::explanation(sanction.kind(), category, Language::current()),
        state: sanction.state(now).into(),
        create_time: Some(timestamp(sanction.at_ms)),
        end_time: sanction.end_ms.map(timestamp),
        appeal: appeal.map(|appeal| v1::Appeal {
            due_time: Some(timestamp(appeal.round().due_ms)),
            answer: appeal.latest_answer().map(message),
        }),
    })
}

pub(super) fn message(message: &Message) -> v1::CaseMessage {
    let stock = words::stock(&message.stock_id).map_or("", |stock| stock.text(Language::current()));
    v1::CaseMessage {
        from_moderator: message.is_answer(),
        text: [stock, &message.text].join("\n\n").trim().to_owned(),
        stock_id: message.stock_id.clone(),
        verdict: message.verdict,
        create_time: Some(timestamp(message.at_ms)),
    }
}
