//! What a release answered, and whether this version answers the same.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Value as Json, json};

use super::Api;
use super::breaks::Break;
use super::json::items;

/// The fields that change with the time of day, by the field that holds them or by the state of
/// their message. Nothing in an event may change.
const TIMELY: &[(&str, &[&str])] = &[
    ("clock", &["server_time", "pause_credit", "pause_end_time"]),
    ("black", &["vacation_end_time"]),
    ("white", &["vacation_end_time"]),
    ("player", &["deviation", "provisional", "online", "vacation_left", "vacation_end_time"]),
    ("report", &["open", "overdue", "due_next_hour", "oldest_wait"]),
    ("total", &["breaches", "share_in_time"]),
    ("CASE_STATE_OPEN", &["urgency", "holder", "claim_end_time", "for_admin"]),
    ("CASE_STATE_AWAITING_REPORTER", &["urgency", "open_time", "due_time"]),
];

/// The states that time turns into others.
const LAPSES: &[(&str, &str)] = &[
    ("CASE_STATE_AWAITING_REPORTER", "CASE_STATE_OPEN"),
    ("CHALLENGE_STATE_PENDING", "CHALLENGE_STATE_EXPIRED"),
    ("SANCTION_STATE_ACTIVE", "SANCTION_STATE_SERVED"),
];

/// The calls whose answers gain items as jobs are done, deadlines pass and versions come.
const GROWING: &[(&str, &str)] = &[
    ("WatchFeed", "event"),
    ("ListAuditEvents", "events"),
    ("ListCases", "moderation_cases"),
    ("ListPublicGames", "games"),
    ("ListPhrases", "phrases"),
    ("ListStockAnswers", "stock_answers"),
    ("ListRulesets", "rulesets"),
];

/// As text, a line for the call and one for each part of its answer.
pub struct Exchange {
    pub caller: String,
    pub rpc: String,
    pub request: Json,
    pub answer: Vec<Json>,
}

impl Exchange {
    pub async fn make(api: &Api, caller: &str, rpc: &str, request: Json) -> Self {
        let mut answer = api.ask(caller, rpc, &request).await;
        if let Some(field) = growing_field(rpc).filter(|_| answer[0]["refused"].is_null()) {
            let parts = answer.iter().filter_map(|message| message.get(field));
            let parts = parts.flat_map(|part| match part {
                Json::Array(_) => items(part),
                _ => std::slice::from_ref(part),
            });
            answer = parts.map(|part| json!({field: part})).collect();
        }
        // They come by deadline, which moves while the clocks are paused.
        if rpc == "ListGames"
            && let Some(Json::Array(games)) = answer[0].get_mut("games")
        {
            games.sort_by_key(|game| game["id"].to_string());
        }
        Self { caller: caller.into(), rpc: rpc.into(), request, answer }
    }

    pub fn parse_all(text: &str) -> Vec<Self> {
        let parse = |paragraph: &str| {
            let (call, answer) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
            let (caller, call) = call.split_once(' ').unwrap();
            let (rpc, request) = call.split_once(' ').unwrap();
            let answer = answer.lines().map(|line| line.parse().unwrap()).collect();
            Self {
                caller: caller.into(),
                rpc: rpc.into(),
                request: request.parse().unwrap(),
                answer,
            }
        };
        text.split_terminator("\n\n").map(parse).collect()
    }

    /// Makes the call again, and says how its answer differs, beyond the breaks that are `intended`.
    pub async fn repeat(&self, api: &Api, intended: &[Break]) -> Option<String> {
        let mut today = Self::make(api, &self.caller, &self.rpc, self.request.clone()).await.answer;
        let found = if growing_field(&self.rpc).is_some() {
            let mut rest = today.iter();
            let mut recorded = self.answer.iter();
            let lost = recorded.find(|then| !rest.any(|now| difference("", then, now).is_none()));
            // Starting again from the top would lose nothing either.
            let resumes = ["cursor", "page_token"].iter().any(|it| self.request[it].is_string());
            let firsts = self.answer.first().zip(today.first()).filter(|_| resumes);
            let restart = firsts.and_then(|(then, now)| difference("", then, now));
            lost.map(|item| format!("lacks {item}")).or(restart)
        } else {
            let mut recorded = self.answer.clone();
            for (then, now) in recorded.iter_mut().zip(&mut today) {
                intended.iter().for_each(|it| it.excuse_fields(&self.rpc, then, now));
            }
            difference("", &json!(recorded), &json!(today))
        };
        found.map(|found| format!("{} {} {}: {found}", self.caller, self.rpc, self.request))
    }
}

impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {} {}", self.caller, self.rpc, self.request)?;
        self.answer.iter().try_for_each(|part| writeln!(f, "{part}"))?;
        writeln!(f)
    }
}

fn growing_field(rpc: &str) -> Option<&'static str> {
    GROWING.iter().find(|(name, _)| *name == rpc).map(|&(_, field)| field)
}

fn difference(path: &str, then: &Json, now: &Json) -> Option<String> {
    match (then, now) {
        (Json::Object(old), Json::Object(new)) => {
            let fields: BTreeSet<_> = old.keys().chain(new.keys()).collect();
            let mut lasting = fields.into_iter().filter(|field| !is_timely(path, field, then, now));
            lasting
                .find_map(|field| difference(&format!("{path}.{field}"), &then[field], &now[field]))
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).find_map(|(then, now)| difference(path, then, now))
        }
        // The last bits of a rank depend on the machine's logarithm.
        (Json::Number(old), Json::Number(new)) if (old.as_f64()? - new.as_f64()?).abs() < 1e-9 => {
            None
        }
        _ => (then != now).then(|| format!("{path} was {then} and is {now}")),
    }
}

fn is_timely(path: &str, field: &str, then: &Json, now: &Json) -> bool {
    let is_here = |place: &str| path.rsplit('.').next() == Some(place) || then["state"] == place;
    let changes = TIMELY.iter().any(|(place, fields)| is_here(place) && fields.contains(&field));
    let lapsed = LAPSES.iter().any(|&(from, to)| then["state"] == from && now["state"] == to);
    !path.starts_with(".event") && (changes || (lapsed && field == "state"))
}

#[test]
fn only_what_changes_with_time_may_differ() {
    let differs = |then, now| difference("", &then, &now).is_some();
    let clock = |time, turn| json!({"clock": {"server_time": time, "turn": turn}});
    assert!(!differs(clock(1, 1), clock(2, 1)));
    assert!(differs(clock(1, 1), clock(1, 2)));
    assert!(differs(json!({"event": clock(1, 1)}), json!({"event": clock(2, 1)})));
    assert!(differs(json!({}), json!({"rated": true})) && differs(json!([1, 2]), json!([1])));

    let sanction = |state| json!({"state": format!("SANCTION_STATE_{state}")});
    assert!(!differs(sanction("ACTIVE"), sanction("SERVED")));
    assert!(differs(sanction("ACTIVE"), sanction("LIFTED")));
    assert!(differs(sanction("SERVED"), sanction("ACTIVE")));
}
