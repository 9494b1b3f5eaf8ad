//! The simulator's own account of both clocks, which takes no figure from the game.

use super::super::*;

pub struct Account {
    terms: Terms,
    players: ByColor<Player>,
    /// Each move's colour, and the clock and quota that it left.
    moves: Vec<(Color, Remaining, Millis)>,
    turn: Option<Turn>,
    /// The game's time, and how much of it the clocks have run for. All other times here are the latter.
    time: (Moment, Moment),
    pause_end: Moment,
    vacation_ends: ByColor<Moment>,
}

struct Player {
    links: Vec<Link>,
    away: Option<(Moment, Cause)>,
    /// All the time for which drops have held the clock.
    gained: Millis,
    moved: Moment,
}

struct Turn {
    color: Color,
    began: Moment,
    /// The first move's extra, and holds that have ended.
    free: Millis,
}

impl Account {
    pub fn new(game: &Game) -> Self {
        let player = |_| Player { links: Vec::new(), away: None, gained: s(0), moved: Moment(0) };
        let (terms, players) = (Terms::clone(&game.terms), ByColor::from_fn(player));
        let mut account = Self {
            terms,
            players,
            moves: Vec::new(),
            turn: None,
            time: Default::default(),
            pause_end: Moment(0),
            vacation_ends: ByColor::default(),
        };
        account.begin_turn(game, Moment(0));
        account
    }

    /// Lets time pass up to `now` in a game in which nothing happens meanwhile.
    pub fn pass_time(&mut self, game: &Game, now: Moment) {
        let (mut from, ran) = self.time;
        from = from.max(self.pause_end);
        for color in Color::BOTH.into_iter().filter(|&color| game.waits_on(color)) {
            from = from.max(self.vacation_ends[color]);
        }
        self.time = (now, ran + (now - from).or_zero());
    }

    /// Checks and books an event. `after` is the game that has taken it, and `lag` what the
    /// command claimed.
    pub fn book(&mut self, event: &Event, after: &Game, lag: Millis) {
        let (policy, (now, at)) = (self.terms.policy, self.time);
        match *event {
            Event::Paused { until, .. } => {
                let is_live = self.terms.is_live();
                let longest = if is_live { policy.live_pause } else { policy.correspondence_pause };
                let shortest = if is_live { policy.pause_notice } else { s(0) };
                assert!(
                    (shortest..=longest).contains(&(until - now)),
                    "a pause of the wrong length"
                );
                self.pause_end = until;
            }
            Event::Vacation { color, until } => {
                assert!(!self.terms.is_live(), "a vacation from a live game");
                self.vacation_ends[color] = until;
            }
            Event::Moved { clock, lag_quota, .. } => {
                let color = self.turn.as_ref().unwrap().color;
                let ((before, quota), used) = (self.clock(color), self.used(at));
                let refund = lag.min(quota).min(used);
                assert!(used - refund < self.available(), "a move after the flag");
                assert_eq!(clock, self.terms.control.after_move(before, used - refund));
                assert_eq!(lag_quota, policy.lag_cap.min(quota - refund + policy.lag_gain));
                self.players[color].moved = at;
                self.moves.push((color, clock, lag_quota));
                self.begin_turn(after, at);
            }
            Event::Undone { move_count } => {
                self.end_hold(at);
                self.moves.truncate(move_count);
                self.begin_turn(after, at);
            }
            Event::Resumed { .. } => self.begin_turn(after, at),
            Event::Linked { color, link, .. } => {
                if self.turn.as_ref().is_some_and(|turn| turn.color == color) {
                    self.end_hold(at);
                }
                let player = &mut self.players[color];
                player.links.retain(|&other| other != Link::Lease);
                player.links.push(link);
                player.away = None;
            }
            Event::Unlinked { color, link, broken } => {
                let player = &mut self.players[color];
                player.links.retain(|&other| other != link);
                player.away = player.links.is_empty().then_some((broken.since, broken.cause));
            }
            Event::Finished(Outcome::Forfeit(forfeit) | Outcome::Abort(forfeit))
            | Event::JudgingBegan { forfeit: Some(forfeit) } => {
                self.check_forfeit(forfeit, at);
                self.end_turn(at);
            }
            Event::ScoringBegan { .. } | Event::JudgingBegan { .. } | Event::Finished(_) => {
                self.end_turn(at)
            }
            _ => {}
        }
    }

    /// Compares the account with a game in which all that was due by `now` has happened.
    pub fn check(&self, game: &Game) {
        let (policy, (time, now)) = (self.terms.policy, self.time);
        if let Some(timing) = game.timing() {
            assert!(timing.enforced().0 > time, "a deadline has passed");
        }
        for color in Color::BOTH {
            let clock = game.clock_at(color, time);
            assert!(clock.main >= s(0) && clock.period >= s(0), "a negative clock");
            assert!(self.players[color].gained <= policy.hold_budget);
            let mut budget = policy.hold_budget - self.players[color].gained;
            let (mut expected, quota) = self.clock(color);
            if self.turn.as_ref().is_some_and(|turn| turn.color == color) {
                let used = self.used(now);
                assert!(used < self.available() + policy.lag_wait.min(quota), "a flag is overdue");
                let may_stay_away = self.is_excused() || self.waited(now) < policy.reconnect_wait;
                assert!(may_stay_away, "an abandonment is overdue");
                expected = self.terms.control.running(expected, used);
                if let Some((_, Cause::Dropped)) = self.absence() {
                    budget -= self.held(now);
                }
            }
            assert_eq!(game.hold_budget_at(color, time), budget);
            if matches!(game.phase, Phase::Playing(_) | Phase::Scoring(_)) {
                assert_eq!(clock, expected);
            }
        }
    }

    fn check_forfeit(&self, Forfeit { loser, loss }: Forfeit, at: Moment) {
        let Some(turn) = self.turn.as_ref().filter(|_| loss != Loss::Resignation) else { return };
        assert_eq!(loser, turn.color);
        if loss == Loss::Time {
            assert!(self.used(at) >= self.available(), "a loss with time showing");
        } else {
            assert!(self.waited(at) >= self.terms.policy.reconnect_wait, "a wait cut short");
            assert!(!self.is_excused(), "an abandonment after a long wait");
        }
    }

    fn begin_turn(&mut self, game: &Game, began: Moment) {
        let color = game.position.to_move();
        let first = self.terms.is_live() && self.moves.iter().all(|&(mover, ..)| mover != color);
        let free = if first { self.terms.policy.first_move_extra } else { s(0) };
        self.turn = Some(Turn { color, began, free });
    }

    fn end_turn(&mut self, at: Moment) {
        self.end_hold(at);
        self.turn = None;
    }

    fn end_hold(&mut self, at: Moment) {
        let (held, absence) = (self.held(at), self.absence());
        if let (Some(turn), Some((_, cause))) = (&mut self.turn, absence) {
            turn.free += held;
            if cause == Cause::Dropped {
                self.players[turn.color].gained += held;
            }
        }
    }

    fn clock(&self, color: Color) -> (Remaining, Millis) {
        let last = self.moves.iter().rfind(|&&(mover, ..)| mover == color);
        let initial = (self.terms.control.initial(), self.terms.policy.lag_quota);
        last.map_or(initial, |&(_, clock, quota)| (clock, quota))
    }

    fn available(&self) -> Millis {
        self.terms.control.available(self.clock(self.turn.as_ref().unwrap().color).0)
    }

    /// Since when the game has waited for the player to move, if they left with time to hold.
    fn absence(&self) -> Option<(Moment, Cause)> {
        let turn = self.turn.as_ref()?;
        let (since, cause) = self.players[turn.color].away?;
        if cause == Cause::Dropped && self.is_excused() {
            return None;
        }
        (since - turn.began < turn.free + self.available()).then(|| (since.max(turn.began), cause))
    }

    /// Whether the player to move went away during a long wait for this turn.
    pub fn is_excused(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| {
            let player = &self.players[turn.color];
            player.away.is_some_and(|(since, _)| since <= turn.began)
                && turn.began - player.moved > self.terms.policy.long_wait
        })
    }

    fn waited(&self, now: Moment) -> Millis {
        self.absence().map_or(s(0), |(since, _)| now - since)
    }

    fn held(&self, now: Moment) -> Millis {
        let held = self.waited(now).min(self.terms.policy.reconnect_wait);
        match (&self.turn, self.absence()) {
            (Some(turn), Some((_, Cause::Dropped))) => {
                held.min(self.terms.policy.hold_budget - self.players[turn.color].gained)
            }
            _ => held,
        }
    }

    fn used(&self, now: Moment) -> Millis {
        let turn = self.turn.as_ref().unwrap();
        (now - turn.began - turn.free - self.held(now)).or_zero()
    }
}
