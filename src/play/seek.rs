//! Asking the club for an opponent. The feed tells of the game, once there is one.

use std::time::Duration;

use hoshi_proto::v1::{self, Pace, SeekState};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::reply::{Outcome, Problem, Reply};
use crate::client::{Api, call, pick, request_id, terms, text, tr};

const RENEW_EVERY: Duration = Duration::from_secs(2);

/// A live seek goes on until this is dropped.
pub struct Seeking(pub CancellationToken);

impl Drop for Seeking {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Reads a size and the word `correspondence`, each of which may be left out.
pub fn parse(words: &str) -> Result<v1::StartSeekRequest, Problem> {
    let usage = pick("Seek on 9, 13 or 19 lines.", "Подбор идёт на досках 9, 13 и 19.");
    let mut request = v1::StartSeekRequest { request_id: request_id(), ..Default::default() };
    for word in words.to_lowercase().split_whitespace() {
        match word {
            "correspondence" | "corr" => request.set_pace(Pace::Correspondence),
            size => request.board_size = Some(terms::board_size(size).ok_or(usage)?),
        }
    }
    Ok(request)
}

/// Starts a live seek, and renews it until `stop`.
pub async fn live(api: Api, request: v1::StartSeekRequest, stop: CancellationToken) -> Outcome {
    let unless_started = stop.clone().drop_guard();
    let replaced = standing(&api).await?.map(|_| {
        pick("This replaces your correspondence seek.", "Это заменяет вашу заявку по переписке.")
    });
    let seek_id = call!(api, pairing.start_seek, request)?.seek.unwrap_or_default().id;
    unless_started.disarm();
    tokio::spawn(async move {
        while stop.run_until_cancelled(tokio::time::sleep(RENEW_EVERY)).await.is_some() {
            let request = v1::RenewSeekRequest { seek_id: seek_id.clone() };
            let seek = call!(api, pairing.renew_seek, request).ok().and_then(|answer| answer.seek);
            if seek.is_none_or(|seek| seek.state() != SeekState::Waiting) {
                stop.cancel();
            }
        }
        // Should this fail, the seek lapses by itself.
        call!(api, pairing.cancel_seek, v1::CancelSeekRequest { seek_id }).is_ok()
    });
    let looking = pick(
        "Looking for an opponent of your strength. `cancel` stops.",
        "Ищем соперника вашей силы. Отмена: `cancel`.",
    );
    Ok(Reply::Notes(replaced.into_iter().chain([looking]).map(String::from).collect()))
}

/// Starts a correspondence seek, which the club keeps with nobody connected.
pub async fn by_correspondence(api: Api, request: v1::StartSeekRequest) -> Outcome {
    let seek = call!(api, pairing.start_seek, request)?.seek;
    Ok(seek.and_then(describe).map_or(Reply::Quiet, Reply::note))
}

/// Describes the player's correspondence seek, if one stands.
pub async fn standing(api: &Api) -> Result<Option<String>, Status> {
    let is_lasting = |seek: &v1::Seek| seek.pace() == v1::Pace::Correspondence;
    Ok(waiting(api).await?.filter(is_lasting).and_then(describe))
}

/// Ends the player's seek, whichever run of the client began it.
pub async fn cancel(api: &Api) -> Result<(), Status> {
    if let Some(seek) = waiting(api).await? {
        call!(api, pairing.cancel_seek, v1::CancelSeekRequest { seek_id: seek.id })?;
    }
    Ok(())
}

async fn waiting(api: &Api) -> Result<Option<v1::Seek>, Status> {
    let seek = call!(api, pairing.get_seek, v1::GetSeekRequest {})?.seek;
    Ok(seek.filter(|seek| seek.state() == SeekState::Waiting))
}

fn describe(seek: v1::Seek) -> Option<String> {
    let end = text::moment(seek.expire_time.filter(|_| seek.state() == SeekState::Waiting)?);
    Some(tr!(
        "Your correspondence seek stands until {end}, even if you quit. `cancel` withdraws it.",
        "Ваша заявка по переписке действует до {end}, даже если вы выйдете. Отмена: `cancel`."
    ))
}
