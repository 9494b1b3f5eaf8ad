//! Each rule, against a sound history with one thing changed.

use std::time::Duration;

use super::Rule::*;
use super::*;
use crate::faults::history::*;

const MOVES: [Spot; 2] = [Some((0, 0)), None];

/// Kuro beats Shiro and thanks them, and is warned on Shiro's complaint.
fn sound() -> History {
    let game = StoredGame {
        players: ["kuro".into(), "shiro".into()],
        moves: MOVES.into(),
        chat: vec!["Hello".into()],
        result: Some("B+R".into()),
        flagged: false,
        rating_changes: Some([162.0, -162.0]),
        afterwords: vec!["kuro".into()],
    };
    let case = Case {
        id: "c".into(),
        accused: "kuro".into(),
        complaints: vec!["Rude".into()],
        verdicts: vec!["Yes".into()],
        upheld: true,
    };
    let kuro = Profile {
        rating: 1662.0,
        rated_games: 1,
        authority: 1,
        sanctions: 1,
        history: vec!["g".into()],
    };
    let shiro = Profile { rating: 1338.0, authority: 0, sanctions: 0, ..kuro.clone() };
    let end = End {
        settled: true,
        games: [("g".into(), game)].into(),
        players: [("kuro".into(), kuro), ("shiro".into(), shiro)].into(),
        cases: vec![case],
    };

    let seen = vec![
        snapshot(false, 1, 0),
        Seen::Event { sequence: 2, change: Change::Moved { number: 1, spot: MOVES[0] } },
        Seen::Event { sequence: 3, change: Change::Other },
        Seen::Heartbeat { sequence: 3 },
        Seen::Event { sequence: 4, change: Change::Moved { number: 2, spot: MOVES[1] } },
        Seen::Event { sequence: 5, change: Change::Finished("B+R".into()) },
    ];
    let started = |player: &str| News::Started { game: "g".into(), player: player.into() };
    let over =
        |player: &str| News::Over { game: "g".into(), player: player.into(), result: "B+R".into() };
    let news = [
        started("kuro"),
        over("kuro"),
        started("shiro"),
        over("shiro"),
        News::Afterword { game: "g".into(), author: "kuro".into() },
        News::Answered { case: "c".into() },
    ];
    let told = |(id, news): (u32, News)| Told {
        player: if id < 2 { "kuro" } else { "shiro" }.into(),
        id: id.to_string(),
        news: Some(news),
    };
    History {
        calls: end.facts().into_iter().map(|fact| call(fact, Ok(()))).collect(),
        streams: vec![Stream { game: "g".into(), cursor: String::new(), seen }],
        feed: (0..).zip(news).map(told).collect(),
        faults: vec![Injected { fault: Fault::KillService, recovery: Some(Duration::ZERO) }],
        end,
    }
}

fn call(fact: Fact, answer: Result<(), Reason>) -> Call {
    Call { rpc: "any", fact: Some(fact), answer, attempts: 1, after: None }
}

fn snapshot(reset: bool, sequence: u32, moves: usize) -> Seen {
    Seen::Snapshot { reset, sequence, moves: MOVES[..moves].into(), result: None }
}

fn game(history: &mut History) -> &mut StoredGame {
    history.end.games.get_mut("g").unwrap()
}

fn kuro(history: &mut History) -> &mut Profile {
    history.end.players.get_mut("kuro").unwrap()
}

fn seen(history: &mut History) -> &mut Vec<Seen> {
    &mut history.streams[0].seen
}

#[track_caller]
fn breaks<T>(rules: &[Rule], doctor: impl FnOnce(&mut History) -> T) {
    let mut history = sound();
    doctor(&mut history);
    let findings = check(&history);
    let broken: BTreeSet<_> = findings.iter().map(|finding| finding.rule).collect();
    assert_eq!(broken, rules.iter().copied().collect(), "{findings:#?}");
}

#[test]
fn a_sound_history_breaks_no_rule() {
    breaks(&[], |_| ());
}

#[test]
fn what_was_acknowledged_must_be_there_and_what_was_refused_need_not() {
    let (game, text) = (|| "g".to_owned(), || "Another".to_owned());
    for fact in [
        Fact::Game { game: "h".into(), players: ["aka".into(), "ao".into()] },
        Fact::Move { game: game(), number: 2, spot: Some((5, 5)) },
        Fact::Chat { game: game(), text: text() },
        Fact::Result { game: game(), text: "W+R".into() },
        Fact::Afterword { game: game(), author: "shiro".into() },
        Fact::Complaint { text: text() },
        Fact::Verdict { case: "c".into(), text: text() },
    ] {
        breaks(&[Lost(fact.kind())], |history| history.calls.push(call(fact.clone(), Ok(()))));
        breaks(&[], |history| history.calls.push(call(fact, Err(Reason::GameOver))));
    }
}

#[test]
fn nothing_may_be_there_twice() {
    breaks(&[Doubled("chat")], |history| game(history).chat.push("Hello".into()));
    breaks(&[Invented, StreamContent], |history| game(history).moves.push(None));
    breaks(&[Doubled("complaint")], |history| {
        let complaints = vec!["Rude".into()];
        history.end.cases.push(Case { id: "d".into(), complaints, ..Case::default() });
    });
    breaks(&[Doubled("verdict")], |history| {
        history.end.cases[0].verdicts.push("No".into());
        history.calls.push(call(Fact::Verdict { case: "c".into(), text: "No".into() }, Ok(())));
    });
    breaks(&[Doubled("sanction")], |history| kuro(history).sanctions = 2);
}

#[test]
fn a_repeat_is_not_refused_for_what_it_did_and_begins_no_second_game() {
    let chat = Fact::Chat { game: "g".into(), text: "Hello".into() };
    let mut history = sound();
    let said = history.calls.iter_mut().find(|call| call.fact.as_ref() == Some(&chat));
    said.unwrap().answer = Err(Reason::GameOver);
    let news = Some(News::Started { game: "twin".into(), player: "aka".into() });
    history.feed.push(Told { player: "aka".into(), id: "9".into(), news });
    let mut findings = Findings::default();
    repeats(&history, &mut findings);
    let broken: Vec<_> = findings.0.iter().map(|finding| finding.rule).collect();
    assert_eq!(broken, [OutOfStep("answer"), Doubled("game")]);
}

#[test]
fn a_game_has_one_result() {
    let again = Seen::Event { sequence: 6, change: Change::Finished("B+R".into()) };
    breaks(&[Doubled("result")], |history| seen(history).push(again));
    let other = Seen::Event { sequence: 5, change: Change::Finished("W+R".into()) };
    breaks(&[StreamContent], |history| seen(history)[5] = other);
}

#[test]
fn a_stream_has_no_gap_no_repeat_and_no_unmarked_snapshot() {
    breaks(&[StreamOrder], |history| seen(history).drain(2..4).count());
    breaks(&[StreamOrder], |history| seen(history)[3] = seen(history)[2].clone());
    breaks(&[StreamOrder], |history| seen(history)[3] = Seen::Heartbeat { sequence: 4 });
    breaks(&[StreamOrder], |history| seen(history)[0] = Seen::Heartbeat { sequence: 0 });
    breaks(&[StreamOrder], |history| seen(history)[3] = snapshot(false, 3, 1));
    let renumbered = Seen::Event { sequence: 4, change: Change::Moved { number: 3, spot: None } };
    breaks(&[StreamOrder], |history| seen(history)[4] = renumbered);
}

#[test]
fn a_stream_that_showed_a_move_which_is_gone_must_be_reset() {
    let gone = Seen::Event { sequence: 2, change: Change::Moved { number: 1, spot: Some((5, 5)) } };
    breaks(&[StreamContent], |history| seen(history)[1] = gone.clone());
    breaks(&[], |history| (seen(history)[1], seen(history)[3]) = (gone, snapshot(true, 3, 1)));
    breaks(&[StreamContent], |history| seen(history).pop());
}

#[test]
fn ratings_and_authority_are_applied_once() {
    breaks(&[Doubled("rating"), OutOfStep("rating")], |history| kuro(history).rated_games = 2);
    breaks(&[OutOfStep("rating")], |history| kuro(history).rated_games = 0);
    breaks(&[OutOfStep("rating")], |history| kuro(history).rating += 162.0);
    breaks(&[OutOfStep("rating")], |history| {
        game(history).rating_changes = None;
        for profile in history.end.players.values_mut() {
            (profile.rating, profile.rated_games) = (1500.0, 0);
        }
    });
    breaks(&[Doubled("Authority"), OutOfStep("Authority")], |history| kuro(history).authority = 2);
    breaks(&[OutOfStep("Authority")], |history| kuro(history).authority = 0);
}

#[test]
fn the_feed_tells_each_thing_once_and_in_order() {
    breaks(&[OutOfStep("feed")], |history| history.feed.pop());
    breaks(&[OutOfStep("feed")], |history| {
        history.feed.push(Told { id: "9".into(), ..history.feed[1].clone() });
    });
    breaks(&[FeedOrder], |history| history.feed[1].id = "0".into());
    breaks(&[FeedOrder], |history| history.feed.swap(0, 1));
}

#[test]
fn nobody_is_flagged_unless_they_left_a_game_whose_result_was_lost() {
    breaks(&[Flagged], |history| game(history).flagged = true);
    breaks(&[Lost("result")], |history| {
        game(history).flagged = true;
        history.calls.push(call(Fact::Result { game: "g".into(), text: "W+R".into() }, Ok(())));
    });
}

#[test]
fn a_game_that_a_resignation_aborted_is_no_flag() {
    for (answer, rules) in [(Ok(()), &[][..]), (Err(Reason::GameOver), &[Flagged][..])] {
        breaks(rules, |history| {
            game(history).flagged = true;
            let result = Fact::Result { game: "g".into(), text: "B+R".into() };
            history.calls.push(Call { rpc: "Resign", ..call(result, answer) });
        });
    }
}

#[test]
fn the_club_must_answer_recover_and_finish_its_work() {
    let answered = |reason| call(Fact::Complaint { text: "Another".into() }, Err(reason));
    breaks(&[ServerFault], |history| history.calls.push(answered(Reason::Internal)));
    breaks(&[ServerFault], |history| history.calls.push(answered(Reason::RecordDamaged)));
    breaks(&[NoProgress], |history| history.calls.push(answered(Reason::Unspecified)));
    breaks(&[NoProgress], |history| history.faults[0].recovery = None);
    breaks(&[NoProgress], |history| history.end.settled = false);
    let idle = History { end: End { settled: true, ..End::default() }, ..History::default() };
    breaks(&[NoProgress], |history| *history = idle);
}
