//! Seeded random requests to every RPC.

mod requests;
mod scene;

use std::collections::BTreeSet;
use std::{env, fs};

use hoshi_proto::v1::Reason;
use hoshi_server::Role;
use prost::Message;
use prost_reflect::{DynamicMessage, MethodDescriptor};
use rand::prelude::*;
use tonic::Code;

use self::requests::Maker;
use self::scene::Scene;
use super::access::{ROLES, allowed};
use super::raw::{bearer, framed, whole};
use super::*;

const ROUNDS: u64 = 12;
/// Calls of each RPC in each round's scene.
const PASSES: usize = 4;
/// Several times what a long run needs.
const MOST_MEMORY_KIB: u64 = 400 << 10;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[tokio::test]
async fn random_requests_cause_no_panic_no_internal_error_and_no_swelling() {
    let (seed, rounds) = (setting("HOSHI_SEED", 1), setting("HOSHI_TEST_ROUNDS", ROUNDS));
    println!("HOSHI_SEED={seed}");
    let (mut dice, folder) = (StdRng::seed_from_u64(seed), TempDir::new().unwrap());
    // A feed that resumes at its end says nothing until its heartbeat.
    let server = whole_club(&folder, &["--heartbeat", "100ms"]).await;
    let channel = server.channel();
    let mut methods = raw::reflected(&channel).await;
    methods.retain(|method| method.full_name().starts_with("hoshi."));
    methods.sort_by_key(raw::name);

    let (mut answered, mut reasons) = (BTreeSet::new(), BTreeSet::new());
    for round in 0..rounds {
        let mut scene = Scene::set(&server, round).await;
        for _ in 0..PASSES {
            methods.shuffle(&mut dice);
            for method in &methods {
                let headers = caller(&mut dice, method, &scene);
                let request = Maker::new(&mut dice, &scene).message(&method.input());
                let body = mangle(&mut dice, request.encode_to_vec());
                let answer =
                    raw::call(&channel, &raw::name(method), &headers, whole(body.clone())).await;
                let call =
                    || format!("{} {:.2000}", method.name(), body.escape_ascii().to_string());
                match &answer {
                    Ok(bytes) => {
                        scene.learn(&DynamicMessage::decode(method.output(), &**bytes).unwrap());
                        answered.insert(method.name().to_owned());
                    }
                    Err(status) => {
                        let is_ours = matches!(
                            status.code(),
                            Code::Internal | Code::Unknown | Code::DataLoss
                        );
                        assert!(!is_ours, "{status} from {}", call());
                        reasons.extend(raw::why(&answer).map(Reason::wire_name));
                    }
                }
            }
        }
    }

    let output = server.process.output();
    assert!(!output.contains("panicked") && !output.contains("\"ERROR\""));
    let peak = peak_memory_kib(&server);
    let calls = rounds as usize * PASSES * methods.len();
    println!("{calls} calls, peak {peak:?} KiB, {} reasons: {reasons:?}", reasons.len());
    assert!(peak.is_none_or(|peak| peak < MOST_MEMORY_KIB));
    // Requests that all failed at the door would prove nothing.
    methods.retain(|method| !answered.contains(method.name()));
    let never: Vec<_> = methods.iter().map(MethodDescriptor::name).collect();
    println!("never answered: {never:?}");
    assert!(never.len() <= 8 || rounds < ROUNDS);
}

/// Mostly one who may make the call.
fn caller(
    dice: &mut StdRng,
    method: &MethodDescriptor,
    scene: &Scene,
) -> Vec<(&'static str, String)> {
    let roles = if dice.random_bool(0.95) { allowed(method.name()) } else { ROLES };
    let (role, player) = (*roles.choose(dice).unwrap(), scene.players.choose(dice).unwrap());
    let mut headers = vec![bearer(&token(if role == Role::Player { player } else { "ann" }, role))];
    if role == Role::Backend && dice.random_bool(0.9) {
        headers.push(("hoshi-player", player.clone()));
    }
    if dice.random_bool(0.05) {
        let names =
            ["hoshi-player", "hoshi-player-bin", "accept-language", "traceparent", "grpc-encoding"];
        let values = ["", "=", "/w", "ru;q=NaN,,", "00-00-00-00", "камень", &"k".repeat(2000)];
        headers.push((names.choose(dice).unwrap(), (*values.choose(dice).unwrap()).to_owned()));
    }
    headers
}

/// Frames a message, and now and then spoils the one or the other.
fn mangle(dice: &mut StdRng, message: Vec<u8>) -> Vec<u8> {
    let noise = |dice: &mut StdRng| {
        (0..dice.random_range(0..40)).map(|_| dice.random()).collect::<Vec<u8>>()
    };
    let spoil = |dice: &mut StdRng, mut bytes: Vec<u8>| {
        let at = dice.random_range(0..=bytes.len());
        match dice.random_range(0..3) {
            0 if at < bytes.len() => bytes[at] ^= 1 << dice.random_range(0..8),
            1 => bytes.truncate(at),
            _ => drop(bytes.splice(at..at, noise(dice))),
        }
        bytes
    };
    match dice.random_range(0..40) {
        0 => noise(dice),
        1 => framed(&noise(dice)),
        2 => spoil(dice, framed(&message)),
        3..=5 => framed(&spoil(dice, message)),
        _ => framed(&message),
    }
}

/// `None` where there is no `/proc`.
fn peak_memory_kib(server: &Server) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process.id())).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
