//! What only a club that has archived, deleted a player and served a confined backend holds.

use std::time::Duration;

use hoshi_client::Client;
use hoshi_go::Color;
use hoshi_proto::v1::*;
use hoshi_server::{Claims, Role};

use super::*;
use crate::moderation::fixture::{afterword, claim, file, resolve, rudeness, say, upholding};

impl Story {
    /// The pod must archive at once.
    pub(super) async fn use_the_archive(&self) {
        let moderation = self.club.first_moderation(&["--compact-after", "0s"]).await;
        let gone = async |pattern: &str| {
            let keys = async || self.club.redis.query::<Vec<String>>(&["KEYS", pattern]).await;
            eventually(pattern, async || keys().await.is_empty().then_some(())).await;
        };
        let mut table = self.club.table(between("a:nokoru", "a:saru")).await;
        table.play(&[at(2, 2), at(6, 6)]).await;
        table.resign(Color::White).await.unwrap();
        gone("*}:game:*").await;
        say(&table, Color::White, "Bah").await.unwrap();
        afterword(&table, Color::Black, "Thanks").await;

        let id = file(&moderation.player("a:nokoru"), rudeness(&table.id)).await.unwrap().id;
        let ann = moderation.client("ann", Role::Moderator);
        claim(&ann, &id).await.unwrap();
        let mut verdict = upholding(&id, &[SanctionKind::Suspension]);
        verdict.sanctions[0].duration = seconds(3650 * 86_400);
        resolve(&ann, verdict).await.unwrap();
        gone("hoshi:moderation:*:outbox").await;
        let export = ExportPlayerRequest { player_id: "a:saru".into() };
        self.club.pod().client("root", Role::Admin).players().export_player(export).await.unwrap();
        self.api.call("root", "DeletePlayer", json!({"player_id": "a:saru"})).await;
        self.api
            .until("a:saru", "GetDeletion", json!({}), |got| got["deletion"]["done"] == true)
            .await;
        gone("*}:game:*").await;
        for (caller, rpc) in [
            ("a:saru", "GetDeletion"),
            ("a:saru", "CreateChallenge"),
            ("a:nokoru", "ListFinishedGames"),
            ("a:nokoru", "CountResults"),
        ] {
            self.ask(caller, rpc, json!({}));
        }

        let claims = Claims::new("app", Role::Backend, Duration::from_secs(3600));
        let claims = Claims { player_prefix: "a:".into(), ..claims };
        let app = Client::new(self.club.pod().channel(), &sign(&claims)).unwrap();
        self.club
            .table(CreateGameRequest {
                time_control: per_move(86_400),
                ..between("a:hitori", "a:futari")
            })
            .await;
        let (player, offer) = (
            app.acting_for("a:hitori"),
            CreateChallengeRequest { time_control: per_move(86_400), ..Default::default() },
        );
        player.challenges().create_challenge(offer).await.unwrap();
        player
            .challenges()
            .list_open_challenges(ListOpenChallengesRequest::default())
            .await
            .unwrap();
        app.lobby().list_public_games(ListPublicGamesRequest::default()).await.unwrap();
        let mut feed =
            app.feed().watch_feed(WatchFeedRequest::default()).await.unwrap().into_inner();
        while !feed.message().await.unwrap().unwrap().caught_up {}
    }
}
