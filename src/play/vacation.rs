//! Stopping one's correspondence clocks.

use hoshi_proto::v1;

use super::reply::{Outcome, Reply};
use super::{clock, help};
use crate::client::{Api, call, duration, pick, text, tr};

/// Carries out `vacation` and its following words, and says how things then stand.
pub async fn command(api: Api, words: String) -> Outcome {
    let own = match words.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [] => Some(api.profile("").await?),
        ["start"] => call!(api, players.start_vacation, v1::StartVacationRequest {})?.player,
        ["end"] => call!(api, players.end_vacation, v1::EndVacationRequest {})?.player,
        ["auto", switch @ ("on" | "off")] => {
            let automatic_vacation = Some(switch == "on");
            let request = v1::UpdateProfileRequest { automatic_vacation, ..Default::default() };
            call!(api, players.update_profile, request)?.player
        }
        _ => return Ok(help::page("vacation")),
    };
    Ok(Reply::note(describe(&own.unwrap_or_default())))
}

/// Says whether the player is on vacation, and how much of it they have.
pub fn describe(own: &v1::Player) -> String {
    let left = clock::digits(duration(own.vacation_left));
    let automatic = if own.automatic_vacation {
        pick(
            " It begins by itself when a clock runs low.",
            " Он начнётся сам, когда время будет на исходе.",
        )
    } else {
        ""
    };
    match own.vacation_end_time.map(text::moment) {
        Some(end) => tr!(
            "You are on vacation until {end} at the latest ({left}). `vacation end` ends it.",
            "Вы в отпуске, самое позднее до {end} ({left}). `vacation end` заканчивает его."
        ),
        None => tr!(
            "You have {left} of vacation. `vacation start` begins it.{automatic}",
            "Запас отпуска: {left}. `vacation start` начинает его.{automatic}"
        ),
    }
}
