//! The player's own name, rank and visibility.

use hoshi_proto::v1::{self, Reason, UpdateProfileRequest};
use tonic::Status;

use super::reply::{Outcome, Problem, Reply};
use super::{names, vacation};
use crate::client::{Api, call, pick, reason, tr};

/// The deviation of a rating about which the club knows nothing.
const STARTING_DEVIATION: f64 = 350.0;

/// Asks a newcomer for their rank, and reminds a player that their vacation is being spent.
pub async fn greet(api: Api) -> Outcome {
    let (own, mut notes) = (api.profile("").await?, Vec::new());
    if own.rated_games == 0 && own.deviation >= STARTING_DEVIATION {
        notes.push(tr!("New here? {}", "Вы здесь впервые? {}", rank_usage()));
    }
    if own.vacation_end_time.is_some() {
        notes.push(vacation::describe(&own));
    }
    Ok(Reply::Notes(notes))
}

/// Sets the display name, or removes it for `-`.
pub async fn name(api: Api, name: String) -> Outcome {
    let usage = pick(
        "Write `name YOUR NAME`, in up to 32 ordinary characters. `name -` removes it.",
        "Напишите `name ВАШЕ ИМЯ`, до 32 обычных символов. `name -` убирает имя.",
    );
    let display_name = match name.as_str() {
        "" => return Err(usage.into()),
        "-" => Some(String::new()),
        _ => Some(name),
    };
    introduce(&api, UpdateProfileRequest { display_name, ..Default::default() }, usage).await
}

/// Declares a starting rank, whose letter may be Cyrillic.
pub async fn rank(api: Api, rank: String) -> Outcome {
    let declared_rank = Some(rank.to_lowercase().replace('к', "k").replace('д', "d"));
    let request = UpdateProfileRequest { declared_rank, ..Default::default() };
    introduce(&api, request, rank_usage()).await
}

/// Hides or shows that the player is online.
pub async fn hide_online(api: Api, hide: bool) -> Outcome {
    update(&api, UpdateProfileRequest { hide_online: Some(hide), ..Default::default() }).await?;
    Ok(Reply::note(if hide {
        pick("Nobody sees that you are online.", "Никто не видит, что вы в сети.")
    } else {
        pick("Others see when you are online.", "Другие видят, когда вы в сети.")
    }))
}

/// Changes the profile, and returns it as it is now.
async fn update(api: &Api, request: UpdateProfileRequest) -> Result<v1::Player, Status> {
    Ok(call!(api, players.update_profile, request)?.player.unwrap_or_default())
}

/// Changes the profile and says how others now see the player. A wrong value gets the `usage`.
async fn introduce(api: &Api, request: UpdateProfileRequest, usage: &str) -> Outcome {
    let own = update(api, request).await.map_err(|status| match reason(&status) {
        Some(Reason::InvalidField) => Problem::from(usage),
        _ => status.into(),
    })?;
    Ok(Reply::note(tr!("You are now {}.", "Теперь вы {}.", names::of_profile(&own))))
}

fn rank_usage() -> &'static str {
    pick(
        "Say how strong you are, from `rank 25k` (a beginner) to `rank 1d`.",
        "Укажите свою силу: от `rank 25k` (новичок) до `rank 1d`.",
    )
}
