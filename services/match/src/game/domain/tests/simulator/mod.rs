//! Random games in virtual time, with drops, retries, edits, pauses, vacations, conditional moves,
//! lost servers and late timers.
//!
//! `HOSHI_SEED=N` runs only the game that a failure named.

mod account;
mod corpus;
mod players;
mod robbery;

use std::collections::BTreeSet;
use std::{env, panic};

use self::account::Account;
use self::players::Players;
use super::*;

const GAMES: u64 = 4000;
const MAX_COMMANDS: usize = 5000;

struct Run {
    table: Table,
    /// Sees only the events.
    replica: Game,
    account: Account,
    log: Vec<(Moment, Event)>,
    reached: BTreeSet<String>,
}

/// One finished game's terms and log.
pub fn history(seed: u64) -> (Terms, Vec<(Moment, Event)>) {
    let run = Run::of(seed);
    (Terms::clone(&run.replica.terms), run.log)
}

#[test]
fn every_game_ends_once_with_fair_clocks_and_replays_from_its_log() {
    if let Ok(seed) = env::var("HOSHI_SEED") {
        Run::of(seed.parse().unwrap());
        return;
    }
    let mut reached = BTreeSet::new();
    for seed in 0..GAMES {
        let run = panic::catch_unwind(|| Run::of(seed).reached);
        reached.extend(run.unwrap_or_else(|_| panic!("repeat this with HOSHI_SEED={seed}")));
    }
    let expected = "PerMove Absolute Fischer ByoYomi Canadian \
        Moved ScoringBegan Proposed Marked Accepted Resumed JudgingBegan Finished Linked Unlinked \
        Reminded UndoRequested UndoDeclined Undone Said PassesJudged UndoneMove \
        PauseRequested PauseDeclined Paused Vacation answered \
        Count Resignation Time Abandonment Abort NoResult Annulment \
        draw played-out capped winner-protected forfeit-upheld counted-in-silence \
        counted-after-passes long-wait \
        resumed-by-deadline late-proposal budget-spent OutOfTime DeadStonesStanding LimitReached";
    let expected = expected.split(' ').chain(Preset::ALL.iter().map(|preset| preset.name()));
    let missed: Vec<_> = expected.filter(|&kind| !reached.contains(kind)).collect();
    assert!(missed.is_empty(), "no game reached {missed:?}");
}

impl Run {
    fn of(seed: u64) -> Self {
        let mut players = Players::new(seed);
        let table = Table::new(players.terms());
        let (replica, account) = (table.game.clone(), Account::new(&table.game));
        let terms = &replica.terms;
        let reached = [variant(&terms.control), terms.settings.preset().name().into()].into();
        let mut run = Self { table, replica, account, log: Vec::new(), reached };

        let (mut actions, mut afterwards) = (Vec::new(), 0..5);
        for _ in 0..MAX_COMMANDS {
            if run.table.game.outcome().is_some() && afterwards.next().is_none() {
                break;
            }
            let pause = players.pause(&run.table.game, run.table.now);
            run.pass_time(pause, players.chance(80));
            let command = if !actions.is_empty() && players.chance(4) {
                players.pick(&actions)
            } else {
                players.command(&run.table.game, run.table.now)
            };
            players.sent(&command, run.table.now);
            run.send(&command);
            if players.chance(20) && !matches!(command, Command::Player(_, Action::Say)) {
                run.retry(&command);
            }
            actions.extend(matches!(command, Command::Player(..)).then_some(command));
        }
        run.check_the_end();
        run
    }

    fn pass_time(&mut self, time: Millis, timers_fire: bool) {
        let until = self.table.now + time;
        while let Some(due) =
            self.table.game.next_deadline().filter(|&due| timers_fire && due <= until)
        {
            self.table.now = due.max(self.table.now);
            assert!(self.send(&Command::Tick) > 0, "a deadline at which nothing happens");
        }
        self.table.now = until;
    }

    /// Returns the number of events.
    fn send(&mut self, command: &Command) -> usize {
        let now = self.table.now;
        self.account.pass_time(&self.table.game, now);
        let Decision { game, events, refused, .. } = decide(&self.table.game, command, now);
        self.table.game = game.into_owned();
        assert_ne!(refused, Some(Refused::Inconsistent), "{command:?}");
        self.reached.extend(refused.as_ref().map(variant));
        let lag = match command {
            Command::Player(_, Action::Play(play)) => play.lag,
            _ => s(0),
        };
        for event in &events {
            self.note(event, command);
            self.replica.apply(event, now).unwrap();
            self.account.book(event, &self.replica, lag);
            self.log.push((now, event.clone()));
        }
        let moves = events.iter().filter(|event| matches!(event, Event::Moved { .. })).count();
        let moved = moves > 0;
        self.reached.extend((moves == 2).then(|| "answered".into()));
        let game = &self.table.game;
        assert!(
            !moved || game.stop().is_some() == game.timing().is_none(),
            "a stop is misreported"
        );
        self.account.check(game);
        self.reached.extend(self.account.is_excused().then(|| "long-wait".into()));
        let goes_on = game.next_deadline().is_some() || game.wanted_proposal().is_some();
        assert_eq!(goes_on, game.outcome().is_none(), "a game that cannot end by itself");
        events.len()
    }

    /// One proposal can call for a second of the same board, so only its repeat may do anything.
    fn retry(&mut self, command: &Command) {
        let events = self.send(command);
        let harmless = events == 0 || matches!(command, Command::Propose { .. });
        assert!(harmless, "twice: {command:?} gave {:?}", self.log.last());
    }

    /// Records what kind of thing is about to happen to the replica.
    fn note(&mut self, event: &Event, command: &Command) {
        let game = &self.replica;
        let special = match (event, &game.phase) {
            (Event::Finished(Outcome::Count(score)), _) if score.winner().is_none() => "draw",
            (Event::Finished(Outcome::Count(_)), phase) => match (phase, command) {
                (Phase::Judging(None), _) => "capped",
                (Phase::Judging(Some(_)), _) => "winner-protected",
                (Phase::Playing(_), Command::Propose { .. }) if game.pass_run.is_some() => {
                    "counted-after-passes"
                }
                (Phase::Scoring(_), Command::Tick) => "counted-in-silence",
                (_, Command::Player(_, Action::Play(_))) if game.is_final_play_out() => {
                    "played-out"
                }
                _ => "",
            },
            (Event::Finished(Outcome::Forfeit(Forfeit { loss, .. })), Phase::Judging(Some(_)))
                if *loss != Loss::Resignation =>
            {
                "forfeit-upheld"
            }
            (Event::Resumed { by: None }, _) => "resumed-by-deadline",
            (Event::Proposed { .. }, Phase::Playing(_)) => "late-proposal",
            (&Event::Linked { color, .. }, _) if game.hold_budget_at(color, game.now) == s(0) => {
                "budget-spent"
            }
            _ => "",
        };
        let ending = match event {
            Event::Finished(Outcome::Forfeit(forfeit)) => variant(&forfeit.loss),
            Event::Finished(outcome) => variant(outcome),
            _ => String::new(),
        };
        self.reached.extend([variant(event), special.into(), ending]);
    }

    fn check_the_end(&self) {
        assert!(self.table.game.outcome().is_some(), "the game never ended");
        let events = self.log.iter().map(|(_, event)| event);
        let mut later = events.skip_while(|event| !matches!(event, Event::Finished(_))).skip(1);
        let allowed = |event: &Event| {
            matches!(event, Event::Said { .. } | Event::Finished(Outcome::Annulment))
        };
        assert!(later.all(allowed), "the game went on after its result");
        assert!(self.table.game.move_count() <= self.replica.terms.move_cap());
        assert_eq!(format!("{:?}", self.replica), format!("{:?}", self.table.game));
    }
}

/// The name of an enum's variant. It stops the formatting there, since boards are slow to print.
fn variant(value: &impl std::fmt::Debug) -> String {
    struct FirstWord(String);
    impl std::fmt::Write for FirstWord {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            Err(std::fmt::Error)
        }
    }
    let mut word = FirstWord(String::new());
    let _ = std::fmt::write(&mut word, format_args!("{value:?}"));
    word.0
}
