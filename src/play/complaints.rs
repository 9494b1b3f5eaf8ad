//! The player's dealings with the moderators.

use hoshi_proto::v1::{self, CaseState, ComplaintCategory, SanctionKind, SanctionState};

use super::reply::{Outcome, Reply};
use crate::client::{Api, Game, call, pick, request_id, text, tr};

const MOST_LISTED: i32 = 5;

pub async fn file(api: &Api, game: &Game, words: &str) -> Outcome {
    let usage = pick(
        "Write `complain GROUND WHAT HAPPENED`. The grounds are rudeness, stalling, \
    escaping, score-cheating, engine-use, sandbagging and other.",
        "Напишите `complain ПРИЧИНА ЧТО СЛУЧИЛОСЬ`. Причины: rudeness (грубость), stalling \
    (затягивание), escaping (побег), score-cheating (обман при подсчёте), engine-use (подсказки \
    программы), sandbagging (занижение ранга) и other (другое).",
    );
    let (ground, text) = words.split_once(char::is_whitespace).ok_or(usage)?;
    let name = format!("COMPLAINT_CATEGORY_{}", ground.to_uppercase().replace('-', "_"));
    let request = v1::FileComplaintRequest {
        game_id: game.state.id.clone(),
        category: ComplaintCategory::from_str_name(&name).ok_or(usage)?.into(),
        text: text.trim().to_owned(),
        request_id: request_id(),
        ..Default::default()
    };
    call!(api, complaints.file_complaint, request)?;
    let accused = game.opponent_of(&api.me).unwrap_or_default();
    Ok(Reply::note(tr!(
        "Your complaint about {accused} is filed. They are not shown it. `complaints` follows it.",
        "Ваша жалоба на игрока {accused} подана. Ему её не покажут. Следить за ней: `complaints`."
    )))
}

pub async fn list(api: Api) -> Outcome {
    let complaints = latest_complaints(&api).await?;
    if complaints.is_empty() {
        return Ok(Reply::note(pick("You have made no complaint.", "Вы не подавали жалоб.")));
    }
    let describe = |complaint: v1::Complaint| {
        let state = match complaint.state() {
            CaseState::AwaitingReporter => {
                pick("awaits your `reply TEXT`", "ждёт вашего ответа: `reply ТЕКСТ`")
            }
            CaseState::Resolved => pick("is answered", "рассмотрена"),
            _ => pick("awaits a moderator", "ждёт модератора"),
        };
        let ground = ground(complaint.category());
        tr!(
            "Your complaint ({ground}) {state}. {}",
            "Ваша жалоба ({ground}) {state}. {}",
            complaint.answer.unwrap_or_default().text
        )
    };
    Ok(Reply::Notes(complaints.into_iter().rev().map(describe).collect()))
}

/// Adds to the complaint that a moderator has asked about, or else to the latest.
pub async fn reply(api: Api, text: String) -> Outcome {
    let complaints = latest_complaints(&api).await?;
    let asked =
        complaints.iter().find(|complaint| complaint.state() == CaseState::AwaitingReporter);
    let complaint = asked
        .or(complaints.first())
        .ok_or(pick("You have made no complaint.", "Вы не подавали жалоб."))?;
    let request = v1::AddToComplaintRequest {
        complaint_id: complaint.id.clone(),
        text,
        request_id: request_id(),
        ..Default::default()
    };
    call!(api, complaints.add_to_complaint, request)?;
    Ok(Reply::note(tr!(
        "Added to your complaint ({}).",
        "Добавлено к вашей жалобе ({}).",
        ground(complaint.category())
    )))
}

/// A warning that is shown here has been read.
pub async fn sanctions(api: Api) -> Outcome {
    let mut notes = Vec::new();
    for sanction in latest_sanctions(&api).await?.into_iter().rev() {
        let (kind, state) = (kind(sanction.kind()), state(sanction.state()));
        notes.push(tr!(
            "Sanction ({kind}, {state}): {}",
            "Санкция ({kind}, {state}): {}",
            sanction.explanation
        ));
        if (sanction.kind(), sanction.state()) == (SanctionKind::Warning, SanctionState::Active) {
            call!(
                api,
                sanctions.acknowledge_warning,
                v1::AcknowledgeWarningRequest { sanction_id: sanction.id }
            )?;
        }
        notes.extend(sanction.appeal.map(|appeal| {
            match appeal.answer {
                Some(answer) => {
                    tr!("The answer to your appeal: {}", "Ответ на вашу апелляцию: {}", answer.text)
                }
                None => pick("Your appeal awaits a moderator.", "Ваша апелляция ждёт модератора.")
                    .to_owned(),
            }
        }));
    }
    Ok(if notes.is_empty() {
        Reply::note(pick("You have no sanction.", "У вас нет санкций."))
    } else {
        Reply::Notes(notes)
    })
}

pub async fn appeal(api: Api, text: String) -> Outcome {
    let latest = latest_sanctions(&api).await?.into_iter().next();
    let sanction_id = latest.ok_or(pick("You have no sanction.", "У вас нет санкций."))?.id;
    call!(
        api,
        sanctions.appeal_sanction,
        v1::AppealSanctionRequest { sanction_id, text, request_id: request_id() }
    )?;
    Ok(Reply::note(pick(
        "Your appeal is filed. `sanctions` follows it.",
        "Ваша апелляция подана. Следить за ней: `sanctions`.",
    )))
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
    let russian = match category {
        ComplaintCategory::Rudeness => "грубость",
        ComplaintCategory::Stalling => "затягивание",
        ComplaintCategory::Escaping => "побег",
        ComplaintCategory::ScoreCheating => "обман при подсчёте",
        ComplaintCategory::EngineUse => "подсказки программы",
        ComplaintCategory::Sandbagging => "занижение ранга",
        _ => "другое",
    };
    pick(&text::word(category.as_str_name(), "COMPLAINT_CATEGORY_"), russian).to_owned()
}

fn kind(kind: SanctionKind) -> String {
    let russian = match kind {
        SanctionKind::Warning => "предупреждение",
        SanctionKind::Mute => "запрет писать",
        SanctionKind::Suspension => "отстранение",
        SanctionKind::AfterwordRemoval => "удаление послесловия",
        SanctionKind::Annulment => "аннулирование партии",
        _ => "другое",
    };
    pick(&text::word(kind.as_str_name(), "SANCTION_KIND_"), russian).to_owned()
}

fn state(state: SanctionState) -> String {
    let russian = match state {
        SanctionState::Served => "истекла",
        SanctionState::Lifted => "снята",
        _ => "действует",
    };
    pick(&text::word(state.as_str_name(), "SANCTION_STATE_"), russian).to_owned()
}
