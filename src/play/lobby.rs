//! Finding a game.

use std::time::Duration;

use hoshi_proto::v1::{self, Challenge, SeekState};
use tokio_util::sync::CancellationToken;

use super::messages;
use super::reply::{Outcome, Problem, Reply};
use crate::client::{Api, call, request_id, terms};

const RENEW_EVERY: Duration = Duration::from_secs(2);
const MOST_LISTED: usize = 5;

/// A seek goes on until this is dropped.
pub struct Seeking(pub CancellationToken);

impl Drop for Seeking {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Goes back to a game in progress, if there is one.
pub async fn resume(api: Api) -> Outcome {
    Ok(api.games().await?.into_iter().next().map_or(Reply::Quiet, |game| Reply::Open(game.id)))
}

pub async fn overview(api: Api) -> Outcome {
    let own = api.games().await?;
    let mut public = api.public_games().await?;
    public.retain(|game| !is_named(game, &api.me));
    let describe_game = |game: &v1::Game| {
        let other = if game.black == api.me { &game.white } else { &game.black };
        let is_alone = own.iter().chain(&public).filter(|game| is_named(game, other)).count() == 1;
        let name = if is_alone { other.clone() } else { game_name(other, &game.id) };
        format!("{} against {}, move {}: `game {name}`", game.black, game.white, game.move_count)
    };
    let open = api.open_challenges().await?.into_iter().filter(|open| open.challenger != api.me);
    let mut notes: Vec<_> =
        public.iter().take(MOST_LISTED).chain(&own).map(describe_game).collect();
    let challenges = open.take(MOST_LISTED).chain(api.challenges().await?);
    notes.extend(challenges.map(|challenge| describe(&challenge, &api.me)));
    if notes.is_empty() {
        notes.push("No games and no challenges. Try `challenge NAME 9x9`, or `seek`.".to_owned());
    }
    if let Some(last) = api.finished_games(1).await?.pop() {
        let outcome = messages::outcome(&last.result.unwrap_or_default());
        let (black, white) = (last.black, last.white);
        notes.insert(
            0,
            format!("Your last game was {black} against {white}. {outcome} `last` shows it."),
        );
    }
    Ok(Reply::Notes(notes))
}

/// The player's latest finished game, with anybody if there is no name.
pub async fn open_last(api: Api, name: String) -> Outcome {
    let found = api.finished_games(200).await?.into_iter().find(|game| is_named(game, &name));
    Ok(Reply::Open(found.ok_or("You have no such finished game.")?.id))
}

/// Of several games with one player, takes one that is not `shown`.
pub async fn open(api: Api, name: String, shown: Option<String>) -> Outcome {
    let has_them = |game: &v1::Game| is_named(game, &name);
    let is_shown = |game: &v1::Game| shown.as_ref() == Some(&game.id);
    let found = match api.games().await?.into_iter().filter(has_them).min_by_key(is_shown) {
        Some(game) => Some(game),
        None => api.public_games().await?.into_iter().find(has_them),
    };
    Ok(Reply::Open(found.ok_or("There is no such game. `lobby` lists them.")?.id))
}

pub async fn challenge(api: Api, words: String) -> Outcome {
    let challenge = api.challenge(terms::parse(&words).map_err(Problem)?).await?;
    Ok(Reply::note(describe(&challenge, &api.me)))
}

pub async fn announce(api: Api, challenge_id: String) -> Outcome {
    let answer = call!(api, challenges.get_challenge, v1::GetChallengeRequest { challenge_id })?;
    Ok(Reply::note(describe(&answer.challenge.unwrap_or_default(), &api.me)))
}

/// With no name, there must be only one challenge to answer.
pub async fn answer(api: Api, name: String, accept: bool) -> Outcome {
    let mut offers = api.challenges().await?;
    if accept && !name.is_empty() {
        offers.extend(api.open_challenges().await?);
    }
    offers.retain(|offer| {
        offer.challenger != api.me && (name.is_empty() || offer.challenger == name)
    });
    let offer =
        offers.first().ok_or("There is nothing to answer. `lobby` lists the challenges.")?;
    if offers.iter().any(|other| other.challenger != offer.challenger) {
        return Err("Several players have challenged you. Add a name.".into());
    }
    if accept {
        api.accept(offer.id.clone()).await?;
        return Ok(Reply::Open(offer.id.clone()));
    }
    api.decline(offer.id.clone()).await?;
    Ok(Reply::note(format!("You decline {}'s challenge.", offer.challenger)))
}

pub async fn cancel(api: Api) -> Outcome {
    for own in api.challenges().await?.into_iter().filter(|own| own.challenger == api.me) {
        call!(
            api,
            challenges.cancel_challenge,
            v1::CancelChallengeRequest { challenge_id: own.id }
        )?;
    }
    Ok(Reply::note("You have no challenge or seek out now."))
}

pub async fn rematch(api: Api, game_id: String) -> Outcome {
    let request = v1::OfferRematchRequest { game_id, request_id: request_id() };
    let answer = call!(api, challenges.offer_rematch, request)?;
    let challenge = answer.challenge.unwrap_or_default();
    Ok(match challenge.state() {
        v1::ChallengeState::Pending => Reply::note(describe(&challenge, &api.me)),
        v1::ChallengeState::Accepted => Reply::Open(challenge.id),
        _ => Reply::note("This game's rematch is closed. Send a `challenge`."),
    })
}

/// The feed tells of the game, once there is one.
pub async fn seek(api: Api, size: String, stop: CancellationToken) -> Outcome {
    let board_size = match size.as_str() {
        "" => None,
        size => Some(terms::board_size(size).ok_or("Seek on 9, 13 or 19 lines.")?),
    };
    let request =
        v1::StartSeekRequest { board_size, request_id: request_id(), ..Default::default() };
    let seek_id = call!(api, pairing.start_seek, request)?.seek.unwrap_or_default().id;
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
    Ok(Reply::note("Looking for an opponent of your strength. `cancel` stops."))
}

/// Returns the words that tell one of a player's games from their others, such as `shiro 7k2q`.
pub fn game_name(player: &str, game_id: &str) -> String {
    format!("{player} {}", game_id.get(game_id.len().saturating_sub(4)..).unwrap_or(game_id))
}

/// Whether `name` is one of the game's players, is its [`game_name`], or is empty.
fn is_named(game: &v1::Game, name: &str) -> bool {
    let names = |player: &String| player == name || game_name(player, &game.id) == name;
    name.is_empty() || names(&game.black) || names(&game.white)
}

fn describe(challenge: &Challenge, me: &str) -> String {
    let Challenge { challenger, opponent, .. } = challenge;
    let mut terms = terms::describe(challenge.settings, challenge.time_control, challenge.rated);
    if let Some(color) = challenge.challenger_color().to_color() {
        terms += &format!(", {challenger} as {color}");
    }
    if challenge.visibility() == v1::Visibility::Private {
        terms += ", private";
    }
    match (challenger == me, opponent.as_str()) {
        (true, "") => format!("You challenge anyone: {terms}."),
        (true, _) => format!("You challenge {opponent}: {terms}."),
        (false, "") => format!("{challenger} challenges anyone: {terms}. `accept {challenger}`?"),
        (false, _) => format!(
            "{challenger} challenges you: {terms}. `accept {challenger}` or `decline {challenger}`?"
        ),
    }
}
