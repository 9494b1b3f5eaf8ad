//! Reads what the club holds once the run is over.

use std::time::Duration;

use hoshi_client::Client;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::time::{sleep, timeout};

use super::{Caller, Clients, PLAYERS, RETRY_AFTER, spot};
use crate::faults::history::{Case, End, Fact, Profile, StoredGame};
use crate::harness::{PATIENCE, RedisServer};

/// Further off than any retry, and nearer than the job of a damaged game.
const DUE_SOON: Duration = Duration::from_secs(600);

impl Clients {
    pub async fn audit(&self, redis: &RedisServer) {
        let admin = self.at_match("root", Role::Admin);
        // So that no game ends while the club is being read.
        let pause = async |me: Client| me.operator().pause_clocks(PauseClocksRequest {}).await;
        admin.ask("PauseClocks", pause).await.unwrap();
        let mut end =
            End { settled: timeout(PATIENCE, settle(redis)).await.is_ok(), ..End::default() };

        let id = |fact: &Fact| match fact {
            Fact::Game { game, .. } => Some(game.clone()),
            _ => None,
        };
        let ids: Vec<_> = self.history.borrow().asked().filter_map(id).collect();
        for id in ids {
            end.games.extend(read_game(&admin, &id).await.ok().map(|game| (id, game)));
        }
        let streams = self.history.borrow().streams.len();
        for index in 0..streams {
            self.catch_up(index, &admin).await;
        }
        for player in PLAYERS {
            end.players.insert(player.into(), self.read_profile(player).await.unwrap());
        }
        for state in [CaseState::Open, CaseState::Resolved] {
            end.cases.extend(self.read_cases(state).await.unwrap());
        }
        self.history.borrow_mut().end = end;
    }

    async fn read_profile(&self, name: &str) -> Result<Profile, Reason> {
        let get = async |me: Client| me.players().get_player(GetPlayerRequest::default()).await;
        let player = self.at_match(name, Role::Player).ask("GetPlayer", get).await?.player.unwrap();
        let history = self.read_history(name).await?;
        let (mut sanctions, mut request) = (0, ListSanctionsRequest::default());
        loop {
            let list = async |me: Client| me.sanctions().list_sanctions(request.clone()).await;
            let page = self.at_moderation(name, Role::Player).ask("ListSanctions", list).await?;
            sanctions += page.sanctions.len();
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                let (rated_games, authority) =
                    (player.rated_games as usize, player.authority as usize);
                return Ok(Profile {
                    rating: player.rating,
                    rated_games,
                    authority,
                    sanctions,
                    history,
                });
            }
        }
    }

    async fn read_history(&self, name: &str) -> Result<Vec<String>, Reason> {
        let (mut ids, mut request) =
            (Vec::new(), ListFinishedGamesRequest { page_size: 7, ..Default::default() });
        loop {
            let list = async |me: Client| me.lobby().list_finished_games(request.clone()).await;
            let page = self.at_match(name, Role::Player).ask("ListFinishedGames", list).await?;
            ids.extend(page.games.into_iter().map(|game| game.id));
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return Ok(ids);
            }
        }
    }

    async fn read_cases(&self, state: CaseState) -> Result<Vec<Case>, Reason> {
        let mut request = ListCasesRequest { state: state.into(), ..Default::default() };
        let mut cases = Vec::new();
        loop {
            let list = async |me: Client| me.moderation().list_cases(request.clone()).await;
            let page = self.at_moderation("root", Role::Admin).ask("ListCases", list).await?;
            cases.extend(page.moderation_cases.into_iter().map(case));
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return Ok(cases);
            }
        }
    }
}

/// Waits until the outboxes are empty and every finished game is archived. Moderation's outbox feeds
/// the match service's, so it comes first.
async fn settle(redis: &RedisServer) {
    let (now_seconds, _): (u64, u64) = redis.query(&["TIME"]).await;
    let soon_ms = ((now_seconds + DUE_SOON.as_secs()) * 1000).to_string();
    for pattern in ["hoshi:moderation:*:outbox", "hoshi:match:*:outbox", "hoshi:match:*:kept"] {
        for outbox in redis.query::<Vec<String>>(&["KEYS", pattern]).await {
            while redis.query::<u32>(&["ZCOUNT", &outbox, "-inf", &soon_ms]).await > 0 {
                sleep(RETRY_AFTER).await;
            }
        }
    }
}

async fn read_game(admin: &Caller<'_>, id: &str) -> Result<StoredGame, Reason> {
    let get = async |me: Client| me.matches().get_game(GetGameRequest { game_id: id.into() }).await;
    let game = admin.ask("GetGame", get).await?.game.unwrap();
    let request = ListChatMessagesRequest { game_id: id.into(), ..Default::default() };
    let list = async |me: Client| me.matches().list_chat_messages(request.clone()).await;
    let chat = admin.ask("ListChatMessages", list).await?.chat_messages;
    let request = ListAfterwordsRequest { game_id: id.into() };
    let list = async |me: Client| me.players().list_afterwords(request.clone()).await;
    let afterwords = admin.ask("ListAfterwords", list).await?.afterwords;

    let by_clock = |result: &GameResult| {
        matches!(result.kind(), ResultKind::Time | ResultKind::Abandonment | ResultKind::Abort)
    };
    let changes = |rating: GameRating| Some([rating.black?.change, rating.white?.change]);
    Ok(StoredGame {
        players: [game.black, game.white],
        moves: game.moves.iter().map(|played| spot(played.point)).collect(),
        chat: chat.into_iter().map(|message| message.text).collect(),
        flagged: game.result.as_ref().is_some_and(by_clock),
        result: game.result.map(|result| result.text),
        rating_changes: game.rating.and_then(changes),
        afterwords: afterwords.into_iter().map(|afterword| afterword.author).collect(),
    })
}

fn case(case: ModerationCase) -> Case {
    let texts = |from_moderator| {
        let messages = case.messages.iter().filter(|said| said.from_moderator == from_moderator);
        messages.map(|said| said.text.clone()).collect()
    };
    Case {
        complaints: texts(false),
        verdicts: texts(true),
        upheld: case.messages.iter().any(|said| said.verdict() == Verdict::Upheld),
        id: case.id,
        accused: case.accused,
    }
}
