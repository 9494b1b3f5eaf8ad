//! The greedy player's long games, and a heavy request for each RPC that a player may call.
//!
//! The RPCs come from the API's descriptors, and each field is filled by its name, so that a new
//! RPC is tried with no change here.

use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use hoshi_client::Client;
use hoshi_go::{Move, Position, Size};
use hoshi_proto::Refusal;
use hoshi_proto::v1::time_control::{PerMove, System};
use hoshi_proto::v1::{self, Reason};
use prost::Message;
use prost::bytes::Bytes;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, Value};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use tonic::client::Grpc;
use tonic_prost::ProstCodec;

use crate::target::Target;

/// The greedy player's id.
pub const PLAYER: &str = "greedy";
const OPPONENT: &str = "accomplice";
/// The longest history that the rules service replays on its serving thread.
const SHORT_HISTORY: usize = 400;

/// An RPC, and what the greedy player sends it.
pub struct Rpc {
    pub path: String,
    /// With gRPC's prefix. They are sent in turn: one in full, and one with its lists cut short.
    pub messages: [Bytes; 2],
}

impl Rpc {
    /// The method's name, without its service.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// Plays the greedy player's games on 25x25, finishes half of them, and makes their requests.
pub async fn prepare(target: &Target, games: usize, length: usize) -> Result<Vec<Rpc>> {
    eprintln!("playing {games} games of {length} moves");
    let channel = hoshi_client::channel(&target.matches)?;
    let backend = Client::new(channel.clone(), &target.token("app", "backend")?)?;
    let moves = long_game(length)?;
    let playing = (0..games).map(|number| play(&backend, &moves, number % 2 == 0));
    let finished = try_join_all(playing).await?.into_iter().next().context("there is no game")?;

    let api = DescriptorPool::decode(hoshi_proto::DESCRIPTORS)?;
    let samples = samples(&api, &backend.acting_for(PLAYER), finished, moves).await?;
    let (mut rpcs, mut grpc) = (Vec::new(), Grpc::new(channel));
    let authorization = format!("Bearer {}", target.token("newcomer", "player")?);
    for service in api.services().filter(|service| service.package_name() == "hoshi.v1") {
        for method in service.methods() {
            let path = format!("/{}/{}", service.full_name(), method.name());
            let mut probe = tonic::Request::new(());
            probe.metadata_mut().insert("authorization", authorization.parse()?);
            grpc.ready().await?;
            let codec = ProstCodec::<(), ()>::default();
            let status = grpc.server_streaming(probe, path.parse()?, codec).await.err();
            let refusal = status.and_then(|status| Refusal::from_status(&status));
            if refusal.is_none_or(|refusal| refusal.reason != Reason::RoleForbidden) {
                let message = |longest| fill(method.input(), &samples, longest);
                rpcs.push(Rpc { path, messages: [usize::MAX, SHORT_HISTORY].map(message) });
            }
        }
    }
    // It takes away the games that the other calls read.
    rpcs.sort_by_key(|rpc| rpc.name() == "DeletePlayer");
    Ok(rpcs)
}

fn settings() -> Option<v1::Settings> {
    let board_size = Some(v1::BoardSize { width: 25, height: 25 });
    Some(v1::Settings { board_size, ..Default::default() })
}

/// Both sides fill their own eyes too, so that groups die and the game can go on.
fn long_game(length: usize) -> Result<Vec<v1::Move>> {
    let settings = hoshi_go::Settings::builder().size(Size::new(25, 25)?).build()?;
    let (mut position, mut random) = (Position::start(&settings), StdRng::seed_from_u64(1));
    for _ in 0..length {
        let Some(point) = position.legal_points().iter().choose(&mut random) else { break };
        position.play(Move::Play(point))?;
    }
    Ok(position.moves().iter().map(|&(_, played)| played.into()).collect())
}

/// Returns the game as it began.
async fn play(backend: &Client, moves: &[v1::Move], resigns: bool) -> Result<v1::Game> {
    let limit = Some(Duration::from_secs(3600).try_into()?);
    let request = v1::CreateGameRequest {
        black: PLAYER.to_owned(),
        white: OPPONENT.to_owned(),
        settings: settings(),
        time_control: Some(v1::TimeControl { system: Some(System::PerMove(PerMove { limit })) }),
        ..Default::default()
    };
    let game = backend.matches().create_game(request).await?.into_inner().game;
    let game = game.context("CreateGame returned no game")?;
    let players = [PLAYER, OPPONENT].map(|player| backend.acting_for(player));
    for (count, &played) in moves.iter().enumerate() {
        let (game_id, move_number, next_move) = (game.id.clone(), count as i32 + 1, Some(played));
        let request = v1::PlayMoveRequest { game_id, move_number, next_move, ..Default::default() };
        players[count % 2].matches().play_move(request).await?;
    }
    if resigns {
        let request = v1::ResignRequest { game_id: game.id.clone(), ..Default::default() };
        players[1].matches().resign(request).await?;
    }
    Ok(game)
}

/// Requests whose fields are copied into all the others. They name a finished game, which is in no
/// cache, so that even a call which is refused has its log replayed.
async fn samples(
    api: &DescriptorPool,
    player: &Client,
    game: v1::Game,
    moves: Vec<v1::Move>,
) -> Result<Vec<DynamicMessage>> {
    let export = v1::ExportGameRequest { game_id: game.id.clone() };
    let sgf = player.matches().export_game(export).await?.into_inner().sgf.into_bytes();
    let read = v1::ReadSgfRequest { sgf, ..Default::default() };
    let record = player.rules().read_sgf(read.clone()).await?.into_inner().record;
    let recorded = record.clone().context("ReadSgf returned no record")?.moves;
    let (next_move, corner) = (Some(Move::Pass.into()), hoshi_go::Point::new(0, 0).into());

    macro_rules! sample {
        ($name:ident { $($field:ident: $value:expr),* }) => {{
            let mut message = v1::$name::default();
            $(message.$field = $value;)*
            let kind = api.get_message_by_name(concat!("hoshi.v1.", stringify!($name)));
            DynamicMessage::decode(kind.context("no such message")?, &*message.encode_to_vec())?
        }};
    }
    Ok(vec![
        sample!(GetGameRequest { game_id: game.id }),
        sample!(WatchGameRequest { cursor: game.cursor }),
        sample!(ValidateMoveRequest { settings: settings(), moves: moves, next_move: next_move }),
        sample!(ReplayRecordRequest { moves: recorded }),
        sample!(ReadSgfRequest { sgf: read.sgf }),
        sample!(WriteSgfRequest { record: record }),
        sample!(ListFinishedGamesRequest { page_size: 200, player_id: PLAYER.to_owned() }),
        sample!(CreateChallengeRequest { opponent: OPPONENT.to_owned() }),
        sample!(FileComplaintRequest { category: 1, text: "碁".repeat(280) }),
        sample!(PlayMoveRequest { move_number: 1 }),
        sample!(MarkStonesRequest { alive: vec![corner], revision: Some(1) }),
        sample!(RequestUndoRequest { move_count: Some(1) }),
    ])
}

/// A message with every field that a sample has under the same name and type. Any other id is made
/// up.
fn fill(kind: MessageDescriptor, samples: &[DynamicMessage], longest_list: usize) -> Bytes {
    let mut message = DynamicMessage::new(kind.clone());
    for field in kind.fields() {
        let name = field.name();
        // A game's cursor means nothing to another stream.
        let is_foreign = name == "cursor" && kind.name() != "WatchGameRequest";
        let holders = samples.iter().filter(|it| it.has_field_by_name(name) && !is_foreign);
        let values = holders.filter_map(|sample| sample.get_field_by_name(name));
        let is_id = name.ends_with("_id") && !["request_id", "phrase_id"].contains(&name);
        let made_up = is_id.then(|| Value::String("0".repeat(18)));
        let mut values = values.map(|value| value.into_owned()).chain(made_up);
        if let Some(mut value) = values.find(|value| value.is_valid_for_field(&field)) {
            if let Some(list) = value.as_list_mut() {
                list.truncate(longest_list);
            }
            message.set_field(&field, value);
        }
    }
    let message = message.encode_to_vec();
    [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat().into()
}
