//! Games with every result, and in every phase and time system.

use hoshi_go::Color::{Black, White};
use hoshi_go::Move;
use hoshi_proto::v1::time_control::{Absolute, ByoYomi, Canadian, Fischer, System};
use hoshi_proto::v1::*;

use super::*;

/// Black has a dead stone in White's territory.
const ENDING: &str =
    "....XO... ....XO... ....XO.X. ....XO... ....XO... ....XO... ....XO... ....XO... ....XO...";
/// Black's next move can capture.
pub const OPENING: [Move; 2] = [at(1, 0), at(0, 0)];

impl Story {
    /// Returns the id of a rated one.
    pub async fn finish_games(&self) -> String {
        let rated =
            |limit| CreateGameRequest { rated: true, time_control: per_move(limit), ..game(9) };
        let counted = async {
            let table = self.count(rated(600)).await;
            table.accept(White, revision(&table).await).await.unwrap();
            table.id
        };
        let resigned = async {
            let table = self.opened(rated(200)).await;
            self.until_event(&table, "reminded").await;
            table.resign(Black).await.unwrap();
        };
        let flagged = async { self.until_event(&self.opened(rated(1)).await, "finished").await };
        let abandoned = async {
            let table = self.opened(rated(100)).await;
            for gone in [false, true] {
                self.act(&table, "kuro", "ReportPresence", json!({"gone": gone})).await;
            }
            self.until_event(&table, "finished").await;
        };
        let others = async {
            self.table(rated(100)).await.resign(White).await.unwrap();
            self.act(&self.opened(game(9)).await, "root", "AnnulGame", json!({})).await;
            self.cycle().await;
        };
        tokio::join!(counted, resigned, flagged, abandoned, others).0
    }

    /// Leaves the clocks paused and the rules service down. Returns a player's open stream.
    pub async fn start_games(&mut self) -> Watch {
        let (main_time, period) = (seconds(600), seconds(300));
        for (system, preset) in [
            (System::Absolute(Absolute { main_time }), RulesPreset::Chinese),
            (
                System::Fischer(Fischer { main_time, increment: seconds(5), cap: seconds(900) }),
                RulesPreset::Aga,
            ),
            (System::ByoYomi(ByoYomi { main_time, period, periods: 3 }), RulesPreset::Korean),
            (
                System::Canadian(Canadian { main_time, period, stones: 10 }),
                RulesPreset::TrompTaylor,
            ),
        ] {
            let time_control = Some(TimeControl { system: Some(system) });
            self.opened(CreateGameRequest { time_control, ..under(preset, 5, 0) }).await;
        }
        self.opened(under(RulesPreset::Traditional, 9, 3)).await;
        self.table(under(RulesPreset::NewZealand, 9, 3)).await.play(&[at(2, 2)]).await;
        self.take_back_and_chat().await;
        self.count(CreateGameRequest { time_control: per_move(86_400), ..game(9) }).await;

        self.club.rules.process.kill();
        let mut resumed = self.opened(game(9)).await;
        resumed.play(&[PASS, PASS]).await;
        resumed.play_on(Black, revision(&resumed).await).await.unwrap();
        self.club.rules.restart().await;
        self.until_event(&resumed, "proposed").await;
        self.club.rules.process.kill();

        let capped = CreateGameRequest { settings: Some(square(3)), ..between("sabaku", "shiro") };
        let moves = [at(1, 1), PASS, at(0, 1), PASS, at(1, 0), PASS, at(2, 1), PASS, at(1, 2)];
        self.table(capped).await.play(&moves).await;

        let present =
            self.opened(CreateGameRequest { rated: true, ..between("ishi", "mizu") }).await;
        let stream = present.watch(&present.clients.black, "").await;
        self.until_event(&present, "presence_changed").await;
        self.api.call("root", "PauseClocks", json!({})).await;
        self.act(&present, "mizu", "ReportPresence", json!({})).await;
        self.opened(CreateGameRequest { time_control: per_move(1), ..between("tora", "ryu") })
            .await;
        stream
    }

    pub async fn opened(&self, request: CreateGameRequest) -> Table {
        let mut table = self.table(request).await;
        table.play(&OPENING).await;
        table
    }

    pub async fn act(&self, table: &Table, caller: &str, rpc: &str, mut request: Json) {
        request["game_id"] = json!(table.id);
        self.api.call(caller, rpc, request).await;
    }

    /// A count that has been proposed, changed, and accepted by Black.
    async fn count(&self, request: CreateGameRequest) -> Table {
        let mut table = self.table(request).await;
        table.build(ENDING).await;
        table.play(&[PASS, PASS]).await;
        table.proposed().await;
        for dead in [false, true] {
            table.mark(White, (7, 2), dead).await.unwrap();
        }
        table.accept(Black, revision(&table).await).await.unwrap();
        table
    }

    async fn cycle(&self) {
        let mut table = self.table(under(RulesPreset::Japanese, 2, 0)).await;
        let cycle = [at(0, 0), at(1, 1), at(1, 0), at(0, 1), at(0, 0), at(1, 0)];
        for played in cycle.repeat(4) {
            if table.try_play(played).await.unwrap().phase() == Phase::Finished {
                break;
            }
        }
    }

    async fn take_back_and_chat(&self) {
        let visibility = Visibility::Private.into();
        let mut table = self.opened(CreateGameRequest { visibility, ..game(9) }).await;
        self.api.call("root", "PauseClocks", json!({})).await;
        table.play(&[at(0, 1)]).await;
        self.api.call("root", "ResumeClocks", json!({})).await;

        for (move_count, grant) in [(2, Some(false)), (2, Some(true)), (0, None)] {
            self.act(&table, "kuro", "RequestUndo", json!({"move_count": move_count})).await;
            if let Some(grant) = grant {
                let answer = json!({"move_count": move_count, "grant": grant});
                self.act(&table, "shiro", "AnswerUndo", answer).await;
            }
        }
        let message = json!({"game_id": table.id, "text": "Спасибо \"谢谢\"", "request_id": "1"});
        self.call_and_ask("kuro", "SendChatMessage", message).await;
        self.act(&table, "shiro", "SendChatMessage", json!({"text": "Good luck"})).await;
        self.ask("shiro", "ListChatMessages", json!({"game_id": table.id}));
        let page = json!({"game_id": table.id, "page_size": 1});
        self.ask_for_a_second_page("shiro", "ListChatMessages", page).await;
        self.ask("aka", "GetGame", json!({"game_id": table.id}));
    }

    async fn until_event(&self, table: &Table, kind: &str) {
        let is_its = |(_, rpc, request): &&(_, &str, Json)| {
            *rpc == "WatchGame" && request["game_id"] == table.id
        };
        let from_the_start = self.questions.borrow().iter().find(is_its).unwrap().2.clone();
        let probe = async || {
            let stream = self.api.ask("root", "WatchGame", &from_the_start).await;
            stream.iter().any(|message| message["event"][kind].is_object()).then_some(())
        };
        eventually(kind, probe).await;
    }
}

async fn revision(table: &Table) -> i32 {
    table.get().await.scoring.unwrap().revision
}

fn under(preset: RulesPreset, lines: i32, handicap: i32) -> CreateGameRequest {
    let rules = Some(Rules { preset: preset.into(), ..Default::default() });
    CreateGameRequest {
        settings: Some(Settings { rules, handicap, ..square(lines) }),
        ..game(lines)
    }
}
