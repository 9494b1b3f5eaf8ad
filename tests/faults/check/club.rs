//! Ratings, Authority and sanctions are applied once, and a history lists each game once.

use std::collections::BTreeSet;

use super::{Findings, Rule, count};
use crate::faults::history::{Fact, History};

const FIRST_RATING: f64 = 1500.0;
/// Far less than any game's change, and more than rounding adds up to.
const TOLERANCE: f64 = 0.01;

pub(super) fn profiles(history: &History, findings: &mut Findings) {
    let (end, asked) = (&history.end, count(history.asked()));
    for (player, profile) in &end.players {
        let detail = |of: &str| format!("{player} has {profile:?}, with {of}");

        let games = end.games.values();
        let changes: Vec<f64> = games
            .filter_map(|game| {
                Some(game.rating_changes?[game.players.iter().position(|name| name == player)?])
            })
            .collect();
        let played =
            |fact: &&&Fact| matches!(fact, Fact::Game { players, .. } if players.contains(player));
        let begun = asked.keys().filter(played).count();
        findings.require(profile.rated_games <= begun, Rule::Doubled("rating"), || {
            detail(&format!("{begun} games begun"))
        });
        let rating = FIRST_RATING + changes.iter().sum::<f64>();
        let adds_up =
            profile.rated_games == changes.len() && (profile.rating - rating).abs() < TOLERANCE;
        findings.require(adds_up, Rule::OutOfStep("rating"), || {
            detail(&format!("{} games that make {rating}", changes.len()))
        });

        let wrote =
            |fact: &&&Fact| matches!(fact, Fact::Afterword { author, .. } if author == player);
        let sent = asked.keys().filter(wrote).count();
        findings.require(profile.authority <= sent, Rule::Doubled("Authority"), || {
            detail(&format!("{sent} afterwords sent"))
        });
        let earning = end.games.values().filter(|game| game.result.as_deref() != Some("Void"));
        let kept = earning.filter(|game| game.afterwords.contains(player)).count();
        findings.require(profile.authority == kept, Rule::OutOfStep("Authority"), || {
            detail(&format!("{kept} afterwords kept"))
        });

        let listed = count(profile.history.iter());
        findings.require(listed.len() == profile.history.len(), Rule::Doubled("history"), || {
            detail("a game twice")
        });
        let ended = end
            .games
            .iter()
            .filter(|(_, game)| game.result.is_some() && game.players.contains(player));
        let is_whole =
            ended.map(|(id, _)| id).collect::<BTreeSet<_>>() == listed.into_keys().collect();
        findings.require(is_whole, Rule::OutOfStep("history"), || {
            detail("other games that have ended")
        });

        // A verdict and its sanction are one write, so no loss can part them.
        let upheld = end.cases.iter().filter(|case| case.upheld && case.accused == *player).count();
        findings.require(profile.sanctions == upheld, Rule::Doubled("sanction"), || {
            detail(&format!("{upheld} cases upheld"))
        });
    }
    for (id, game) in &end.games {
        let is_due = game.result.as_ref().is_some_and(|result| result != "Void");
        findings.require(
            is_due == game.rating_changes.is_some(),
            Rule::OutOfStep("rating"),
            || format!("{id}: {game:?}"),
        );
    }
}
