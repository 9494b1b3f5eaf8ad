//! Looking other players up, and blocking them.

use hoshi_proto::v1;

use super::reply::{Outcome, Reply};
use super::{help, names};
use crate::client::{Api, call, pick, text, tr};

const MOST_LISTED: i32 = 15;

/// Shows a profile, which is the player's own if there is no id.
pub async fn show(api: Api, id: String) -> Outcome {
    let player = api.profile(&id).await?;
    let is_stranger = !player.known && player.id != api.me;
    Ok(Reply::note(if is_stranger { never_seen(&id) } else { describe(&player) }))
}

/// Warns, if the club does not know this id, that it may be mistyped.
pub async fn warning(api: &Api, id: &str) -> Option<String> {
    let is_unknown = !id.is_empty() && api.profile(id).await.is_ok_and(|player| !player.known);
    is_unknown.then(|| never_seen(id))
}

/// Lists the players whose id or name starts with a text.
pub async fn search(api: Api, query: String) -> Outcome {
    if query.is_empty() {
        return Ok(help::page("search"));
    }
    let request = v1::SearchPlayersRequest { query, page_size: MOST_LISTED, ..Default::default() };
    let page = call!(api, players.search_players, request)?;
    let none = pick("Nobody has such a name.", "Игроков с таким именем нет.");
    Ok(list(page.players.iter().map(describe), &page.next_page_token, none))
}

/// Lists the strongest players.
pub async fn leaders(api: Api) -> Outcome {
    let request = v1::ListLeadersRequest { page_size: MOST_LISTED, ..Default::default() };
    let leaders = call!(api, players.list_leaders, request)?.players;
    let rows = (1..).zip(&leaders).map(|(place, player)| format!("{place}. {}", describe(player)));
    let none =
        pick("Nobody has an established rank yet.", "Подтверждённого ранга пока ни у кого нет.");
    Ok(list(rows, "", none))
}

/// Lists the players who are online.
pub async fn online(api: Api) -> Outcome {
    let request = v1::ListOnlinePlayersRequest { page_size: MOST_LISTED, ..Default::default() };
    let page = call!(api, players.list_online_players, request)?;
    let none = pick("Nobody is shown as online.", "В сети никого не видно.");
    Ok(list(page.players.iter().map(describe), &page.next_page_token, none))
}

/// Blocks a player.
pub async fn block(api: Api, id: String) -> Outcome {
    let warning = warning(&api, &id).await;
    call!(api, players.block_player, v1::BlockPlayerRequest { player_id: id.clone() })?;
    let done = tr!(
        "You block {id}, who is not told. `unblock {id}` ends that.",
        "Вы блокируете игрока {id}, ему об этом не сообщат. Отмена: `unblock {id}`."
    );
    Ok(Reply::Notes([done].into_iter().chain(warning).collect()))
}

/// Ends a block.
pub async fn unblock(api: Api, id: String) -> Outcome {
    call!(api, players.unblock_player, v1::UnblockPlayerRequest { player_id: id.clone() })?;
    Ok(Reply::note(tr!("You do not block {id} now.", "Теперь вы не блокируете игрока {id}.")))
}

/// Lists those whom the player blocks.
pub async fn blocked(api: Api) -> Outcome {
    let cards = call!(api, players.list_blocked_players, v1::ListBlockedPlayersRequest {})?.players;
    if cards.is_empty() {
        return Ok(Reply::note(pick("You block nobody.", "Вы никого не блокируете.")));
    }
    let names = cards.iter().map(names::of_card).collect::<Vec<_>>().join(", ");
    Ok(Reply::note(tr!("You block: {names}.", "Вы блокируете: {names}.")))
}

fn list(rows: impl Iterator<Item = String>, next_page_token: &str, none: &str) -> Reply {
    let mut notes: Vec<_> = rows.collect();
    if !next_page_token.is_empty() {
        let more = pick(
            "There may be more. `search TEXT` narrows it.",
            "Возможно, это не все. Уточните: `search ТЕКСТ`.",
        );
        notes.push(more.to_owned());
    }
    if notes.is_empty() { Reply::note(none) } else { Reply::Notes(notes) }
}

fn describe(player: &v1::Player) -> String {
    let mut line =
        tr!("{}, rating {:.0}", "{}, рейтинг {:.0}", names::of_profile(player), player.rating);
    if player.online {
        line += pick(", online", ", в сети");
    }
    if let Some(end) = player.vacation_end_time.map(text::moment) {
        line += &tr!(", on vacation until {end}", ", в отпуске до {end}");
    }
    if let Some(end) = player.penalty_end_time.map(text::moment) {
        line += &tr!(", kept from pairing until {end}", ", без подбора соперников до {end}");
    }
    line
}

fn never_seen(id: &str) -> String {
    tr!(
        "The club has never seen {id}. Check the spelling, or try `search {id}`.",
        "Игрока {id} в клубе ещё не видели. Проверьте написание или попробуйте `search {id}`."
    )
}
