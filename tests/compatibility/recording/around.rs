//! Challenges, seeks, and what the club knows of its players.

use super::*;

impl Story {
    pub async fn make_challenges_and_seeks(&self) {
        let settings = json!({"board_size": {"width": 9, "height": 7}, "komi": 3.5});
        for (opponent, ttl, reply) in [
            ("aka", "600s", Some(("aka", "AcceptChallenge"))),
            ("aka", "600s", Some(("aka", "DeclineChallenge"))),
            ("aka", "600s", Some(("ao", "CancelChallenge"))),
            ("aka", "2592000s", None),
            ("", "2592000s", None),
        ] {
            let offer = json!({"opponent": opponent, "ttl": ttl, "settings": settings});
            let challenge = self.challenge(offer).await;
            if let Some((player, rpc)) = reply {
                self.api.call(player, rpc, challenge).await;
            }
        }
        let brief = self.challenge(json!({"opponent": "aka", "ttl": "1s"})).await;
        let expired = |got: &Json| got["challenge"]["state"] == "CHALLENGE_STATE_EXPIRED";
        self.api.until("ao", "GetChallenge", brief, expired).await;

        for _ in 0..4 {
            let table = self.club.table(between("nigeru", "matsu")).await;
            table.resign(hoshi_go::Color::Black).await.unwrap();
        }
        let first = self.api.call("tsuru", "StartSeek", seek(9)).await;
        self.api.call("kame", "StartSeek", seek(9)).await;
        self.ask("tsuru", "RenewSeek", json!({"seek_id": first["seek"]["id"]}));
        self.api.call("hitori", "StartSeek", seek(19)).await;

        let game = json!({"black": "aka", "white": "ao", "settings": settings, "request_id": "1"});
        self.call_and_ask("app", "CreateGame", game).await;
    }

    /// Returns the request that names it.
    async fn challenge(&self, offer: Json) -> Json {
        let made = self.api.call("ao", "CreateChallenge", offer).await;
        let named = json!({"challenge_id": made["challenge"]["id"]});
        self.ask("aka", "GetChallenge", named.clone());
        named
    }

    pub async fn ask_about_players(&self) {
        for player in ["kuro", "shiro", "aka", "midori"] {
            self.ask(player, "GetPlayer", json!({}));
        }
        for player in ["aka", "midori", "tsuru"] {
            self.ask(player, "ListGames", json!({}));
            self.ask(player, "WatchFeed", json!({}));
        }
        for caller in ["shiro", "aka"] {
            let page = json!({"player_id": "shiro", "page_size": 3});
            self.ask(caller, "ListFinishedGames", page.clone());
            self.ask_for_a_second_page(caller, "ListFinishedGames", page).await;
        }
        self.ask("aka", "ListPublicGames", json!({}));

        for player in ["nigeru", "san", "shi"] {
            self.ask(player, "WatchFeed", json!({}));
        }
        let feed = self.api.ask("kuro", "WatchFeed", &json!({})).await;
        self.ask("kuro", "WatchFeed", json!({"cursor": feed[feed.len() - 5]["cursor"]}));
        for partition in 0..4 {
            self.ask("app", "WatchFeed", json!({"partition_count": 4, "partition": partition}));
        }
        let mut partition = json!({"partition_count": 4, "partition": 0});
        let feed = self.api.ask("app", "WatchFeed", &partition).await;
        partition["cursor"] = feed[feed.len() / 2]["cursor"].clone();
        self.ask("app", "WatchFeed", partition);
        self.ask("aka", "ListPhrases", json!({}));
    }
}

pub fn seek(lines: i32) -> Json {
    json!({"board_size": {"width": lines, "height": lines}})
}
