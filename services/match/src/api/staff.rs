//! `hoshi.v1.StaffService`.

use std::cmp::Reverse;
use std::sync::Arc;

use hoshi_proto::v1::staff_service_server::StaffService;
use hoshi_proto::v1::*;
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;
use tonic::{Request, Response};

use super::access::{GameAccess, named};
use super::{Reply, history};
use crate::audit::{Audit, Audited};
use crate::game::domain::Command;
use crate::game::listing::{self, PageRequest};
use crate::game::view::View;
use crate::history::{Filter, History};
use crate::leavers::Leavers;
use crate::lobby::Lobby;
use crate::words;

/// Serves `StaffService`.
pub struct StaffApi {
    pub access: GameAccess,
    pub lobby: Arc<Lobby>,
    pub history: Arc<History>,
    pub leavers: Arc<Leavers>,
    pub audit: Audit,
}

#[tonic::async_trait]
impl StaffService for StaffApi {
    async fn list_player_games(
        &self,
        request: Request<ListPlayerGamesRequest>,
    ) -> Reply<ListPlayerGamesResponse> {
        let (caller, asked) = Caller::of(request)?;
        let player = named(&caller, &asked.player_id, "player_id")?;
        let page = PageRequest::new(asked.page_size, &asked.page_token)?;
        let list = async {
            match asked.unfinished {
                true => self.unfinished(player, &page).await,
                false => {
                    history::games(&self.history, &self.access, &Filter::all(player, true), &page)
                        .await
                }
            }
        };
        let (games, next_page_token) = self
            .audit
            .record(&caller, Audited::ListGames(&self.leavers.hash(player)), list)
            .await?;
        Ok(Response::new(ListPlayerGamesResponse { games, next_page_token }))
    }

    async fn remove_chat_message(
        &self,
        request: Request<RemoveChatMessageRequest>,
    ) -> Reply<RemoveChatMessageResponse> {
        let (caller, asked) = Caller::of(request)?;
        let (number, games) = (field::ordinal(asked.number, "number")?, &self.access.games);
        let record = self.access.read(&caller, &asked.game_id).await?;
        if record.seat_of(caller.subject()).is_some() {
            return Err(Refusal::from(Reason::OwnGame).into());
        }
        let chat = games.logs.chat(&record).await?;
        let text = chat
            .get(number as usize - 1)
            .ok_or_else(|| field::invalid("number", "is not of a message in this game"))?;
        if !text.is_empty() {
            let remove = games.execute(record.id, |_| Ok(Command::RemoveMessage { number }.into()));
            self.audit
                .record(&caller, Audited::RemoveChatMessage(record.id.as_str()), remove)
                .await?;
        }
        Ok(Response::new(RemoveChatMessageResponse {}))
    }

    async fn remove_display_name(
        &self,
        request: Request<RemoveDisplayNameRequest>,
    ) -> Reply<RemoveDisplayNameResponse> {
        let (caller, asked) = Caller::of(request)?;
        let (player, players) =
            (named(&caller, &asked.player_id, "player_id")?, &self.access.players);
        if !players.profile(player).await?.details.display_name.is_empty() {
            let remove = players.update(player, |profile, _| {
                let name = std::mem::take(&mut profile.details.display_name);
                profile.details.removed_name = Some(words::digest(&name));
                Ok(())
            });
            self.audit
                .record(&caller, Audited::RemoveDisplayName(&self.leavers.hash(player)), remove)
                .await?;
        }
        Ok(Response::new(RemoveDisplayNameResponse {}))
    }
}

impl StaffApi {
    async fn unfinished(
        &self,
        player: &str,
        page: &PageRequest,
    ) -> Result<(Vec<Game>, String), Refusal> {
        let records = self.lobby.unfinished(player).await?.into_iter();
        let mut placed: Vec<_> =
            records.map(|it| (listing::place(it.began.wall_ms, it.id), it)).collect();
        placed.retain(|(place, _)| page.after.as_ref().is_none_or(|after| place < after));
        placed.sort_by_cached_key(|(place, _)| Reverse(place.clone()));
        let last = placed.get(page.size - 1).filter(|_| placed.len() > page.size);
        let shown = placed
            .iter()
            .take(page.size)
            .map(|(_, it)| View::now(it, &self.lobby.store).without_moves());
        let mut games: Vec<_> = shown.collect();
        self.access.add_cards(&mut games).await?;
        Ok((games, last.map(|(place, _)| place.token()).unwrap_or_default()))
    }
}
