//! Calls by one caller.

use std::convert::Infallible;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use quick_cache::sync::Cache;

use super::Limits;
use crate::{Caller, Role};

const BURST_SECONDS: u32 = 4;
/// The quietest are forgotten first, and their allowance would have been whole anyway.
const REMEMBERED_CALLERS: usize = 100_000;
const RETRY_CROWD_AFTER: Duration = Duration::from_secs(1);

pub(crate) struct Rates {
    players: Accounts,
    others: Accounts,
}

struct Accounts {
    rate: u32,
    quota: Quota,
    by_name: Cache<String, Arc<Account>>,
}

struct Account {
    allowance: DefaultDirectRateLimiter,
    in_flight: AtomicU32,
}

/// One of a caller's calls in flight.
pub(crate) struct Turn(Arc<Account>);

impl Rates {
    pub fn new(limits: &Limits) -> Self {
        Self {
            players: Accounts::new(limits.max_player_rate),
            others: Accounts::new(limits.max_backend_rate),
        }
    }

    pub fn admit(&self, caller: &Caller) -> Result<Option<Turn>, Refusal> {
        match (caller.any_player(), caller.role()) {
            (Some(player), _) => self.players.admit(player).map(Some),
            (None, Role::Service) => Ok(None),
            (None, _) => self.others.admit(caller.subject()).map(Some),
        }
    }
}

impl Accounts {
    fn new(rate: u32) -> Self {
        let [steady, burst] = [rate, rate.saturating_mul(BURST_SECONDS)]
            .map(|calls| NonZeroU32::new(calls).unwrap_or(NonZeroU32::MIN));
        let quota = Quota::per_second(steady).allow_burst(burst);
        Self { rate, quota, by_name: Cache::new(REMEMBERED_CALLERS) }
    }

    fn admit(&self, name: &str) -> Result<Turn, Refusal> {
        let Ok(account) = self.by_name.get_or_insert_with(name, || {
            let allowance = RateLimiter::direct(self.quota);
            Ok::<_, Infallible>(Arc::new(Account { allowance, in_flight: 0.into() }))
        });
        let burst = self.quota.burst_size().get();
        let earlier = account.in_flight.fetch_add(1, Relaxed);
        let turn = Turn(account);
        // Or one caller's slow requests could take all the room in the process.
        if earlier >= burst {
            let message = format!("a caller may have {burst} calls in flight");
            return Err(Refusal::new(Reason::RateLimited, message).retry_after(RETRY_CROWD_AFTER));
        }
        if let Err(spent) = turn.0.allowance.check() {
            let message = format!("a caller may make {} calls a second", self.rate);
            let wait = spent.wait_time_from(Instant::now());
            return Err(Refusal::new(Reason::RateLimited, message).retry_after(wait));
        }
        Ok(turn)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.in_flight.fetch_sub(1, Relaxed);
    }
}
