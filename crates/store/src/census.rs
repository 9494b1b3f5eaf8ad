//! Gauges of what is in Redis. Every replica sees the same there, so only the one that holds a
//! lease measures and reports it, and a sum over replicas is right.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use opentelemetry::KeyValue;
use opentelemetry::metrics::AsyncInstrument;
use redis::Script;

use crate::{Redis, Shard, Shards, StoreError};

const LEASE_LUA: &str = include_str!("census.lua");
static LEASE: LazyLock<Script> = LazyLock::new(|| Script::new(&format!("#!lua\n{LEASE_LUA}")));
/// The gauges matter most when Redis is full.
static LEASE_WHEN_FULL: LazyLock<Script> =
    LazyLock::new(|| Script::new(&format!("#!lua flags=allow-oom\n{LEASE_LUA}")));

/// A lease lasts two intervals and this. It is never given up early, so the next holder begins
/// about an interval after the last fell silent, and a scraper at that pace never holds both.
const LEASE_MARGIN: Duration = Duration::from_secs(2);

/// A gauge's name, and its unit if it has one.
type Name = (&'static str, &'static str);

/// One service's gauges, which are all read from one `T`.
pub struct Census<T> {
    redis: Redis,
    key: String,
    holder: u64,
    interval: Duration,
    state: Arc<Mutex<State<T>>>,
}

struct State<T> {
    writable: bool,
    /// With the moment when the lease may have passed to another.
    figures: Option<(T, Instant)>,
}

impl<T: Send + 'static> Census<T> {
    /// Also reports, from every replica, whether Redis takes its writes.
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
        Self { redis, key: shards.key(Shard(0), "census"), holder: rand::random(), interval, state }
    }

    /// A gauge with one series.
    pub fn gauge(&self, name: Name, description: &'static str, read: fn(&T) -> f64) {
        self.series(name, description, move |figures, gauge| gauge.observe(read(figures), &[]));
    }

    /// A gauge with whatever series `report` observes.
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
        let lease = self.interval * 2 + LEASE_MARGIN;
        loop {
            let asked = Instant::now();
            let mut held = self.hold(&LEASE, lease).await;
            lock(&self.state).writable = held.is_ok();
            if matches!(held, Err(StoreError::Full)) {
                held = self.hold(&LEASE_WHEN_FULL, lease).await;
            }
            let figures = if held.unwrap_or(false) { measure().await } else { None };
            lock(&self.state).figures = figures.map(|figures| (figures, asked + lease));
            tokio::time::sleep(self.interval).await;
        }
    }

    async fn hold(&self, script: &Script, lease: Duration) -> Result<bool, StoreError> {
        self.redis.run(script.key(&self.key).arg(self.holder).arg(lease.as_millis() as u64)).await
    }
}

fn lock<T>(state: &Mutex<State<T>>) -> MutexGuard<'_, State<T>> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
