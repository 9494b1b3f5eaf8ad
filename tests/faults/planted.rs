//! The checker must catch bugs. A proxy plants them, by changing scripts on their way to Redis.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::check::Rule;
use super::*;

/// Only the script that commits to a game's log has this.
const APPEND: &str = "write('RPUSH', log";

struct Bug {
    /// Marks the scripts to change.
    script: &'static str,
    sound: &'static str,
    faulty: &'static str,
    /// It strikes one call of the script in so many.
    one_in: usize,
}

impl Bug {
    /// Returns the count of the calls of its scripts.
    fn plant(self, proxy: &Proxy) -> Arc<AtomicUsize> {
        let (calls, faulty) = (Arc::new(AtomicUsize::new(0)), Mutex::new(HashMap::new()));
        let counted = Arc::clone(&calls);
        proxy.rewrite(move |mut words| {
            let mut faulty = faulty.lock().unwrap();
            match &words[..] {
                [verb, _, body] if verb == b"SCRIPT" => {
                    let body = String::from_utf8_lossy(body);
                    if body.contains(self.script) && body.contains(self.sound) {
                        let hash = redis::Script::new(&body).get_hash().as_bytes().to_vec();
                        faulty.insert(hash, body.replace(self.sound, self.faulty).into_bytes());
                    }
                }
                [verb, hash, ..] if verb == b"EVALSHA" => {
                    if let Some(body) = faulty.get(hash)
                        && (counted.fetch_add(1, Relaxed) + 1).is_multiple_of(self.one_in)
                    {
                        (words[0], words[1]) = (b"EVAL".into(), body.clone());
                    }
                }
                _ => {}
            }
            Some(words)
        });
        calls
    }

    async fn breaks(self, rule: Rule, faults: &[Fault]) {
        let redis = RedisServer::with(setup(Layout::PROXIED, ALWAYS)).await;
        let (sound, one_in) = (self.sound, self.one_in);
        let calls = self.plant(&redis.proxies[0]);
        let outcome = run(redis, faults).await;
        println!("{outcome}");
        assert!(calls.load(Relaxed) >= one_in, "nothing was planted: no script has {sound:?}");
        assert!(outcome.findings.iter().any(|found| found.rule == rule), "{rule:?} was not found");
    }
}

#[tokio::test]
async fn a_commit_that_does_not_compare_the_head_is_caught() {
    let bug = Bug { script: APPEND, sound: "~= expected", faulty: "== false", one_in: 1 };
    bug.breaks(Rule::Lost("move"), &[]).await;
}

/// As if a process answered first, and died before it wrote.
#[tokio::test]
async fn a_move_that_is_acknowledged_before_it_is_written_is_caught() {
    let bug = Bug { script: APPEND, sound: APPEND, faulty: "select('#', log", one_in: 7 };
    bug.breaks(Rule::Lost("move"), &[]).await;
}

#[tokio::test]
async fn an_outage_that_is_charged_to_the_players_is_caught() {
    let (sound, faulty) = ("OUTAGE_GAP_MS = 1000", "OUTAGE_GAP_MS = 3600000");
    Bug { script: sound, sound, faulty, one_in: 1 }.breaks(Rule::Flagged, &[KillEveryMatch]).await;
}

#[tokio::test]
async fn a_rating_that_is_applied_without_an_entry_in_the_ledger_is_caught() {
    let sound = "elseif index > checks then";
    let faulty = "elseif key:find(':ledger:') then elseif index > checks then";
    Bug { script: sound, sound, faulty, one_in: 1 }.breaks(Rule::Doubled("rating"), &[]).await;
}
