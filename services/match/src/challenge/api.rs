//! `hoshi.v1.ChallengeService`.

use hoshi_proto::v1::challenge_service_server::ChallengeService;
use hoshi_proto::v1::*;
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use super::domain::{self, Answer, State};
use super::store::{OPEN, RECEIVED, SENT};
use super::view;
use crate::club::{Club, Handle};
use crate::game::GameId;
use crate::listing::{self, Listed, Page};

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl ChallengeService for Handle {
    async fn create_challenge(
        &self,
        request: Request<CreateChallengeRequest>,
    ) -> Reply<CreateChallengeResponse> {
        let (caller, request) = Caller::of(request)?;
        let (id, made) = self.offer(&caller, request).await?;
        Ok(Response::new(CreateChallengeResponse { challenge: self.show_challenge(id, &made) }))
    }

    async fn offer_rematch(
        &self,
        request: Request<OfferRematchRequest>,
    ) -> Reply<OfferRematchResponse> {
        let (caller, request) = Caller::of(request)?;
        let (id, made) = self.rematch(&caller, &request.game_id).await?;
        Ok(Response::new(OfferRematchResponse { challenge: self.show_challenge(id, &made) }))
    }

    async fn get_challenge(
        &self,
        request: Request<GetChallengeRequest>,
    ) -> Reply<GetChallengeResponse> {
        let (caller, request) = Caller::of(request)?;
        let id = self.challenge_id(&request.challenge_id)?;
        let mut challenge = self.visible_challenge(&caller, id).await?.challenge;
        if challenge.state == State::Accepted {
            // Whoever sees that it is accepted must find its game.
            challenge = self.settle_challenge(id).await?;
        }
        Ok(Response::new(GetChallengeResponse { challenge: self.show_challenge(id, &challenge) }))
    }

    async fn list_challenges(
        &self,
        request: Request<ListChallengesRequest>,
    ) -> Reply<ListChallengesResponse> {
        let (caller, request) = Caller::of(request)?;
        let player = caller.player()?;
        let keys = [SENT, RECEIVED].map(|list| self.player_key(list, player));
        let page = Page::read(self.redis(), &keys, request.page_size, &request.page_token).await?;
        let challenges = self.pending(&caller, page.listed).await?;
        Ok(Response::new(ListChallengesResponse { challenges, next_page_token: page.next_token }))
    }

    async fn list_open_challenges(
        &self,
        request: Request<ListOpenChallengesRequest>,
    ) -> Reply<ListOpenChallengesResponse> {
        let (caller, request) = Caller::of(request)?;
        caller.player()?;
        let page =
            Page::read(self.redis(), &self.keys(OPEN), request.page_size, &request.page_token)
                .await?;
        let challenges = self.pending(&caller, page.listed).await?;
        Ok(Response::new(ListOpenChallengesResponse {
            challenges,
            next_page_token: page.next_token,
        }))
    }

    async fn accept_challenge(
        &self,
        request: Request<AcceptChallengeRequest>,
    ) -> Reply<AcceptChallengeResponse> {
        let (caller, request) = Caller::of(request)?;
        let id = self.challenge_id(&request.challenge_id)?;
        self.answer(&caller, id, Answer::Accept).await?;
        Ok(Response::new(AcceptChallengeResponse {
            game: self.show(&*self.games.current(id).await?),
        }))
    }

    async fn decline_challenge(
        &self,
        request: Request<DeclineChallengeRequest>,
    ) -> Reply<DeclineChallengeResponse> {
        let (caller, request) = Caller::of(request)?;
        let id = self.challenge_id(&request.challenge_id)?;
        let declined = self.answer(&caller, id, Answer::Decline).await?;
        Ok(Response::new(DeclineChallengeResponse {
            challenge: self.show_challenge(id, &declined),
        }))
    }

    async fn cancel_challenge(
        &self,
        request: Request<CancelChallengeRequest>,
    ) -> Reply<CancelChallengeResponse> {
        let (caller, request) = Caller::of(request)?;
        let id = self.challenge_id(&request.challenge_id)?;
        let cancelled = self.answer(&caller, id, Answer::Cancel).await?;
        Ok(Response::new(CancelChallengeResponse {
            challenge: self.show_challenge(id, &cancelled),
        }))
    }
}

impl Club {
    fn challenge_id(&self, text: &str) -> Result<GameId, Refusal> {
        field::required(text.chars().next(), "challenge_id")?;
        Ok(self.games.store.game_id(text).ok_or(Reason::ChallengeNotFound)?)
    }

    fn show_challenge(&self, id: GameId, challenge: &domain::Challenge) -> Option<Challenge> {
        Some(view::show(id, challenge, self.now_ms(id.shard())))
    }

    async fn pending(
        &self,
        caller: &Caller,
        listed: Vec<Listed>,
    ) -> Result<Vec<Challenge>, Refusal> {
        let read = |Listed { id, .. }| async move {
            let shown =
                self.show_challenge(id, &self.visible_challenge(caller, id).await?.challenge);
            Ok(shown.filter(|challenge| challenge.state() == ChallengeState::Pending))
        };
        listing::fetch(listed, read).await
    }
}
