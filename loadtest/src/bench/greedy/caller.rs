//! The greedy player. They send bytes that are ready made and decode no answer, so that the
//! tester's own work does not delay the moves that it times.

use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, ensure};
use hoshi_proto::{REASON_HEADER, Refusal};
use http_body_util::{BodyExt, Full};
use tokio::task::JoinSet;
use tokio::time::{interval, sleep};
use tonic::body::Body;
use tonic::transport::Channel;
use tonic::{Code, Status};
use tower::ServiceExt;

use super::requests::{PLAYER, Rpc};
use crate::target::Target;

/// This is 48 calls a second, of the 50 that a player may make.
const CALL_EVERY: Duration = Duration::from_micros(20_833);
/// The longest wait for what the player overspent on the last RPC.
const LONGEST_REST: Duration = Duration::from_secs(60);

/// How many calls ended in each way: `OK`, or a refusal's reason.
pub type Answers = BTreeMap<String, u32>;

/// The greedy player, with a connection of their own for one RPC.
pub struct Caller<'a> {
    pub rpc: &'a Rpc,
    channel: Channel,
    authorization: String,
}

impl<'a> Caller<'a> {
    pub fn new(target: &Target, rpc: &'a Rpc) -> Result<Self> {
        // The rules service needs no games, so a new player saves waiting for the last one's share.
        let is_stateless = rpc.path.contains("RulesService");
        let player = if is_stateless { format!("{PLAYER}-{}", rpc.name()) } else { PLAYER.into() };
        let authorization = format!("Bearer {}", target.token(&player, "player")?);
        Ok(Self { rpc, channel: hoshi_client::channel(&target.matches)?, authorization })
    }

    /// Calls at a fixed rate until `during` is done, without waiting for answers. Streams are read
    /// until then. It fails if the server does, or if it throttles every call.
    pub async fn call_during<T>(&self, during: impl Future<Output = T>) -> Result<(T, Answers)> {
        let (mut calls, mut readers) = (JoinSet::new(), JoinSet::new());
        // What the last RPC overspent must not shield the club from this one.
        let mut first = self.call(0)?.await?;
        if let Some(wait) = refusal(&first).and_then(|refusal| refusal.retry_after) {
            sleep(wait.min(LONGEST_REST)).await;
            first = self.call(0)?.await?;
        }
        calls.spawn(async { Ok(first) });

        let (mut during, mut ticks, mut sent) = (pin!(during), interval(CALL_EVERY), 0);
        let (mut output, mut answers) = (None, Answers::new());
        let output = loop {
            tokio::select! {
                done = &mut during, if output.is_none() => output = Some(done),
                _ = ticks.tick(), if output.is_none() => {
                    sent += 1;
                    calls.spawn(self.call(sent)?);
                }
                Some(answer) = calls.join_next() => {
                    let response = answer??;
                    *answers.entry(self.outcome(&response)?).or_default() += 1;
                    let mut body = response.into_body();
                    readers.spawn(async move { while let Some(Ok(_)) = body.frame().await {} });
                }
            }
            if let Some(output) = output.take_if(|_| calls.is_empty()) {
                break output;
            }
        };
        let ran = answers.keys().any(|outcome| outcome != "RATE_LIMITED");
        ensure!(ran, "no call of {} ran", self.rpc.name());
        Ok((output, answers))
    }

    fn call(
        &self,
        number: usize,
    ) -> Result<impl Future<Output = Result<http::Response<Body>, tonic::transport::Error>> + use<>>
    {
        let message = self.rpc.messages[number % self.rpc.messages.len()].clone();
        let request = http::Request::post(&self.rpc.path)
            .header("content-type", "application/grpc")
            .header("authorization", &self.authorization)
            .header("grpc-timeout", "30S")
            .body(Body::new(Full::new(message)))?;
        Ok(self.channel.clone().oneshot(request))
    }

    fn outcome(&self, response: &http::Response<Body>) -> Result<String> {
        let Some(status) = Status::from_header_map(response.headers()) else {
            return Ok("OK".to_owned());
        };
        let reason = response.headers().get(REASON_HEADER).and_then(|it| it.to_str().ok());
        let failed = matches!(status.code(), Code::Internal | Code::Unavailable | Code::DataLoss);
        ensure!(!failed && reason.is_some(), "{} failed: {status}", self.rpc.name());
        Ok(reason.unwrap_or_default().to_owned())
    }
}

fn refusal(response: &http::Response<Body>) -> Option<Refusal> {
    Refusal::from_status(&Status::from_header_map(response.headers())?)
}
