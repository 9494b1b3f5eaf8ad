//! Complaints in every state, sanctions and appeals.

use std::time::{Duration, SystemTime};

use hoshi_go::Color::Black;
use prost_types::Timestamp;

use super::*;
use crate::compatibility::json::items;

impl Story {
    /// A case that is breached while its claim lapses.
    pub async fn miss_a_deadline(&mut self) {
        let _hasty = self.open_moderation("--answer-time 400ms --claim-lease 100ms").await;
        let case = self.complain("ao", "STALLING").await;
        self.api.call("bob", "ClaimCase", json!({"case_id": case})).await;
        let missed = |got: &Json| {
            let case = &got["moderation_case"];
            case["urgency"] == "URGENCY_BREACHED" && case["holder"].is_null()
        };
        self.api.until("root", "GetCase", json!({"case_id": case}), missed).await;
    }

    pub async fn handle_cases(&self) {
        // Before the suspension, which would stop this game.
        let released = self.complain("midori", "ESCAPING").await;
        self.decide("ann", "ReleaseCase", &released, json!({})).await;
        self.sanction().await;
        let held = self.api.call("bob", "ClaimNextCase", json!({"request_id": "1"})).await;
        self.api.call("bob", "RenewClaim", json!({"case_id": held["moderation_case"]["id"]})).await;

        let reopened = self.complain("ao", "ENGINE_USE").await;
        let dismissal = json!({"verdict": "VERDICT_DISMISSED", "answer": {"stock_id": "unproven"}});
        self.decide("ann", "ResolveCase", &reopened, dismissal).await;
        for text in ["Look at move 2", "And at move 1"] {
            self.api
                .call("aka", "AddToComplaint", json!({"complaint_id": reopened, "text": text}))
                .await;
        }
        let handover = json!({"to_admin": true, "note": "Too hard for me"});
        self.decide("ann", "ReleaseCase", &reopened, handover).await;

        let question = json!({"question": {"stock_id": "say_more", "text": "When?"}});
        self.decide("ann", "AskReporter", &self.complain("ao", "OTHER").await, question).await;
        self.ask("aka", "ListComplaints", json!({}));
        self.ask_for_a_second_page("aka", "ListComplaints", json!({"page_size": 2})).await;

        // No sanction lasts long enough to be in force whenever this is read.
        let mut restriction = json!({"sanction_id": "lasting", "player_id": "gin"});
        restriction["restriction"] = json!("RESTRICTION_SUSPENSION");
        restriction["end_time"] = json!("2200-01-01T00:00:00Z");
        self.api.call("moderation", "Restrict", restriction).await;
        self.ask("gin", "CreateChallenge", json!({}));

        let seats = json!({"black": "ichi", "white": "ni"});
        let game = self.api.call("root", "CreateGame", seats).await["game"]["id"].take();
        self.api.call("root", "AnnulGame", json!({"game_id": game})).await;
        let table = self
            .opened(CreateGameRequest { time_control: per_move(86_400), ..between("san", "shi") })
            .await;
        let line = json!({"moves": [{"pass_turn": {}}, {"point": {"x": 8, "y": 8}}]});
        for (caller, rpc, request) in [
            ("san", "SendChatMessage", json!({"text": "Bah"})),
            ("root", "RemoveChatMessage", json!({"number": 1})),
            ("san", "RequestPause", json!({})),
            ("shi", "AnswerPause", json!({"grant": true})),
            ("shi", "SetConditionalMoves", json!({"move_number": 3, "lines": [line]})),
        ] {
            self.act(&table, caller, rpc, request).await;
        }
        self.ask("shi", "GetConditionalMoves", json!({"game_id": table.id}));
        let san = json!({"player_id": "san"});
        for (caller, rpc, request) in [
            ("san", "UpdateProfile", json!({"display_name": "Bah"})),
            ("root", "RemoveDisplayName", san.clone()),
            ("root", "ListPlayerGames", san),
            (
                "root",
                "ImportRating",
                json!({"player_id": "san", "rank_text": "3d", "deviation": 350}),
            ),
            ("shi", "UpdateProfile", json!({"display_name": "Shi", "declared_rank": "9k"})),
            ("shi", "StartVacation", json!({})),
            ("shi", "BlockPlayer", json!({"player_id": "ni"})),
        ] {
            self.api.call(caller, rpc, request).await;
        }
        self.ask("shi", "GetPlayer", json!({}));
        // It collects what the admin has done in the match service.
        self.api.call("root", "ListAuditEvents", json!({})).await;
    }

    async fn sanction(&self) {
        let case = self.complain("midori", "RUDENESS").await;
        let upheld = self.decide("ann", "ResolveCase", &case, every_sanction()).await;
        let sanction = |kind: &str| {
            let mut all = items(&upheld["moderation_case"]["sanctions"]).iter();
            &all.find(|one| one["kind"] == format!("SANCTION_KIND_{kind}")).unwrap()["id"]
        };
        let warning = json!({"sanction_id": sanction("WARNING")});
        self.call_and_ask("midori", "AcknowledgeWarning", warning).await;
        self.api
            .call("bob", "LiftSanction", json!({"sanction_id": sanction("MUTE"), "note": "Harsh"}))
            .await;
        for rpc in ["UnmaskReporter", "RevealGame"] {
            self.api.call("root", rpc, json!({"case_id": case, "note": "A threat"})).await;
        }

        for kind in ["ANNULMENT", "SUSPENSION"] {
            let appeal = json!({"sanction_id": sanction(kind), "text": "It was a joke"});
            self.api.call("midori", "AppealSanction", appeal).await;
        }
        let queue = self.api.call("bob", "ListCases", json!({"state": "CASE_STATE_OPEN"})).await;
        for open in items(&queue["moderation_cases"]) {
            if open["appealed_sanction_id"] == *sanction("ANNULMENT") {
                let answer = json!({"stock_id": "appeal_dismissed"});
                let dismissal = json!({"verdict": "VERDICT_DISMISSED", "answer": answer});
                self.decide("bob", "ResolveCase", &open["id"], dismissal).await;
            }
            if open["appealed_sanction_id"].is_string() {
                self.ask("root", "GetCase", json!({"case_id": open["id"]}));
            }
        }
        self.ask("midori", "ListSanctions", json!({}));
        self.ask_for_a_second_page("midori", "ListSanctions", json!({"page_size": 2})).await;
        self.ask("root", "ListAuditEvents", json!({"case_id": case}));
    }

    pub async fn ask_about_the_queue(&self) {
        for state in ["CASE_STATE_OPEN", "CASE_STATE_RESOLVED"] {
            self.ask("root", "ListCases", json!({"state": state}));
        }
        self.ask("root", "ListAuditEvents", json!({"page_size": 200}));
        self.ask_for_a_second_page("root", "ListAuditEvents", json!({"page_size": 5})).await;
        let resolved = json!({"state": "CASE_STATE_RESOLVED", "page_size": 1});
        self.ask_for_a_second_page("root", "ListCases", resolved).await;
        self.ask("root", "ListStockAnswers", json!({}));
        let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
        let [start, end] = [now - hour, now + hour].map(|time| Timestamp::from(time).to_string());
        self.ask("root", "GetSlaReport", json!({"start_time": start, "end_time": end}));
    }

    /// Aka plays a game with chat and afterwords, and complains of it. Returns the case's id.
    async fn complain(&self, accused: &str, category: &str) -> Json {
        let table = self.opened(CreateGameRequest { rated: true, ..between("aka", accused) }).await;
        let (speaker, words) = match category {
            "RUDENESS" => (accused, json!({"text": "Too easy"})),
            _ => ("aka", json!({"phrase_id": "thank_you"})),
        };
        self.act(&table, speaker, "SendChatMessage", json!({"text": "Hurry up"})).await;
        table.resign(Black).await.unwrap();
        self.act(&table, speaker, "SendAfterword", words).await;
        self.ask("aka", "ListAfterwords", json!({"game_id": table.id}));

        let category = format!("COMPLAINT_CATEGORY_{category}");
        let complaint = json!({"game_id": table.id, "category": category, "text": "Not fair"});
        let id = self.api.call("aka", "FileComplaint", complaint).await["complaint"]["id"].clone();
        self.ask("aka", "GetComplaint", json!({"complaint_id": id}));
        self.ask("root", "GetCase", json!({"case_id": id}));
        id
    }

    async fn decide(&self, moderator: &str, rpc: &str, case: &Json, mut request: Json) -> Json {
        self.api.call(moderator, "ClaimCase", json!({"case_id": case})).await;
        request["case_id"] = case.clone();
        if rpc == "ResolveCase" {
            request["request_id"] = case.clone();
        }
        self.api.call(moderator, rpc, request).await
    }
}

pub fn every_sanction() -> Json {
    let duration = "315360000s";
    json!({
        "verdict": "VERDICT_UPHELD",
        "answer": {"stock_id": "upheld", "text": "We are sorry"},
        "sanctions": [
            {"kind": "SANCTION_KIND_WARNING"},
            {"kind": "SANCTION_KIND_MUTE", "duration": duration},
            {"kind": "SANCTION_KIND_SUSPENSION", "duration": duration},
            {"kind": "SANCTION_KIND_AFTERWORD_REMOVAL"},
            {"kind": "SANCTION_KIND_ANNULMENT"},
        ],
    })
}
