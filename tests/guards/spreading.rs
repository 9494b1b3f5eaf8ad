//! Calls between services, over a name whose addresses change.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use hoshi_client::Peers;
use hoshi_server::Role;
use rustix::process::Signal;
use tonic::Code;

use super::*;

/// Stands in for the DNS records of a headless Service.
#[derive(Clone, Default)]
struct Name(Arc<Mutex<Vec<SocketAddr>>>);

impl Name {
    fn point_at(&self, servers: &[&Server]) {
        *self.0.lock().unwrap() = servers.iter().map(|to| to.address.parse().unwrap()).collect();
    }

    fn client(&self) -> Client {
        let name = self.clone();
        let peers = Peers::found_by("http://rules", None, move |_, _| {
            let found = name.0.lock().unwrap().clone();
            async move { if found.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(found) } }
        });
        Client::new(peers.unwrap(), &token("match", Role::Service)).unwrap()
    }
}

async fn served(server: &Server) -> f64 {
    server.metric("rpc_server_call_duration_seconds_count", "ListRulesets").await
}

/// Makes six calls, none of which may fail, until two servers share them so.
async fn until_shared(client: &Client, [one, other]: [&Server; 2], shares: [f64; 2]) {
    eventually("the calls to be shared out", async || {
        let before = [served(one).await, served(other).await];
        for _ in 0..6 {
            ping(client).await.unwrap();
        }
        ([served(one).await - before[0], served(other).await - before[1]] == shares).then_some(())
    })
    .await;
}

#[tokio::test]
async fn calls_follow_the_addresses_of_a_name_and_fail_while_it_has_none() {
    let (old, new) = tokio::join!(Server::start(rules(&[])), Server::start(rules(&[])));
    let name = Name::default();
    let client = name.client();
    let status = soon("a refusal", ping(&client)).await.unwrap_err();
    assert_eq!(
        (status.code(), status.message()),
        (Code::Unavailable, "the service has no address")
    );

    name.point_at(&[&old]);
    eventually("the first address", async || ping(&client).await.ok()).await;
    name.point_at(&[&old, &new]);
    until_shared(&client, [&old, &new], [3.0, 3.0]).await;
    name.point_at(&[&new]);
    until_shared(&client, [&old, &new], [0.0, 6.0]).await;
}

#[tokio::test]
async fn a_dead_or_frozen_process_fails_no_call_though_its_name_still_lists_it() {
    let (steady, mut frail) = tokio::join!(Server::start(rules(&[])), Server::start(rules(&[])));
    let name = Name::default();
    name.point_at(&[&steady, &frail]);
    let client = name.client();
    let all_reach_the_steady_one = async || {
        let before = served(&steady).await;
        for _ in 0..6 {
            soon("an answer", ping(&client)).await.unwrap();
        }
        assert_eq!(served(&steady).await - before, 6.0);
    };
    until_shared(&client, [&steady, &frail], [3.0, 3.0]).await;

    frail.process.kill();
    all_reach_the_steady_one().await;
    frail.restart().await;
    until_shared(&client, [&steady, &frail], [3.0, 3.0]).await;

    frail.process.signal(Signal::STOP);
    all_reach_the_steady_one().await;
}
