//! Holds a history to the guarantees. It does no I/O.

mod club;
mod streams;
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use hoshi_proto::v1::Reason;

use super::history::{Fact, History, News};
use super::plan::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// An acknowledged fact of this kind is gone.
    Lost(&'static str),
    /// A profile or the feed disagrees with the games, as when one of the two has lost a write.
    OutOfStep(&'static str),
    Doubled(&'static str),
    /// The club holds something that nobody asked for.
    Invented,
    StreamOrder,
    /// A stream was not reset, yet tells another story than the game.
    StreamContent,
    FeedOrder,
    Flagged,
    ServerFault,
    NoProgress,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub detail: String,
    /// For a loss, the last fault before the acknowledgement.
    pub after: Option<Fault>,
}

impl Rule {
    /// Whether a Redis that forgets its latest writes can cause it. Nothing excuses the others.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::Lost(_) | Self::OutOfStep(_))
    }
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    fn require(&mut self, holds: bool, rule: Rule, detail: impl FnOnce() -> String) {
        self.0.extend((!holds).then(|| Finding { rule, detail: detail(), after: None }));
    }
}

pub fn check(history: &History) -> Vec<Finding> {
    let mut findings = Findings::default();
    let rules =
        [facts, repeats, clocks, answers, progress, streams::games, streams::feed, club::profiles];
    for rule in rules {
        rule(history, &mut findings);
    }
    findings.0
}

pub fn count<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// What was acknowledged is there, nothing is there twice, and nothing is there unasked.
fn facts(history: &History, findings: &mut Findings) {
    let stored = count(history.end.facts());
    let mut lost = BTreeSet::new();
    for call in history.calls.iter().filter(|call| call.answer.is_ok()) {
        if let Some(fact) = &call.fact
            && !stored.contains_key(fact)
            && lost.insert(fact)
        {
            let (rule, detail) = (Rule::Lost(fact.kind()), format!("{fact:?}"));
            findings.0.push(Finding { rule, detail, after: call.after });
        }
    }
    let asked: BTreeSet<_> = history.asked().collect();
    for (fact, &times) in &stored {
        findings.require(times == 1, Rule::Doubled(fact.kind()), || format!("{fact:?}"));
        // A clock can give a result unasked, which has a rule of its own.
        let is_asked = asked.contains(fact) || matches!(fact, Fact::Result { .. });
        findings.require(is_asked, Rule::Invented, || format!("{fact:?}"));
    }
    for case in &history.end.cases {
        findings.require(case.verdicts.len() <= 1, Rule::Doubled("verdict"), || case.id.clone());
    }
}

/// A repeat gets its first answer: it is not refused for what it did, and begins no second game.
fn repeats(history: &History, findings: &mut Findings) {
    let stored: BTreeSet<_> = history.end.facts().into_iter().collect();
    let acknowledged: BTreeSet<_> = history.acknowledged().collect();
    for fact in history.asked().filter(|fact| stored.contains(fact)) {
        findings.require(acknowledged.contains(fact), Rule::OutOfStep("answer"), || {
            format!("refused, yet stored: {fact:?}")
        });
    }
    let id = |fact: &Fact| match fact {
        Fact::Game { game, .. } => Some(game.clone()),
        _ => None,
    };
    let answered: BTreeSet<_> = history.asked().filter_map(id).collect();
    for told in &history.feed {
        if let Some(News::Started { game, .. }) = &told.news {
            findings.require(answered.contains(game), Rule::Doubled("game"), || game.clone());
        }
    }
}

/// Players move as soon as they can, so only an outage that was charged to them can flag them.
fn clocks(history: &History, findings: &mut Findings) {
    for (id, stored) in history.end.games.iter().filter(|(_, stored)| stored.flagged) {
        // They leave once they are told of a result. If that is lost, the clock ends the game.
        let has_left = history.acknowledged().any(|fact| {
            matches!(fact, Fact::Result { game, text } if game == id && Some(text) != stored.result.as_ref())
        });
        // Resigning aborts a game too, if a loss has taken it back to its start. Once a clock has
        // ended a game, a resignation is refused.
        let has_resigned = history.calls.iter().any(|call| {
            call.rpc == "Resign"
                && call.answer.is_ok()
                && matches!(&call.fact, Some(Fact::Result { game, .. }) if game == id)
        });
        findings.require(has_left || has_resigned, Rule::Flagged, || format!("{id}: {stored:?}"));
    }
}

fn answers(history: &History, findings: &mut Findings) {
    for call in &history.calls {
        let is_fault = matches!(call.answer, Err(Reason::Internal | Reason::RecordDamaged));
        findings.require(!is_fault, Rule::ServerFault, || format!("{call:?}"));
        let is_answered = call.answer != Err(Reason::Unspecified);
        findings.require(is_answered, Rule::NoProgress, || format!("no answer to {}", call.rpc));
    }
}

/// A club that did nothing would keep every other rule.
fn progress(history: &History, findings: &mut Findings) {
    for injected in &history.faults {
        findings.require(injected.recovery.is_some(), Rule::NoProgress, || format!("{injected:?}"));
    }
    for kind in Fact::KINDS {
        let happened = history.acknowledged().any(|fact| fact.kind() == kind);
        findings.require(happened, Rule::NoProgress, || format!("no {kind} was acknowledged"));
    }
    findings.require(history.end.settled, Rule::NoProgress, || "an outbox is stuck".into());
}
