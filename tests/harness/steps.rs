//! Stops a process between any two of its requests to Redis.

use tokio::sync::watch;

use super::RedisServer;

/// Stands before a Redis, and lets only so many steps through.
pub struct StepLimit {
    /// Below zero once a step has been stopped.
    pub steps_left: watch::Sender<i64>,
}

impl StepLimit {
    /// A step is a request that holds one of these words.
    pub fn before(redis: &RedisServer, steps: &'static [&str]) -> Self {
        let steps_left = watch::Sender::new(i64::MAX);
        for proxy in &redis.proxies {
            let steps_left = steps_left.clone();
            proxy.rewrite(move |words| {
                let text = String::from_utf8_lossy(&words.join(&b'\n')).into_owned();
                if steps.iter().any(|word| text.contains(word)) {
                    steps_left.send_modify(|left| *left -= 1);
                }
                (*steps_left.borrow() >= 0).then_some(words)
            });
        }
        Self { steps_left }
    }
}
