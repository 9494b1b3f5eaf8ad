//! `hoshi.v1.PairingService`.

use hoshi_proto::time::timestamp;
use hoshi_proto::v1::pairing_service_server::PairingService;
use hoshi_proto::v1::{self, *};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use super::seek::{Pool, Seek};
use crate::club::{Club, Handle};
use crate::request;

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl PairingService for Handle {
    async fn start_seek(&self, request: Request<StartSeekRequest>) -> Answer<StartSeekResponse> {
        let (caller, request) = Caller::of(request)?;
        let lines = match request.board_size.map_or((19, 19), |size| (size.width, size.height)) {
            (lines @ (9 | 13 | 19), height) if height == lines => lines as u8,
            _ => {
                return Err(Refusal::new(
                    Reason::InvalidBoardSize,
                    "pairing is for 9x9, 13x13 and 19x19",
                )
                .into());
            }
        };
        let correspondence = field::known::<Pace>(request.pace, "pace")? == Pace::Correspondence;
        let (player, circle) = (caller.player()?, request::digest(&[caller.prefix()]) as u64);
        let id = request::bits(player, "StartSeek", &request.request_id)? as u64;
        let seek = self.begin_seek(player, id, Pool { lines, correspondence, circle }).await?;
        Ok(Response::new(StartSeekResponse { seek: self.show_seek(&seek) }))
    }

    async fn renew_seek(&self, request: Request<RenewSeekRequest>) -> Answer<RenewSeekResponse> {
        let (caller, request) = Caller::of(request)?;
        let seek = self.update_seek(caller.player()?, seek_id(&request.seek_id)?, true).await?;
        Ok(Response::new(RenewSeekResponse { seek: self.show_seek(&seek) }))
    }

    async fn cancel_seek(&self, request: Request<CancelSeekRequest>) -> Answer<CancelSeekResponse> {
        let (caller, request) = Caller::of(request)?;
        let seek = self.update_seek(caller.player()?, seek_id(&request.seek_id)?, false).await?;
        Ok(Response::new(CancelSeekResponse { seek: self.show_seek(&seek) }))
    }
}

impl Club {
    fn show_seek(&self, seek: &Seek) -> Option<v1::Seek> {
        let now_ms = self.pairing_now_ms();
        let mut shown = v1::Seek {
            id: format!("{:016x}", seek.id),
            state: SeekState::Ended.into(),
            ..v1::Seek::default()
        };
        if let Some(game) = seek.game {
            shown.set_state(SeekState::Paired);
            shown.game_id = game.to_string();
        } else if seek.is_waiting(now_ms) {
            shown.set_state(SeekState::Waiting);
            shown.window = seek.reach(self.window(), now_ms);
            shown.expire_time = Some(timestamp(seek.expire_ms));
        }
        Some(shown)
    }
}

fn seek_id(text: &str) -> Result<u64, Refusal> {
    field::required(text.chars().next(), "seek_id")?;
    u64::from_str_radix(text, 16).map_err(|_| Reason::SeekNotFound.into())
}
