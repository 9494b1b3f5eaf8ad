//! Gauges of what is in Redis. Every replica sees the same there, so only the one that holds a
//! lease measures and reports it, and a sum over replicas is right.
//!
//! The lease is kept on every primary, so that its holder goes on reporting while one is down.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use opentelemetry::KeyValue;
use opentelemetry::metrics::AsyncInstrument;
use redis::Script;

use crate::client::Redis;
use crate::error::StoreError;
use crate::script::script;
use crate::shard::Shards;

const LEASE_LUA: &str = include_str!("gauges.lua");
static LEASE: LazyLock<Script> = LazyLock::new(|| script("", LEASE_LUA));
/// The gauges matter most when Redis is full.
static LEASE_WHEN_FULL: LazyLock<Script> = LazyLock::new(|| script("allow-oom", LEASE_LUA));

/// A lease lasts two rounds of measuring and this. It is never given up early, so the next holder begins
/// about an interval after the last fell silent, and a scraper at that pace never holds both.
const LEASE_MARGIN: Duration = Duration::from_secs(2);

/// A gauge's name, and its unit if it has one.
type Name = (&'static str, &'static str);

/// One service's gauges, which are all read from one `T`.
pub struct GaugeReporter<T> {
    redis: Redis,
    shards: Shards,
    holder: u64,
    interval: Duration,
    state: Arc<Mutex<State<T>>>,
}

struct State<T> {
    writable: bool,
    /// With the moment when the lease may have passed to another.
    figures: Option<(T, Instant)>,
}

impl<T: Send + 'static> GaugeReporter<T> {
    /// Makes a reporter with no gauges yet. Every replica also reports whether Redis takes its writes.
    pub fn new(redis: Redis, shards: Shards, service: &'static str, interval: Duration) -> Self {
        let state = Arc::new(Mutex::new(State { writable: true, figures: None }));
        let (seen, labels) = (Arc::downgrade(&state), [KeyValue::new("store", service)]);
        opentelemetry::global::meter("hoshi")
            .u64_observable_gauge("hoshi.store.writable")
            .with_description("Whether Redis takes this process's writes")
            .with_callback(move |gauge| {
                if let Some(state) = seen.upgrade() {
                    gauge.observe(lock(&state).writable.into(), &labels);
                }
            })
            .build();
        Self { redis, shards, holder: rand::random(), interval, state }
    }

    /// Adds a gauge with one series.
    pub fn gauge(&self, name: Name, description: &'static str, read: fn(&T) -> f64) {
        self.series(name, description, move |figures, gauge| gauge.observe(read(figures), &[]));
    }

    /// Adds a gauge with whatever series `report` observes.
    pub fn series(
        &self,
        (name, unit): Name,
        description: &'static str,
        report: impl Fn(&T, &dyn AsyncInstrument<f64>) + Send + Sync + 'static,
    ) {
        let seen = Arc::downgrade(&self.state);
        opentelemetry::global::meter("hoshi")
            .f64_observable_gauge(name)
            .with_unit(unit)
            .with_description(description)
            .with_callback(move |gauge| {
                if let Some(state) = seen.upgrade()
                    && let Some((figures, until)) = &lock(&state).figures
                    && Instant::now() < *until
                {
                    report(figures, gauge);
                }
            })
            .build();
    }

    /// Measures once an interval, for as long as this process holds the lease.
    pub async fn run<F>(self, mut measure: impl FnMut() -> F)
    where
        F: Future<Output = Option<T>>,
    {
        // A primary that has fallen silent makes a round last until its calls time out.
        let mut took = Duration::ZERO;
        loop {
            let (asked, life) = (Instant::now(), (self.interval + took) * 2 + LEASE_MARGIN);
            let figures = if self.hold(life).await { measure().await } else { None };
            lock(&self.state).figures = figures.map(|figures| (figures, asked + life));
            took = asked.elapsed();
            tokio::time::sleep(self.interval).await;
        }
    }

    /// Takes or renews the lease, and returns whether this process has it on every primary that
    /// answers. All go in the same order and stop at another's lease, so one of them gets it whole.
    async fn hold(&self, life: Duration) -> bool {
        let (mut primaries, mut holds, mut writable) = (Vec::new(), false, true);
        for key in self.shards.all().map(|shard| self.shards.key(shard, "census")) {
            let primary = self.redis.topology.node_of(key.as_bytes());
            if primaries.iter().any(|asked| Arc::ptr_eq(asked, &primary)) {
                continue;
            }
            primaries.push(primary);
            let mut held = self.lease(&LEASE, &key, life).await;
            writable &= held.is_ok();
            if matches!(held, Err(StoreError::Full)) {
                held = self.lease(&LEASE_WHEN_FULL, &key, life).await;
            }
            let Ok(held) = held else { continue };
            holds = held;
            if !held {
                break;
            }
        }
        lock(&self.state).writable = writable;
        holds
    }

    async fn lease(&self, script: &Script, key: &str, life: Duration) -> Result<bool, StoreError> {
        self.redis.run(script.key(key).arg(self.holder).arg(life.as_millis() as u64)).await
    }
}

fn lock<T>(state: &Mutex<State<T>>) -> MutexGuard<'_, State<T>> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
