//! One run: a club at work under a plan of faults, and the checker's findings.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::StdRng;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::check::{Finding, check, count};
use super::clients::{Clients, TABLES};
use super::history::{History, Injected, Seen};
use super::plan::{Fault, Injection, plan};
use super::rig::{Services, strike_redis};
use crate::harness::*;

const LOOK_EVERY: Duration = Duration::from_millis(20);
const FEWEST_GAMES: usize = 3 * TABLES;

pub struct Outcome {
    pub seed: u64,
    pub history: History,
    pub findings: Vec<Finding>,
}

pub async fn run(mut redis: RedisServer, faults: &[Fault]) -> Outcome {
    let seed = std::env::var("HOSHI_SEED").map_or(1, |seed| seed.parse().expect("HOSHI_SEED"));
    let mut rng = StdRng::seed_from_u64(seed);
    let rounds = plan(faults, &mut rng);
    let mut services = Services::start(&redis).await;
    let clients = Clients::new(&services, rng);

    let (struck, played) = (CancellationToken::new(), CancellationToken::new());
    let striking = async {
        recovery(&clients).await;
        for round in rounds {
            strike(&round, &mut services, &mut redis, &clients).await;
        }
        let games =
            || clients.history.borrow().asked().filter(|fact| fact.kind() == "game").count();
        until(|| games() >= FEWEST_GAMES).await;
        struck.cancel();
    };
    let playing = async {
        clients.play(&struck).await;
        played.cancel();
    };
    let feed_cursor = RefCell::default();
    tokio::join!(
        striking,
        playing,
        clients.moderate("ann", &played),
        clients.moderate("bob", &played),
        played.run_until_cancelled(clients.read_feed(&feed_cursor, true)),
    );
    clients.audit(&redis).await;
    soon("the end of the feed", clients.read_feed(&feed_cursor, false)).await;

    let history = clients.history.take();
    Outcome { seed, findings: check(&history), history }
}

async fn strike(
    round: &[Injection],
    services: &mut Services,
    redis: &mut RedisServer,
    clients: &Clients,
) {
    let (at_redis, at_services): (Vec<Injection>, Vec<Injection>) =
        round.iter().partition(|injection| injection.fault.strikes_redis());
    clients
        .last_fault
        .set(at_redis.iter().chain(&at_services).map(|injection| injection.fault).next());
    let archive = redis.archive.clone();
    tokio::join!(
        async {
            for &injection in &at_services {
                services.suffer(injection, &archive).await;
            }
        },
        async {
            for &injection in &at_redis {
                strike_redis(redis, injection).await;
            }
        },
    );
    let recovery = recovery(clients).await;
    let injected = round.iter().map(|injection| Injected { fault: injection.fault, recovery });
    clients.history.borrow_mut().faults.extend(injected);
}

/// The time until every table has moved twice, since one answer may have been on its way.
async fn recovery(clients: &Clients) -> Option<Duration> {
    let (began, before) = (Instant::now(), clients.moves.each_ref().map(Cell::get));
    let moved = || clients.moves.iter().zip(before).all(|(now, before)| now.get() > before + 1);
    until(moved).await.then(|| began.elapsed())
}

/// Leaves it to the checker to judge a wait that is in vain.
async fn until(holds: impl Fn() -> bool) -> bool {
    let waiting = async {
        while !holds() {
            sleep(LOOK_EVERY).await;
        }
    };
    timeout(PATIENCE, waiting).await.is_ok()
}

impl Outcome {
    /// What the set-up promises not to happen, a line each.
    pub fn breaches(&self, may_lose: bool) -> Vec<String> {
        let breaches = self.findings.iter().filter(|found| !(may_lose && found.rule.is_loss()));
        breaches.map(|found| format!("{:?}: {}", found.rule, found.detail)).collect()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let History { calls, streams, feed, faults, .. } = &self.history;
        let seen = || streams.iter().flat_map(|stream| &stream.seen);
        let resets = seen().filter(|seen| matches!(seen, Seen::Snapshot { reset: true, .. }));
        let repeats: u32 = calls.iter().map(|call| call.attempts - 1).sum();
        writeln!(f, "  seed {}: {} faults", self.seed, faults.len())?;
        writeln!(f, "  {} calls and {repeats} repeats", calls.len())?;
        let (messages, resets) = (seen().count(), resets.count());
        writeln!(f, "  {messages} stream messages, {resets} resets, {} feed events", feed.len())?;
        let facts = count(self.history.acknowledged());
        writeln!(f, "  acknowledged: {:?}", count(facts.keys().map(|fact| fact.kind())))?;
        if let Some(slowest) = faults.iter().max_by_key(|injected| injected.recovery) {
            writeln!(f, "  slowest recovery: {:.1?} after {:?}", slowest.recovery, slowest.fault)?;
        }
        writeln!(f, "  findings: {:?}", count(self.findings.iter().map(|found| found.rule)))?;
        let causes = count(self.findings.iter().filter_map(|found| found.after));
        writeln!(f, "  losses by the last fault before their acknowledgement: {causes:?}")
    }
}
