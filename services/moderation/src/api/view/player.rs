//! What the reporter and the accused are shown.

use hoshi_proto::{Language, v1};

use crate::api::page::{List, RecordPage};
use crate::domain::phrases;
use crate::stored::{Case, Message};
use crate::time::timestamp;

/// For the reporter. It tells nothing of sanctions, claims or appeals.
pub fn complaint(case: &Case, mut page: RecordPage) -> v1::Complaint {
    v1::Complaint {
        id: case.id.clone(),
        game_id: case.game_id.clone(),
        category: case.category,
        state: case.state().into(),
        create_time: Some(timestamp(case.filed_ms())),
        due_time: Some(timestamp(case.round().due_ms)),
        answer: case.latest_answer().map(message),
        messages: page.take(List::Messages, &case.messages, message),
        declines_game_remedies: case.declines_game_remedies,
        next_page_token: page.next_token(),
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
        explanation: phrases::explanation(sanction.kind(), category, Language::current()),
        state: sanction.state(now).into(),
        create_time: Some(timestamp(sanction.at_ms)),
        end_time: sanction.end_ms.map(timestamp),
        appeal: appeal.map(|appeal| v1::Appeal {
            due_time: Some(timestamp(appeal.round().due_ms)),
            answer: appeal.latest_answer().map(message),
        }),
    })
}

/// A message with any stock answer in the caller's language. It does not name the moderator.
pub(super) fn message(message: &Message) -> v1::CaseMessage {
    let stock =
        phrases::stock(&message.stock_id).map_or("", |stock| stock.text(Language::current()));
    v1::CaseMessage {
        from_moderator: message.is_answer(),
        text: [stock, &message.text].join("\n\n").trim().to_owned(),
        stock_id: message.stock_id.clone(),
        verdict: message.verdict,
        create_time: Some(timestamp(message.at_ms)),
    }
}

#[cfg(test)]
mod tests {
    use prost::Message as _;

    use super::*;

    #[test]
    fn a_complaint_too_long_for_one_reply_comes_in_parts() {
        let said = |at_ms| Message { at_ms, text: "😡".repeat(2000), ..Message::default() };
        let case = Case { messages: (0..600).map(said).collect(), ..Case::default() };
        let first = complaint(&case, RecordPage::default());
        let second = complaint(&case, RecordPage::parse(&first.next_page_token).unwrap());
        assert!(first.encoded_len() < 4 << 20 && second.next_page_token.is_empty());
        let read = first.messages.into_iter().chain(second.messages);
        assert!(read.eq(case.messages.iter().map(message)));
    }
}
