//! Listing games, and opening one.

use hoshi_proto::v1;

use super::challenges::describe;
use super::names::label;
use super::reply::{Outcome, Reply};
use super::{messages, seek};
use crate::client::{Api, pick, tr};

const MOST_LISTED: usize = 5;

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
        let (black, white) = players(game);
        tr!(
            "{} against {}, move {}: `game {name}`",
            "{} против {}, ход {}: `game {name}`",
            black,
            white,
            game.move_count
        )
    };
    let open = api.open_challenges().await?.into_iter().filter(|open| open.challenger != api.me);
    let mut notes: Vec<_> =
        public.iter().take(MOST_LISTED).chain(&own).map(describe_game).collect();
    let challenges = open.take(MOST_LISTED).chain(api.challenges().await?);
    notes.extend(challenges.map(|challenge| describe(&challenge, &api.me)));
    notes.extend(seek::standing(&api).await?);
    if notes.is_empty() {
        notes.push(
            pick(
                "No games and no challenges. Try `challenge NAME 9x9`, or `seek`.",
                "Партий и вызовов нет. Попробуйте `challenge ИМЯ 9x9` или `seek`.",
            )
            .to_owned(),
        );
    }
    if let Some(last) = api.finished_games(1).await?.pop() {
        let (black, white) = players(&last);
        let outcome = messages::outcome(&last.result.unwrap_or_default());
        notes.insert(
            0,
            tr!(
                "Your last game was {black} against {white}. {outcome} `last` shows it.",
                "Ваша последняя партия: {black} против {white}. {outcome} Открыть: `last`."
            ),
        );
    }
    Ok(Reply::Notes(notes))
}

/// The player's latest finished game, with anybody if there is no name.
pub async fn open_last(api: Api, name: String) -> Outcome {
    let found = api.finished_games(200).await?.into_iter().find(|game| is_named(game, &name));
    Ok(Reply::Open(
        found
            .ok_or(pick("You have no such finished game.", "Такой завершённой партии у вас нет."))?
            .id,
    ))
}

/// Of several games with one player, takes one that is not `shown`.
pub async fn open(api: Api, name: String, shown: Option<String>) -> Outcome {
    let has_them = |game: &v1::Game| is_named(game, &name);
    let is_shown = |game: &v1::Game| shown.as_ref() == Some(&game.id);
    let found = match api.games().await?.into_iter().filter(has_them).min_by_key(is_shown) {
        Some(game) => Some(game),
        None => api.public_games().await?.into_iter().find(has_them),
    };
    Ok(Reply::Open(
        found
            .ok_or(pick(
                "There is no such game. `lobby` lists them.",
                "Такой партии нет. Список: `lobby`.",
            ))?
            .id,
    ))
}

/// Returns the words that tell one of a player's games from their others, such as `shiro 7k2q`.
pub fn game_name(player: &str, game_id: &str) -> String {
    format!("{player} {}", game_id.get(game_id.len().saturating_sub(4)..).unwrap_or(game_id))
}

fn players(game: &v1::Game) -> (String, String) {
    (label(&game.black, &game.black_player), label(&game.white, &game.white_player))
}

/// Whether `name` is one of the game's players, is its [`game_name`], or is empty.
fn is_named(game: &v1::Game, name: &str) -> bool {
    let names = |player: &String| player == name || game_name(player, &game.id) == name;
    name.is_empty() || names(&game.black) || names(&game.white)
}
