//! How vacation is earned and spent. Nothing here does I/O.

use crate::clock::Millis;
use crate::player::Profile;
use crate::stored::Vacation;

const DAY: Millis = Millis::hours(24);

/// The settings of vacations.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// The vacation that a player starts with
    #[arg(long, env = "HOSHI_FIRST_VACATION", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(0))]
    first_vacation: Millis,
    /// The vacation that a player earns each day
    #[arg(long, env = "HOSHI_VACATION_PER_DAY", value_name = "TIME", default_value = "3h", value_parser = Millis::at_least(0))]
    vacation_per_day: Millis,
    /// The most vacation that a player holds
    #[arg(long, env = "HOSHI_MAX_VACATION", value_name = "TIME", default_value = "30days", value_parser = Millis::at_least(0))]
    max_vacation: Millis,
    /// How long before a clock runs out an automatic vacation begins
    #[arg(long, env = "HOSHI_AUTOMATIC_VACATION_LEAD", value_name = "TIME", default_value = "1h", value_parser = Millis::at_least(1000))]
    pub(super) automatic_vacation_lead: Millis,
}

/// When a profile's vacation ends, if one is going on.
pub fn vacation_end_ms(profile: &Profile) -> Option<i64> {
    profile.details.vacation.map(|it| it.end_time_ms).filter(|&end| end > profile.now_ms)
}

impl Config {
    /// All that a player has, with the rest of a vacation that is going on.
    pub fn left(&self, profile: &Profile) -> Millis {
        self.left_at(self.of(profile), profile.now_ms)
    }

    /// A profile's balance once a vacation has been begun or, unless `away`, ended.
    pub(super) fn switched(&self, profile: &Profile, away: bool) -> Vacation {
        self.switch(self.of(profile), profile.now_ms, away)
    }

    fn of(&self, profile: &Profile) -> Vacation {
        let first_seen_ms = Some(profile.details.create_time_ms).filter(|&time| time > 0);
        let earned_time_ms = first_seen_ms.unwrap_or(profile.now_ms);
        profile.details.vacation.unwrap_or(Vacation {
            saved_ms: self.first_vacation.0,
            earned_time_ms,
            end_time_ms: 0,
        })
    }

    fn left_at(&self, balance: Vacation, now_ms: i64) -> Millis {
        let earned = self.vacation_per_day.times(days(balance, now_ms));
        (Millis(balance.saved_ms) + Millis(balance.end_time_ms - now_ms).or_zero() + earned)
            .min(self.max_vacation)
    }

    fn switch(&self, balance: Vacation, now_ms: i64, away: bool) -> Vacation {
        let left_ms = self.left_at(balance, now_ms).0;
        let (saved_ms, end_time_ms) = if away { (0, now_ms + left_ms) } else { (left_ms, 0) };
        Vacation {
            saved_ms,
            end_time_ms,
            earned_time_ms: balance.earned_time_ms + DAY.times(days(balance, now_ms)).0,
        }
    }
}

/// The whole days whose vacation has yet to be added.
fn days(balance: Vacation, now_ms: i64) -> u32 {
    ((now_ms - balance.earned_time_ms) / DAY.0).try_into().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_hours_a_day_are_earned_up_to_thirty_days_however_often_it_is_switched() {
        let hours = Millis::hours;
        let club = Config {
            first_vacation: hours(7 * 24),
            vacation_per_day: hours(3),
            max_vacation: hours(30 * 24),
            automatic_vacation_lead: hours(1),
        };
        let mut balance = Vacation { saved_ms: hours(7 * 24).0, ..Vacation::default() };
        assert_eq!(club.left_at(balance, hours(24 * 365).0), hours(30 * 24));
        for step in 0..20 {
            balance = club.switch(balance, hours(5 * step).0, step % 2 == 0);
        }
        assert_eq!(club.left_at(balance, hours(100).0), hours(7 * 24 - 10 * 5 + 4 * 3));
    }
}
