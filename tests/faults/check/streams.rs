//! Streams are ordered and have no gap, unless they say that they start again.

use std::collections::BTreeSet;

use super::{Findings, Rule, count};
use crate::faults::history::{Change, End, History, News, Seen, Spot};

/// What a watcher believes.
#[derive(Debug, Default)]
struct Belief {
    sequence: u32,
    moves: Vec<Spot>,
    result: Option<String>,
}

pub(super) fn games(history: &History, findings: &mut Findings) {
    for stream in &history.streams {
        let mut belief = Belief::default();
        for (index, seen) in stream.seen.iter().enumerate() {
            let detail = || format!("{}: {seen:?} after {belief:?}", stream.game);
            findings.require(belief.leads_to(seen, index == 0), Rule::StreamOrder, detail);
            if let Seen::Event { change: Change::Finished(_), .. } = seen {
                findings.require(belief.result.is_none(), Rule::Doubled("result"), detail);
            }
            belief.take(seen);
        }
        if let Some(stored) = history.end.games.get(&stream.game) {
            let agrees = belief.moves == stored.moves && belief.result == stored.result;
            findings.require(agrees, Rule::StreamContent, || {
                format!("{}: {belief:?} against {stored:?}", stream.game)
            });
        }
    }
}

impl Belief {
    fn leads_to(&self, seen: &Seen, is_first: bool) -> bool {
        match *seen {
            Seen::Snapshot { reset, .. } => is_first || reset,
            _ if is_first => false,
            Seen::Heartbeat { sequence } => sequence == self.sequence,
            Seen::Event { change: Change::Moved { number, .. }, .. }
                if number as usize != self.moves.len() + 1 =>
            {
                false
            }
            Seen::Event { sequence, .. } => sequence == self.sequence + 1,
        }
    }

    fn take(&mut self, seen: &Seen) {
        match seen.clone() {
            Seen::Snapshot { sequence, moves, result, .. } => {
                *self = Self { sequence, moves, result }
            }
            Seen::Event { sequence, change } => {
                self.sequence = sequence;
                match change {
                    Change::Moved { spot, .. } => self.moves.push(spot),
                    Change::Finished(result) => self.result = Some(result),
                    Change::Other => {}
                }
            }
            Seen::Heartbeat { .. } => {}
        }
    }
}

/// The feed tells each thing once, and of a game's start before its end.
pub(super) fn feed(history: &History, findings: &mut Findings) {
    let (mut ids, mut started) = (BTreeSet::new(), BTreeSet::new());
    let told = count(history.feed.iter().filter_map(|told| told.news.clone()));
    for item in &history.feed {
        let is_new = ids.insert((&item.player, &item.id));
        findings.require(is_new, Rule::FeedOrder, || format!("{item:?} came again"));
        match &item.news {
            Some(News::Started { game, player }) => drop(started.insert((game, player))),
            Some(News::Over { game, player, .. }) => {
                let start = News::Started { game: game.clone(), player: player.clone() };
                let is_early = told.contains_key(&start) && !started.contains(&(game, player));
                findings.require(!is_early, Rule::FeedOrder, || format!("{item:?} came first"));
            }
            _ => {}
        }
    }
    let due = count(news(&history.end));
    for news in told.keys().chain(due.keys()).collect::<BTreeSet<_>>() {
        let (told, due) = (told.get(news).unwrap_or(&0), due.get(news).unwrap_or(&0));
        findings.require(told == due, Rule::OutOfStep("feed"), || {
            format!("{news:?} was told {told} times, not {due}")
        });
    }
}

fn news(end: &End) -> Vec<News> {
    let mut news = Vec::new();
    for (id, stored) in &end.games {
        for player in &stored.players {
            let (game, player) = (id.clone(), player.clone());
            news.push(News::Started { game: game.clone(), player: player.clone() });
            news.extend(stored.result.clone().map(|result| News::Over { game, player, result }));
        }
        for author in stored.afterwords.iter().cloned() {
            news.push(News::Afterword { game: id.clone(), author });
        }
    }
    let decided = end.cases.iter().filter(|case| !case.verdicts.is_empty());
    news.extend(decided.map(|case| News::Answered { case: case.id.clone() }));
    news
}
