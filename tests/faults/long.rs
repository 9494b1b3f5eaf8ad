//! Every fault on every set-up. `scripts/faults` runs it.

use std::{env, iter};

use futures_util::{StreamExt, stream};

use super::check::count;
use super::*;

/// A name, a set-up, and whether it may lose writes.
fn setups() -> [(&'static str, RedisSetup, bool); 7] {
    [
        ("cluster, waiting for a replica", safe(Layout::CLUSTER), false),
        ("cluster, asynchronous", usual(Layout::CLUSTER), true),
        ("one address, waiting for a replica", safe(Layout::MANAGED), false),
        (
            "one address, waiting, unfenced",
            RedisSetup { unfenced: true, ..safe(Layout::MANAGED) },
            true,
        ),
        ("one address, asynchronous", usual(Layout::MANAGED), true),
        ("one node, appendfsync always", safe(Layout::PROXIED), false),
        ("one node, appendfsync everysec", usual(Layout::PROXIED), true),
    ]
}

/// One set-up's share of `each` faults of every kind.
fn share(layout: Layout, each: usize) -> Vec<Fault> {
    let times = |fault: Fault| {
        each.div_ceil(setups().iter().filter(|(_, setup, _)| fault.fits(setup.layout)).count())
    };
    let fitting = Fault::ALL.into_iter().filter(|fault| fault.fits(layout));
    fitting.flat_map(|fault| iter::repeat_n(fault, times(fault))).collect()
}

#[tokio::test]
#[ignore = "takes minutes: run scripts/faults"]
async fn every_setup_keeps_its_promises() {
    let each = env::var("HOSHI_TEST_FAULTS").map_or(12, |each| each.parse().unwrap());
    let only = env::var("HOSHI_TEST_SETUP").unwrap_or_default();
    let chosen = setups().into_iter().filter(|(name, ..)| name.contains(&only));
    let runs = stream::iter(chosen).map(async |(name, setup, may_lose)| {
        let outcome = run(RedisServer::with(setup).await, &share(setup.layout, each)).await;
        let breaches = outcome.breaches(may_lose);
        println!("{name}\n{outcome}{}", breaches.join("\n"));
        (outcome.history.faults, breaches.len())
    });
    let (faults, breaches): (Vec<_>, Vec<_>) = runs.buffer_unordered(3).unzip().await;

    let faults = faults.concat();
    for (fault, times) in count(faults.iter().map(|injected| injected.fault)) {
        println!("{times:5} {fault:?}");
    }
    let breaches: usize = breaches.iter().sum();
    println!("{:5} faults in all, and {breaches} breaches of a promise", faults.len());
    assert!(!faults.is_empty(), "no set-up's name has {only:?} in it");
    assert_eq!(breaches, 0);
}
