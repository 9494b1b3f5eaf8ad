//! A club with a moderation process, and the steps that most tests take in it.

use hoshi_client::Client;
use hoshi_go::Color;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tonic::Status;

use crate::harness::*;

pub struct Fixture {
    pub server: Server,
    pub club: Club,
}

impl Fixture {
    pub async fn start(flags: &[&str]) -> Self {
        let club = Club::start().await;
        Self { server: club.moderation(flags).await, club }
    }

    pub fn moderator(&self, name: &str) -> Client {
        self.server.client(name, Role::Moderator)
    }

    pub fn admin(&self) -> Client {
        self.server.client("root", Role::Admin)
    }

    /// A game in which both have moved, and Black has resigned.
    pub async fn finished_game(&self, black: &str, white: &str) -> Table {
        let request = CreateGameRequest { black: black.into(), white: white.into(), ..game(9) };
        let mut table = self.club.table(request).await;
        table.play(&[at(2, 2), at(6, 6)]).await;
        table.resign(Color::Black).await.unwrap();
        table
    }

    /// A complaint of a new game.
    pub async fn complaint(&self, reporter: &str, accused: &str) -> Complaint {
        let table = self.finished_game(reporter, accused).await;
        file(&self.server.player(reporter), rudeness(&table.id)).await.unwrap()
    }

    /// Ann claims a case and upholds it.
    pub async fn uphold(&self, case_id: &str, kinds: &[SanctionKind]) -> ModerationCase {
        let ann = self.moderator("ann");
        claim(&ann, case_id).await.unwrap();
        resolve(&ann, upholding(case_id, kinds)).await.unwrap()
    }

    /// What the audit log holds of a case, oldest first.
    pub async fn history(&self, case_id: &str) -> Vec<CaseEventKind> {
        let request = ListAuditEventsRequest {
            case_id: case_id.into(),
            page_size: 200,
            ..Default::default()
        };
        let list = || async { self.admin().moderation().list_audit_events(request.clone()).await };
        hoshi_client::retry(list).await.unwrap().events.iter().rev().map(CaseEvent::kind).collect()
    }

    /// Waits until an outbox is empty.
    pub async fn delivered(&self, outbox: &str) {
        let key = format!("hoshi:moderation:{{s0}}:{outbox}");
        let is_empty = async || self.club.redis.query::<u32>(&["ZCARD", &key]).await == 0;
        eventually("the outbox to empty", async || is_empty().await.then_some(())).await;
    }

    /// Every notice in a player's feed, once all that is queued has been delivered.
    pub async fn notices(&self, player: &str) -> Vec<Notice> {
        self.delivered("outbox").await;
        let notice = |event: FeedEvent| match event.kind {
            Some(feed_event::Kind::Notice(notice)) => Some(notice),
            _ => None,
        };
        feed(&self.club.pod().player(player)).await.into_iter().filter_map(notice).collect()
    }
}

/// A feed from its start to its first heartbeat.
pub async fn feed(player: &Client) -> Vec<FeedEvent> {
    let mut stream =
        player.feed().watch_feed(WatchFeedRequest::default()).await.unwrap().into_inner();
    let mut events = Vec::new();
    while let Some(event) = soon("the feed", stream.message()).await.unwrap().unwrap().event {
        events.push(event);
    }
    events
}

pub fn rudeness(game_id: &str) -> FileComplaintRequest {
    FileComplaintRequest {
        game_id: game_id.into(),
        category: ComplaintCategory::Rudeness.into(),
        text: "They mocked me".into(),
        ..Default::default()
    }
}

pub fn written(text: &str) -> Option<ModeratorAnswer> {
    Some(ModeratorAnswer { text: text.into(), ..Default::default() })
}

/// Mutes and suspensions last an hour.
pub fn upholding(case_id: &str, kinds: &[SanctionKind]) -> ResolveCaseRequest {
    let order = |&kind: &SanctionKind| SanctionOrder {
        kind: kind.into(),
        duration: seconds(3600)
            .filter(|_| matches!(kind, SanctionKind::Mute | SanctionKind::Suspension)),
    };
    ResolveCaseRequest {
        case_id: case_id.into(),
        verdict: Verdict::Upheld.into(),
        answer: written("You are right"),
        sanctions: kinds.iter().map(order).collect(),
        ..Default::default()
    }
}

pub async fn file(player: &Client, request: FileComplaintRequest) -> Result<Complaint, Status> {
    Ok(player.complaints().file_complaint(request).await?.into_inner().complaint.unwrap())
}

pub async fn add(player: &Client, id: &str, text: &str) -> Result<Complaint, Status> {
    let request =
        AddToComplaintRequest { complaint_id: id.into(), text: text.into(), ..Default::default() };
    Ok(player.complaints().add_to_complaint(request).await?.into_inner().complaint.unwrap())
}

pub async fn get_complaint(player: &Client, id: &str) -> Result<Complaint, Status> {
    let request = GetComplaintRequest { complaint_id: id.into(), ..Default::default() };
    Ok(player.complaints().get_complaint(request).await?.into_inner().complaint.unwrap())
}

pub async fn get_case(moderator: &Client, id: &str) -> Result<ModerationCase, Status> {
    let request = GetCaseRequest { case_id: id.into(), ..Default::default() };
    Ok(moderator.moderation().get_case(request).await?.into_inner().moderation_case.unwrap())
}

pub async fn reveal(moderator: &Client, id: &str, note: &str) -> Result<Evidence, Status> {
    let request = RevealGameRequest { case_id: id.into(), note: note.into() };
    Ok(moderator.moderation().reveal_game(request).await?.into_inner().evidence.unwrap())
}

pub async fn claim(moderator: &Client, id: &str) -> Result<ModerationCase, Status> {
    let request = ClaimCaseRequest { case_id: id.into() };
    Ok(moderator.moderation().claim_case(request).await?.into_inner().moderation_case.unwrap())
}

/// The id of the case claimed.
pub async fn claim_next(moderator: &Client) -> Option<String> {
    let claimed = moderator.moderation().claim_next_case(ClaimNextCaseRequest::default()).await;
    claimed.unwrap().into_inner().moderation_case.map(|case| case.id)
}

pub async fn resolve(
    moderator: &Client,
    request: ResolveCaseRequest,
) -> Result<ModerationCase, Status> {
    Ok(moderator.moderation().resolve_case(request).await?.into_inner().moderation_case.unwrap())
}

pub async fn sanctions(player: &Client) -> Vec<Sanction> {
    let listed = player.sanctions().list_sanctions(ListSanctionsRequest::default()).await;
    listed.unwrap().into_inner().sanctions
}

pub async fn appeal(player: &Client, sanction_id: &str, text: &str) -> Result<Sanction, Status> {
    let request = AppealSanctionRequest {
        sanction_id: sanction_id.into(),
        text: text.into(),
        ..Default::default()
    };
    Ok(player.sanctions().appeal_sanction(request).await?.into_inner().sanction.unwrap())
}

pub async fn sla_report(moderator: &Client) -> SlaReport {
    let report = moderator.moderation().get_sla_report(GetSlaReportRequest::default()).await;
    report.unwrap().into_inner().report.unwrap()
}

pub async fn say(table: &Table, color: Color, text: &str) -> Result<(), Status> {
    let request = SendChatMessageRequest {
        game_id: table.id.clone(),
        text: text.into(),
        ..Default::default()
    };
    table.clients[color].matches().send_chat_message(request).await.map(drop)
}

pub async fn afterword(table: &Table, color: Color, text: &str) {
    let request =
        SendAfterwordRequest { game_id: table.id.clone(), text: text.into(), ..Default::default() };
    table.clients[color].players().send_afterword(request).await.unwrap();
}

pub fn ms(time: Option<prost_types::Timestamp>) -> i64 {
    time.unwrap().seconds * 1000 + i64::from(time.unwrap().nanos) / 1_000_000
}
