//! Both clocks and both players' presence as the API shows them.

use hoshi_go::Color;
use hoshi_proto::v1;

use super::View;
use crate::clock::TimeControl;
use crate::clock::api::duration;
use crate::game::domain::Hold;
use crate::presence::Cause;

impl View<'_> {
    /// The clocks, with the deadline and any hold of the turn that is being timed.
    pub fn clock(&self) -> v1::Clock {
        let mut clock = self.stopped_clock();
        if let Some(timing) = self.record.game.timing() {
            clock.turn = v1::Color::number(timing.color);
            clock.deadline = self.future(timing.deadline());
            clock.lag_allowance = Some(duration(timing.enforced().0 - timing.deadline()));
            if let Some((hold, until)) = timing.hold(self.stamp.at).filter(|_| !self.stamp.pausing)
            {
                clock.hold_end_time = self.future(until);
                clock.set_hold(match hold {
                    Hold::FirstMove => v1::Hold::FirstMove,
                    Hold::Absence(Cause::Dropped) => v1::Hold::Dropped,
                    Hold::Absence(Cause::ServerLost) => v1::Hold::ServerLost,
                });
            }
        }
        clock
    }

    /// The clocks as they read when nobody's turn is being timed.
    pub(super) fn stopped_clock(&self) -> v1::Clock {
        let credited = self.record.ended.unwrap_or(self.stamp);
        let mut clock = v1::Clock {
            server_time: Some(self.time_of(self.stamp)),
            black: Some(self.player_clock(Color::Black)),
            white: Some(self.player_clock(Color::White)),
            outage_credit: Some(duration(credited.outage.or_zero())),
            pause_credit: Some(duration(credited.paused.or_zero())),
            ..v1::Clock::default()
        };
        if self.stamp.pausing && self.record.ended.is_none() {
            clock.set_hold(v1::Hold::Paused);
        }
        clock
    }

    fn player_clock(&self, color: Color) -> v1::PlayerClock {
        let game = &self.record.game;
        let (seat, shown) = (&game.seats[color], game.clock_at(color, self.stamp.at));
        let (period, periods, stones) = match game.terms.control {
            TimeControl::ByoYomi { .. } => (Some(shown.period), shown.count, 0),
            TimeControl::Canadian { .. } => (Some(shown.period), 0, shown.count),
            _ => (None, 0, 0),
        };
        let presence = match (seat.attendance.links(), seat.attendance.absence()) {
            ([_, ..], _) => v1::Presence::Present,
            ([], Some(_)) => v1::Presence::Dropped,
            ([], None) => v1::Presence::Untracked,
        };
        v1::PlayerClock {
            main_time: Some(duration(shown.main)),
            period_time: period.map(duration),
            periods: periods as i32,
            stones: stones as i32,
            lag_quota: Some(duration(seat.lag_quota)),
            hold_budget: Some(duration(game.hold_budget_at(color, self.stamp.at))),
            presence: presence.into(),
        }
    }
}
