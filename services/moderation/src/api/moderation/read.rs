//! What moderators read.

use std::time::Duration;

use hoshi_proto::v1::{self, CaseState, Reason};
use hoshi_proto::{Refusal, field};

use crate::api::page::{Budget, RecordPage};
use crate::api::{Api, request, view};
use crate::domain::{CaseUpdate, Moderator};
use crate::store::{EventId, Index, Place};
use crate::stored::{Case, Evidence};
use crate::time::{self, DAY_MS};

const HISTORY: usize = 20;
const MAX_PARTS: u32 = 366;
const AUDIT_BATCH: usize = 250;
/// How many batches one call passes over, of entries that are not for its caller.
const MOST_AUDIT_BATCHES: usize = 400;
/// How long a reader of the audit log waits for the latest actions in the match service.
const COLLECTION_LIMIT: Duration = Duration::from_secs(1);

impl Api {
    /// Reads a case. To one of its parties it is not found.
    pub(super) async fn visible(&self, id: &str, to: &Moderator) -> Result<CaseUpdate, Refusal> {
        let update = self.cases.read(request::id(id, "case_id")?, Reason::CaseNotFound).await?;
        update.check_visible(to)?;
        Ok(update)
    }

    /// Topped up first, if the match service answers.
    pub(super) async fn evidence(&self, case: &Case) -> Result<Evidence, Refusal> {
        self.cases.evidence(case.complaint_id(), self.matches.later_evidence(case).await).await
    }

    /// The first part of a case with fresh evidence, as a moderator may see it.
    pub(super) async fn show(
        &self,
        update: &CaseUpdate,
        to: &Moderator,
    ) -> Result<Option<v1::ModerationCase>, Refusal> {
        let evidence = self.evidence(&update.case).await?;
        self.show_with(update, &evidence, to, RecordPage::default()).await.map(Some)
    }

    /// The part of a case that `page` asks for, with evidence that the caller has already read.
    pub(super) async fn show_with(
        &self,
        update: &CaseUpdate,
        evidence: &Evidence,
        to: &Moderator,
        page: RecordPage,
    ) -> Result<v1::ModerationCase, Refusal> {
        let complaint = update.complaint();
        let is_shown = |other: &Case| other.id != complaint.id && !other.has_party(to);
        let index = Index::UpheldAgainst(&complaint.accused);
        let (upheld, _) = self.cases.list(index, None, HISTORY, is_shown, Some).await?;
        let complaints: Vec<_> = upheld.iter().chain([complaint]).collect();
        let appeals = self.cases.appeals_in(&complaints).await?;
        Ok(view::whole_case(update, evidence, &upheld, &appeals, page))
    }

    /// One page of the cases in a state, without those that the caller is a party to.
    pub(super) async fn case_page(
        &self,
        by: &Moderator,
        asked: &v1::ListCasesRequest,
    ) -> Result<v1::ListCasesResponse, Refusal> {
        let index = match field::known(asked.state, "state")? {
            CaseState::Unspecified | CaseState::Open => Index::Open,
            CaseState::AwaitingReporter => Index::AwaitingReporter,
            CaseState::Resolved => Index::Resolved,
        };
        let (size, after) = request::page(asked.page_size, &asked.page_token)?;
        let is_shown = |case: &Case| !case.has_party(by);
        let mut budget = Budget::default();
        let show = |case| {
            Some(view::case(&case, &mut RecordPage::default())).filter(|shown| budget.admits(shown))
        };
        let (moderation_cases, last) = self.cases.list(index, after, size, is_shown, show).await?;
        Ok(v1::ListCasesResponse {
            moderation_cases,
            next_page_token: last.as_ref().map(Place::token).unwrap_or_default(),
        })
    }

    /// The report for a period, without the cases against the caller.
    pub(super) async fn sla_report(
        &self,
        by: &Moderator,
        asked: &v1::GetSlaReportRequest,
    ) -> Result<v1::SlaReport, Refusal> {
        let now = self.cases.store.now().await?;
        let end_ms = asked.end_time.map_or(now + 1, time::of_timestamp);
        let start_ms = asked.start_time.map_or(end_ms - DAY_MS, time::of_timestamp);
        if start_ms >= end_ms {
            return Err(field::invalid("start_time", "is not before end_time"));
        }
        if asked.part_count > MAX_PARTS {
            return Err(field::invalid("part_count", format_args!("is at most {MAX_PARTS}")));
        }
        let report = self.cases.report(start_ms..end_ms, asked.part_count, &by.id, now).await?;
        Ok(view::sla_report(report, self.cases.backlog(&by.id, now).await?))
    }

    /// One page of the audit log, without the cases that the caller is a party to.
    pub(super) async fn audit_events(
        &self,
        by: &Moderator,
        asked: &v1::ListAuditEventsRequest,
    ) -> Result<v1::ListAuditEventsResponse, Refusal> {
        let size = field::page_size(asked.page_size)?;
        let mut before = field::page_token(&asked.page_token, EventId::parse)?;
        let case_id = Some(asked.case_id.as_str()).filter(|id| !id.is_empty());
        if let Some(id) = case_id {
            self.visible(id, by).await?;
        } else if before.is_none() {
            // The log can be read without the match service, and its actions are collected later.
            let collection = self.cases.collect_staff_actions(&self.matches);
            let _ = tokio::time::timeout(COLLECTION_LIMIT, collection).await;
        }
        let mut page = v1::ListAuditEventsResponse::default();
        for _ in 0..MOST_AUDIT_BATCHES {
            let batch = self.cases.store.events_before(case_id, before, AUDIT_BATCH).await?;
            for (id, event) in
                batch.iter().filter(|(_, event)| !event.parties.iter().any(|it| by.is(it)))
            {
                if let Some(last) = page.events.get(size - 1) {
                    page.next_page_token.clone_from(&last.id);
                    return Ok(page);
                }
                page.events.push(view::event(*id, event));
            }
            if batch.len() < AUDIT_BATCH {
                return Ok(page);
            }
            before = batch.last().map(|(id, _)| *id);
        }
        Err(Reason::Overloaded.into())
    }
}
