//! `hoshi.v1.PairingService`.

use std::sync::Arc;

use hoshi_proto::time::timestamp;
use hoshi_proto::v1::pairing_service_server::PairingService;
use hoshi_proto::v1::*;
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;
use tonic::{Request, Response};

use super::Reply;
use crate::pairing::{self, Pairing, Pool};
use crate::request;

/// Serves `PairingService`.
pub struct PairingApi(pub Arc<Pairing>);

#[tonic::async_trait]
impl PairingService for PairingApi {
    async fn start_seek(&self, request: Request<StartSeekRequest>) -> Reply<StartSeekResponse> {
        let (caller, asked) = Caller::of(request)?;
        let lines = match asked.board_size.map_or((19, 19), |size| (size.width, size.height)) {
            (lines @ (9 | 13 | 19), height) if height == lines => lines as u8,
            _ => {
                let message = "pairing is for 9x9, 13x13 and 19x19";
                return Err(Refusal::new(Reason::InvalidBoardSize, message).into());
            }
        };
        let correspondence = field::known::<Pace>(asked.pace, "pace")? == Pace::Correspondence;
        let (player, circle) = (caller.player()?, request::digest(&[caller.prefix()]) as u64);
        let id = request::bits(player, "StartSeek", &asked.request_id)? as u64;
        let seek = self.0.begin(player, id, Pool { lines, correspondence, circle }).await?;
        Ok(Response::new(StartSeekResponse { seek: self.show(&seek) }))
    }

    async fn renew_seek(&self, request: Request<RenewSeekRequest>) -> Reply<RenewSeekResponse> {
        let (caller, asked) = Caller::of(request)?;
        let seek = self.0.update(caller.player()?, seek_id(&asked.seek_id)?, true).await?;
        Ok(Response::new(RenewSeekResponse { seek: self.show(&seek) }))
    }

    async fn get_seek(&self, request: Request<GetSeekRequest>) -> Reply<GetSeekResponse> {
        let seek = self.0.get(Caller::of(request)?.0.player()?).await?;
        Ok(Response::new(GetSeekResponse { seek: seek.and_then(|seek| self.show(&seek)) }))
    }

    async fn cancel_seek(&self, request: Request<CancelSeekRequest>) -> Reply<CancelSeekResponse> {
        let (caller, asked) = Caller::of(request)?;
        let seek = self.0.update(caller.player()?, seek_id(&asked.seek_id)?, false).await?;
        Ok(Response::new(CancelSeekResponse { seek: self.show(&seek) }))
    }
}

impl PairingApi {
    pub(super) fn show(&self, seek: &pairing::Seek) -> Option<Seek> {
        let (id, now_ms) = (format!("{:016x}", seek.id), self.0.now_ms());
        let mut shown = Seek { id, state: SeekState::Ended.into(), ..Seek::default() };
        let lines = seek.pool.lines.into();
        shown.board_size = Some(BoardSize { width: lines, height: lines });
        shown.set_pace(if seek.pool.correspondence { Pace::Correspondence } else { Pace::Live });
        if let Some(game) = seek.game {
            shown.set_state(SeekState::Paired);
            shown.game_id = game.to_string();
        } else if seek.is_waiting(now_ms) {
            shown.set_state(SeekState::Waiting);
            shown.window = seek.reach(self.0.window(), now_ms);
            shown.expire_time = Some(timestamp(seek.expire_ms));
        }
        Some(shown)
    }
}

fn seek_id(text: &str) -> Result<u64, Refusal> {
    field::required(text.chars().next(), "seek_id")?;
    u64::from_str_radix(text, 16).map_err(|_| Reason::SeekNotFound.into())
}
